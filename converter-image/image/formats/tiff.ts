/** TIFF's directories: enough to tell pages from thumbnails, and to write pages of different sizes into one file. */
import { open } from 'node:fs/promises';
import { ConversionFailure } from '../../engine.ts';
import type { Density } from '../picture.ts';
import type { Bytes } from '../../bytes.ts';

export const TAG = {
  subfileType: 254,
  width: 256,
  height: 257,
  bitsPerSample: 258,
  compression: 259,
  photometric: 262,
  stripOffsets: 273,
  samplesPerPixel: 277,
  stripByteCounts: 279,
  xResolution: 282,
  yResolution: 283,
  planes: 284,
  resolutionUnit: 296,
  tileWidth: 322,
  extraSamples: 338,
  profile: 34_675,
};

export const [SHORT, LONG, RATIONAL, UNDEFINED] = [3, 4, 5, 7];
/** By type, the bytes in a number. A rational is two numbers. */
const WIDTHS: Partial<Record<number, number>> = { 1: 1, 2: 1, [SHORT]: 2, [LONG]: 4, [RATIONAL]: 4, [UNDEFINED]: 1 };
const LARGEST_OFFSET = 2 ** 32 - 1;

export type Directory = Map<number, { type: number; values: number[] }>;

export interface TiffPage {
  /** All but the strips' offsets and lengths. */
  directory: Directory;
  strips: Uint8Array[];
}

/** Yields each directory, with the wanted tags or with all. Yields nothing for a BigTIFF. */
export function* readDirectories(bytes: Bytes, wanted?: number[]): Generator<Directory> {
  const head = bytes.read(0, 8);
  const number = (from: Buffer, at: number, width: number): number =>
    head[0] === 0x49 ? from.readUIntLE(at, width) : from.readUIntBE(at, width);
  if (number(head, 2, 2) !== 42) return;
  for (let at = number(head, 4, 4); at !== 0;) {
    const length = 12 * number(bytes.read(at, 2), 0, 2);
    const table = bytes.read(at + 2, length);
    const directory: Directory = new Map();
    for (let entry = 0; entry < length; entry += 12) {
      const [tag, type] = [number(table, entry, 2), number(table, entry + 2, 2)];
      const width = WIDTHS[type];
      if (!width || (wanted && !wanted.includes(tag))) continue;
      const count = number(table, entry + 4, 4) * (type === RATIONAL ? 2 : 1);
      const size = count * width;
      const data = size > 4 ? bytes.read(number(table, entry + 8, 4), size) : table.subarray(entry + 8);
      const values = Array.from({ length: count }, (_, index) => number(data, index * width, width));
      directory.set(tag, { type, values });
    }
    yield directory;
    at = number(bytes.read(at + 2 + length, 4), 0, 4);
  }
}

export function setResolution(directory: Directory, { x, y }: Density): void {
  directory.set(TAG.xResolution, { type: RATIONAL, values: [Math.round(x * 100), 100] });
  directory.set(TAG.yResolution, { type: RATIONAL, values: [Math.round(y * 100), 100] });
  directory.set(TAG.resolutionUnit, { type: SHORT, values: [2] });
}

/** Writes a little-endian file, holding one page in memory at a time. */
export async function writeTiff(path: string, pages: AsyncIterable<TiffPage> | TiffPage[]): Promise<void> {
  await using file = await open(path, 'w');
  await file.writeFile('II*\0\0\0\0\0');
  let [end, link] = [8, 4];
  for await (const { directory, strips } of pages) {
    const offsets = strips.map(({ length }) => (end += length) - length);
    const padding = Buffer.alloc(end % 2);
    const start = end + padding.length;
    if (start > LARGEST_OFFSET - 2 ** 24) throw new ConversionFailure('limit_exceeded', 'A TIFF holds 4 GB at most.');
    directory.set(TAG.stripOffsets, { type: LONG, values: offsets });
    directory.set(TAG.stripByteCounts, { type: LONG, values: strips.map(({ length }) => length) });
    const encoded = encodeDirectory(directory, start);
    await file.writeFile([...strips, padding, encoded]);
    await file.write(encode([start], 4), 0, 4, link);
    [end, link] = [start + encoded.length, start + 2 + 12 * directory.size];
  }
}

function encodeDirectory(directory: Directory, start: number): Buffer {
  const table = Buffer.alloc(2 + 12 * directory.size + 4);
  const overflow: Buffer[] = [];
  let [at, end] = [table.writeUInt16LE(directory.size), start + table.length];
  for (const [tag, { type, values }] of [...directory].sort(([a], [b]) => a - b)) {
    const data = encode(values, WIDTHS[type] ?? 1);
    table.writeUInt16LE(tag, at);
    table.writeUInt16LE(type, at + 2);
    table.writeUInt32LE(values.length / (type === RATIONAL ? 2 : 1), at + 4);
    (data.length > 4 ? encode([end], 4) : data).copy(table, at + 8);
    if (data.length > 4) {
      overflow.push(data);
      end += data.length;
    }
    at += 12;
  }
  return Buffer.concat([table, ...overflow]);
}

/** Pads to an even length, as every offset must be even. */
function encode(values: number[], width: number): Buffer {
  const data = Buffer.alloc(2 * Math.ceil((values.length * width) / 2));
  values.forEach((value, index) => data.writeUIntLE(value, index * width, width));
  return data;
}
