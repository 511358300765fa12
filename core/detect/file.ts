import { open } from 'node:fs/promises';
import { basename } from 'node:path';
import type { OwnFormat } from '../catalog/own-formats.ts';
import { type Detection, detectType } from './index.ts';

/** What finalize would find of a file on this disk. */
export async function detectFile(path: string, declaredMime: string, ownFormats: OwnFormat[]): Promise<Detection> {
  await using file = await open(path);
  const read = async (position: number, length: number): Promise<Uint8Array> => {
    const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(length), position });
    return buffer.subarray(0, bytesRead);
  };
  return await detectType({ size: (await file.stat()).size, read }, declaredMime, basename(path), ownFormats);
}
