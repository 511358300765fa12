/** Rewrites the parts of a book that Pandoc would drop without a word. */
import { declaredEncoding } from '../../html/index.ts';
import { decodeText } from '../../text.ts';
import type { Parts } from '../parts.ts';

const MARKUP = /\.(opf|x?html?|xml)$/i;
const REWRITES: [pattern: RegExp, replacement: string][] = [
  // Pages outside the reading order, which often hold the notes.
  [/(<(?:\w+:)?itemref\b[^<>]*?)\slinear=["']no["']/g, '$1'],
  // Of a page only its `main` is kept, and of a figure only one image.
  [/<(\/?)(?:main|figure|figcaption)(?=[\s/>])/g, '<$1div'],
  // Covers and full-page pictures are wrapped in SVG, to scale with the screen.
  [/<svg\b[^<>]*>\s*<image\b[^<>]*?href=("[^"]*")[^<>]*>\s*(?:<\/image>\s*)?<\/svg>/g, '<img src=$1 alt=""/>'],
];

export async function keepDroppedMarkup(parts: Parts): Promise<void> {
  for (const name of parts.names(MARKUP)) parts.write(name, rewrite(await parts.read(name)));
}

function rewrite(bytes: Buffer): string {
  const text = decodeText(bytes, declaredEncoding(bytes.toString('latin1', 0, 1024)));
  return REWRITES.reduce((markup, [pattern, replacement]) => markup.replaceAll(pattern, replacement), text);
}
