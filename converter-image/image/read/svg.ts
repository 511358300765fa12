import { readFile } from 'node:fs/promises';
import type { Task } from '../../engine.ts';
import { damaged } from '../failures.ts';
import { layOut } from '../geometry.ts';
import { admit, pixelsOf } from '../limits.ts';
import { describe, type Picture, type Source } from '../picture.ts';
import { readSettings } from '../settings.ts';

const DECLARATION = /^\s*<\?xml\s[^>]*\?>/;
/** The XML parser's limits stop entities that multiply, but also a photo embedded in a file larger than this. */
const LARGE_FILE_BYTES = 8e6;

/** Most drawings have none of this, and are spared the rewrite and its libraries. */
const BEYOND_LIBRSVG = /var\(|foreignObject|href\s*=\s*["'][^#]|@import|<\?xml-stylesheet/;

const CSS_DENSITY = { x: 96, y: 96 };
const PIXELS_PER: Partial<Record<string, number>> = { in: 96, cm: 96 / 2.54, mm: 96 / 25.4, pt: 96 / 72, pc: 16 };
const TAG = /<[a-z][^<>]*>/gi;
const STYLE_SHEET = /<style\b[^<>]*>\s*(<!\[CDATA\[)?[^<]*/g;
const LENGTH_ATTRIBUTE =
  /\s(style|width|height|[cdr]?[xy][12]?|r|font-size|stroke-[a-z]+|[a-z]+-spacing)\s*=\s*("[^"]*"|'[^']*')/g;
const PHYSICAL_LENGTH = /(?<=[\s"':,]-?)(\d+(?:\.\d*)?|\.\d+)(in|cm|mm|pt|pc)(?=[\s"',;}])/g;

/** From a buffer, a drawing has no address of its own, and librsvg then opens no other file or address. */
export async function read(task: Task): Promise<Source> {
  const text = decode(await readFile(task.input)).replace(DECLARATION, '');
  // librsvg judges the file first, as the rewrite's parser would mend one that is cut short.
  const plain = await openDrawing(task, text);
  const picture = BEYOND_LIBRSVG.test(text) ? await openDrawing(task, await rewrite(task, text)) : plain;
  const settings = readSettings(task);
  // Only the pixels that get drawn count, so a huge drawing converts to a small image.
  admit(task, task.target === 'ico' ? 0 : pixelsOf([layOut(picture, settings).scaled]));
  return { pages: [picture] };
}

async function openDrawing(task: Task, text: string): Promise<Picture> {
  // sharp knows a drawing by `<svg` among its first bytes, which a long licence or DOCTYPE pushes away.
  const input = Buffer.from(`<!--<svg-->${withPixelLengths(text)}`);
  const picture = { ...(await describe(input, { unlimited: input.length > LARGE_FILE_BYTES })), density: CSS_DENSITY };
  if (picture.format !== 'svg') throw damaged(task);
  return picture;
}

async function rewrite(task: Task, text: string): Promise<string> {
  return (await import('./svg/index.ts')).rewriteDrawing(task, text);
}

/**
 * An inch is 96 pixels in SVG, but 72 to sharp, which would crop a page given in millimetres and shrink text given
 * in points. Its `density` is no way out, as that also scales the whole drawing.
 */
function withPixelLengths(svg: string): string {
  const inPixels = (text: string): string =>
    text.replace(PHYSICAL_LENGTH, (_, value: string, unit: string) => `${Number(value) * (PIXELS_PER[unit] ?? 1)}px`);
  return svg.replace(STYLE_SHEET, inPixels).replace(TAG, (tag) => tag.replace(LENGTH_ATTRIBUTE, inPixels));
}

function decode(file: Buffer): string {
  if (file[0] === 0xff && file[1] === 0xfe) return new TextDecoder('utf-16le').decode(file);
  if (file[0] === 0xfe && file[1] === 0xff) return new TextDecoder('utf-16be').decode(file);
  const declared = /^\s*<\?xml[^>]*\sencoding\s*=\s*["']([\w.-]+)/.exec(file.toString('latin1', 0, 200))?.[1];
  // Some programs declare UTF-16 and write UTF-8.
  return new TextDecoder(declared && !/^utf/i.test(declared) ? declared : 'utf-8').decode(file);
}
