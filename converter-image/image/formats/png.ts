import { crc32 } from 'node:zlib';
import type { Density } from '../picture.ts';
import type { Bytes } from '../../bytes.ts';

export const PNG_SIGNATURE = Buffer.from('89504e470d0a1a0a', 'hex');
export const INCHES_PER_METRE = 1 / 0.0254;

export interface Chunk {
  type: string;
  data: Buffer;
}

/** Yields each chunk's type with a way to read it, so that a caller can stop before the pixels. */
export function* walkChunks(bytes: Bytes): Generator<{ type: string; read: () => Buffer }> {
  for (let at = PNG_SIGNATURE.length; at < bytes.size;) {
    const head = bytes.read(at, 8);
    const [start, length, type] = [at + 8, head.readUInt32BE(), head.toString('latin1', 4)];
    if (type === 'IEND') return;
    yield { type, read: () => bytes.read(start, length) };
    at = start + length + 4;
  }
}

export function readChunks(bytes: Bytes): Chunk[] {
  return Array.from(walkChunks(bytes), ({ type, read }) => ({ type, data: read() }));
}

export function writeChunks(chunks: Chunk[]): Buffer {
  const framed = [...chunks, { type: 'IEND', data: Buffer.alloc(0) }].flatMap(({ type, data }) => {
    const [head, tail] = [Buffer.alloc(8), Buffer.alloc(4)];
    head.writeUInt32BE(data.length);
    head.write(type, 4, 'latin1');
    tail.writeUInt32BE(data.length > 0 ? crc32(data, crc32(type)) : crc32(type));
    return [head, data, tail];
  });
  return Buffer.concat([PNG_SIGNATURE, ...framed]);
}

/** Replaces the density. sharp can set one only together with EXIF, and invents one for an image that has none. */
export function withPngDensity(chunks: Chunk[], density: Density | undefined): Chunk[] {
  const others = chunks.filter(({ type }) => type !== 'pHYs');
  if (!density) return others;
  const data = Buffer.alloc(9, 1);
  data.writeUInt32BE(Math.round(density.x * INCHES_PER_METRE), 0);
  data.writeUInt32BE(Math.round(density.y * INCHES_PER_METRE), 4);
  return others.toSpliced(1, 0, { type: 'pHYs', data });
}
