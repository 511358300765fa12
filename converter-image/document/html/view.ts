import type { FormatName } from '../../../core/catalog/formats.ts';
import type { Task } from '../../engine.ts';

/** What a page is being prepared for. */
export interface View {
  target: FormatName;
  /** Who hears of what the output will lack. */
  warn: Task['warn'];
  /** Leaves linked images in the page, for Pandoc, whose filters decide on them. Otherwise LibreOffice reads it. */
  keepImageLinks: boolean;
}

export function isPrinted({ target }: Pick<View, 'target'>): boolean {
  return ['pdf', 'zip', 'docx', 'odt', 'rtf'].includes(target);
}
