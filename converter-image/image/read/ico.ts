/** The largest entry of an icon. FFmpeg's own reader drops the mask that makes older icons transparent. */
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Task } from '../../engine.ts';
import { damaged } from '../failures.ts';
import { PNG_SIGNATURE } from '../formats/png.ts';
import { admit } from '../limits.ts';
import { describe, open, type Picture, rgbaPicture, type Size, type Source } from '../picture.ts';
import { type Bitmap, decodeBitmap, FILE_HEADER_SIZE, readBitmapHeader } from './bmp.ts';

const BIT_FIELDS = 3;

interface Entry extends Size {
  data: Buffer;
  /** Absent from a PNG entry. */
  bitmap?: Bitmap;
}

export async function read(task: Task): Promise<Source> {
  const file = await readFile(task.input);
  if (file.readUInt16LE(0) !== 0 || file.readUInt16LE(2) > 2) throw damaged(task);
  const entries = Array.from({ length: file.readUInt16LE(4) }, (_, index) => readEntry(file, 6 + 16 * index));
  const depth = (entry: Entry): number => entry.bitmap?.bits ?? 32;
  const [best] = entries.sort((a, b) => b.width * b.height - a.width * a.height || depth(b) - depth(a));
  if (!best) throw damaged(task);
  admit(task, best.width * best.height);
  return { pages: [best.bitmap ? await decodeMasked(task, best.data, best.bitmap) : await describe(best.data)] };
}

/** The directory's own sizes stop at 256 and are often wrong, so each entry's header is asked. */
function readEntry(file: Buffer, at: number): Entry {
  const data = file.subarray(file.readUInt32LE(at + 12));
  if (data.subarray(0, 8).equals(PNG_SIGNATURE)) {
    return { data, width: data.readUInt32BE(16), height: data.readUInt32BE(20) };
  }
  const both = readBitmapHeader(data);
  // Its height counts the rows of the mask too.
  const bitmap = { ...both, height: Math.floor(both.height / 2) };
  return { data: data.subarray(0, file.readUInt32LE(at + 8)), width: bitmap.width, height: bitmap.height, bitmap };
}

async function decodeMasked(task: Task, data: Buffer, bitmap: Bitmap): Promise<Picture> {
  const { width, height, bits, headerSize, coding, colours } = bitmap;
  const rowsStart = headerSize + 4 * colours + (coding === BIT_FIELDS && headerSize === 40 ? 12 : 0);
  const file = Buffer.concat([Buffer.from('BM'.padEnd(FILE_HEADER_SIZE, '\0')), data]);
  file.writeUInt32LE(file.length, 2);
  file.writeUInt32LE(FILE_HEADER_SIZE + rowsStart, 10);
  file.writeInt32LE(height, FILE_HEADER_SIZE + 8);
  const path = join(task.directory, 'entry.bmp');
  await writeFile(path, file);
  const picture = await decodeBitmap(task, path, bitmap);
  if (picture.hasAlpha) return { ...picture, density: undefined };
  const pixels = await open(picture).ensureAlpha().raw().toBuffer();
  applyMask(pixels, data.subarray(rowsStart + rowLength(width, bits) * height), bitmap);
  return rgbaPicture(pixels, bitmap);
}

function rowLength(width: number, bits: number): number {
  return 4 * Math.ceil((width * bits) / 32);
}

/** One bit a pixel, bottom row first; a set bit is transparent. */
function applyMask(pixels: Buffer, mask: Buffer, { width, height }: Size): void {
  for (let y = 0; y < height; y++) {
    const row = mask.subarray((height - 1 - y) * rowLength(width, 1));
    for (let x = 0; x < width; x++) {
      if ((row[x >> 3] ?? 0) & (0x80 >> (x & 7))) pixels[(y * width + x) * 4 + 3] = 0;
    }
  }
}
