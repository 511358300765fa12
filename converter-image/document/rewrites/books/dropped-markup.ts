/** Rewrites the parts of a book that Pandoc would drop without a word. */
import { openAsBlob } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { BlobReader, TextReader, Uint8ArrayReader, Uint8ArrayWriter, ZipReader, ZipWriter } from '@zip.js/zip.js';
import type { Task } from '../engine.ts';
import { damaged } from './failures.ts';
import { declaredEncoding } from './html.ts';
import { decodeText } from './text.ts';

const MARKUP = /\.(opf|x?html?|xml)$/i;
const REWRITES: [pattern: RegExp, replacement: string][] = [
  // Pages outside the reading order, which often hold the notes.
  [/(<(?:\w+:)?itemref\b[^<>]*?)\slinear=["']no["']/g, '$1'],
  // Of a page only its `main` is kept, and of a figure only one image.
  [/<(\/?)(?:main|figure|figcaption)(?=[\s/>])/g, '<$1div'],
  // Covers and full-page pictures are wrapped in SVG, to scale with the screen.
  [/<svg\b[^<>]*>\s*<image\b[^<>]*?href=("[^"]*")[^<>]*>\s*(?:<\/image>\s*)?<\/svg>/g, '<img src=$1 alt=""/>'],
];

export async function repackBook(task: Task): Promise<string> {
  const path = join(task.directory, 'book.epub');
  const book = new ZipWriter(new Uint8ArrayWriter(), { level: 0, dataDescriptor: false, useWebWorkers: false });
  const source = new ZipReader(new BlobReader(await openAsBlob(task.input)), { useWebWorkers: false });
  try {
    for await (const entry of source.getEntriesGenerator()) {
      if (entry.directory) continue;
      const bytes = await entry.getData(new Uint8ArrayWriter(), { signal: task.signal });
      const content = MARKUP.test(entry.filename)
        ? new TextReader(rewrite(Buffer.from(bytes)))
        : new Uint8ArrayReader(bytes);
      await book.add(entry.filename, content);
    }
  } catch (error) {
    task.signal.throwIfAborted();
    task.log(String(error));
    throw damaged(task);
  }
  await writeFile(path, await book.close());
  return path;
}

function rewrite(bytes: Buffer): string {
  const text = decodeText(bytes, declaredEncoding(bytes.toString('latin1', 0, 1024)));
  return REWRITES.reduce((markup, [pattern, replacement]) => markup.replaceAll(pattern, replacement), text);
}
