import type { Parts } from '../parts.ts';
import { readMarkup } from './package.ts';

/** Pandoc drops the pages outside the reading order, which often hold the notes. */
export async function readEveryPage(parts: Parts): Promise<void> {
  for (const name of parts.names(/\.opf$/i)) {
    parts.write(
      name,
      (await readMarkup(parts, name)).replaceAll(/(<(?:\w+:)?itemref\b[^<>]*?)\slinear=["']no["']/g, '$1'),
    );
  }
}
