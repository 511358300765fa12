import { readFile } from 'node:fs/promises';
import type { Task } from '../../engine.ts';
import { damaged } from '../failures.ts';
import { layOut } from '../geometry.ts';
import { admit, pixelsOf } from '../limits.ts';
import { describe, type Source } from '../picture.ts';
import { readSettings } from '../settings.ts';

const DECLARATION = /^\s*<\?xml\s[^>]*\?>/;
/** The XML parser's limits stop entities that multiply, but also a photo embedded in a file larger than this. */
const LARGE_FILE_BYTES = 8e6;

/** From a buffer, a drawing has no address of its own, and librsvg then opens no other file or address. */
export async function read(task: Task): Promise<Source> {
  // sharp knows a drawing by `<svg` among its first bytes, which a long licence or DOCTYPE pushes away.
  const input = Buffer.from(`<!--<svg-->${decode(await readFile(task.input)).replace(DECLARATION, '')}`);
  const picture = await describe(input, { unlimited: input.length > LARGE_FILE_BYTES });
  if (picture.format !== 'svg') throw damaged(task);
  const settings = readSettings(task);
  // Only the pixels that get drawn count, so a huge drawing converts to a small image.
  admit(task, task.target === 'ico' ? 0 : pixelsOf([layOut(picture, settings).scaled]));
  return { pages: [picture] };
}

function decode(file: Buffer): string {
  if (file[0] === 0xff && file[1] === 0xfe) return new TextDecoder('utf-16le').decode(file);
  if (file[0] === 0xfe && file[1] === 0xff) return new TextDecoder('utf-16be').decode(file);
  const declared = /^\s*<\?xml[^>]*\sencoding\s*=\s*["']([\w.-]+)/.exec(file.toString('latin1', 0, 200))?.[1];
  // Some programs declare UTF-16 and write UTF-8.
  return new TextDecoder(declared && !/^utf/i.test(declared) ? declared : 'utf-8').decode(file);
}
