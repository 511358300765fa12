import { open } from 'node:fs/promises';

const WINDOW = 65_536;

export interface Bytes extends AsyncDisposable {
  size: number;
  /** Shorter than `length` at the end of the file. */
  read(offset: number, length: number): Promise<Buffer>;
}

/** Reads a file at any offset through one window, so that walking over small headers stays cheap. */
export async function openBytes(path: string): Promise<Bytes> {
  const file = await open(path);
  const { size } = await file.stat();
  let start = 0;
  let window = Buffer.alloc(0);
  return {
    size,
    async read(offset, length) {
      if (offset >= size) return Buffer.alloc(0);
      if (offset < start || Math.min(offset + length, size) > start + window.length) {
        const { buffer, bytesRead } = await file.read(Buffer.alloc(Math.max(length, WINDOW)), { position: offset });
        [start, window] = [offset, buffer.subarray(0, bytesRead)];
      }
      return window.subarray(offset - start, offset - start + length);
    },
    [Symbol.asyncDispose]: () => file.close(),
  };
}
