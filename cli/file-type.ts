import { open } from 'node:fs/promises';
import { basename } from 'node:path';
import { formatOfMime, UNKNOWN_MIME } from '../core/catalog/formats.ts';
import { detectType } from '../core/detect/index.ts';

/** The type that finalize will find, without an upload. */
export async function detectFileType(path: string): Promise<string> {
  await using file = await open(path);
  const read = async (position: number, length: number): Promise<Uint8Array> => {
    const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(length), position });
    return buffer.subarray(0, bytesRead);
  };
  return (await detectType({ size: (await file.stat()).size, read }, UNKNOWN_MIME, basename(path))).mime;
}

export function typeName(mime: string): string {
  return formatOfMime(mime) ?? (mime === UNKNOWN_MIME ? 'data of an unknown type' : mime);
}
