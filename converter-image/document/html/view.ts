import type { FormatName } from '../../../core/catalog/formats.ts';
import type { Task } from '../../engine.ts';
import type { Links } from './links.ts';

/** What a page is being prepared for. */
export interface View {
  target: FormatName;
  /** Who hears of what the output will lack. */
  warn: Task['warn'];
  /** Knows why a link is missing, where the input may have assets. */
  links?: Links;
  /** Leaves linked images in the page, for Pandoc, whose filters decide on them. Otherwise LibreOffice reads it. */
  keepImageLinks: boolean;
}

export function isPrinted({ target }: Pick<View, 'target'>): boolean {
  return ['pdf', 'zip', 'docx', 'odt', 'rtf'].includes(target);
}
