import { join } from 'node:path';
import type { Task } from '../../engine.ts';
import { damaged } from '../failures.ts';
import { withBytes } from '../../bytes.ts';
import { INCHES_PER_METRE } from '../formats/png.ts';
import { admit } from '../limits.ts';
import { describe, type Picture, type Size, type Source } from '../picture.ts';
import { runFfmpeg } from './ffmpeg.ts';

export const FILE_HEADER_SIZE = 14;
const OS2_HEADER_SIZE = 12;
const RUN_LENGTH_CODINGS = [1, 2];

export interface Bitmap extends Size {
  headerSize: number;
  bits: number;
  coding: number;
  /** The entries of its palette. */
  colours: number;
  dpi: number;
}

export async function read(task: Task): Promise<Source> {
  const bitmap = withBytes(task.input, (bytes) => {
    const head = bytes.read(0, Math.min(bytes.size, 54));
    const found = readBitmapHeader(head.subarray(FILE_HEADER_SIZE));
    // FFmpeg notices a cut in plain rows, but not in run-length coded ones.
    const cut = RUN_LENGTH_CODINGS.includes(found.coding) && head.readUInt32LE(2) > bytes.size;
    if (cut || head.toString('latin1', 0, 2) !== 'BM') throw damaged(task);
    return found;
  });
  admit(task, bitmap.width * bitmap.height);
  const density = bitmap.dpi > 0 ? { x: bitmap.dpi, y: bitmap.dpi } : undefined;
  return { pages: [{ ...(await decodeBitmap(task, task.input, bitmap)), density }] };
}

export function readBitmapHeader(header: Buffer): Bitmap {
  const headerSize = header.readUInt32LE(0);
  if (headerSize === OS2_HEADER_SIZE) {
    const [width, height, bits] = [header.readUInt16LE(4), header.readUInt16LE(6), header.readUInt16LE(10)];
    return { headerSize, width, height, bits, coding: 0, colours: 0, dpi: 0 };
  }
  const bits = header.readUInt16LE(14);
  return {
    headerSize,
    width: Math.abs(header.readInt32LE(4)),
    height: Math.abs(header.readInt32LE(8)),
    bits,
    coding: header.readUInt32LE(16),
    colours: header.readUInt32LE(32) || (bits <= 8 ? 2 ** bits : 0),
    dpi: Math.min(Math.round(header.readInt32LE(24) / INCHES_PER_METRE), 9600),
  };
}

export async function decodeBitmap(task: Task, path: string, { bits }: Bitmap): Promise<Picture> {
  const decoded = join(task.directory, 'decoded.png');
  const format = ['-f', 'image2', '-pattern_type', 'none', '-c:v', 'bmp'];
  // Given the choice, FFmpeg keeps the fourth byte of a pixel only where it is alpha.
  const layouts = bits === 32 ? 'rgb24|rgba' : 'rgb24';
  const output = ['-vf', `format=${layouts}`, '-compression_level', '0', '-update', '1', `file:${decoded}`];
  await runFfmpeg(task, 'ffmpeg', { format, path }, output);
  return describe(decoded);
}
