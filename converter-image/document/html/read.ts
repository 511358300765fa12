import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { headOf } from '../../bytes.ts';
import type { Task } from '../../engine.ts';
import { damaged } from '../failures.ts';
import { readText } from '../text.ts';

/** The input's HTML, decoded. A web archive gives its page, with the pictures and stylesheets inside it. */
export async function readPage(task: Task): Promise<string> {
  if (!isWebArchive(headOf(task.input, 8192).toString('latin1'))) return readText(task, declaredEncoding);
  const { assemble, readParts } = await import('./web-archive.ts');
  const parts = await readParts(task);
  const page = parts.find(({ type }) => type === 'text/html' || type === 'application/xhtml+xml');
  if (!page) throw damaged(task);
  const input = join(task.directory, 'unpacked.html');
  await writeFile(input, page.bytes);
  return assemble(
    await readText({ ...task, input }, (head) => page.charset ?? declaredEncoding(head)),
    page.address,
    parts,
  );
}

export function declaredEncoding(head: string): string | undefined {
  return /<(?:meta[^>]{0,200}?charset|\?xml[^>]{0,200}?encoding)\s*=\s*["']?\s*([\w-]+)/i.exec(head)?.[1];
}

function isWebArchive(head: string): boolean {
  const [headers = ''] = head
    .replace(/^\xef\xbb\xbf/, '')
    .trimStart()
    .split(/\r?\n\r?\n/, 1);
  return /^[\w-]+:/.test(headers) && /^content-type:\s*(multipart\/|text\/html)/im.test(headers);
}
