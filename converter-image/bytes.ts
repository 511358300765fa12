import { closeSync, fstatSync, openSync, readSync } from 'node:fs';

/** Random access to a file or a buffer. */
export interface Bytes {
  size: number;
  /** Throws a RangeError past the end, so a length from a damaged header allocates nothing. */
  read(offset: number, length: number): Buffer;
}

function bounded(size: number, read: Bytes['read']): Bytes {
  return {
    size,
    read(offset, length) {
      if (offset + length > size) throw new RangeError(`Byte ${offset + length} lies past the end of the file`);
      return read(offset, length);
    },
  };
}

export function bytesOf(buffer: Buffer): Bytes {
  return bounded(buffer.length, (offset, length) => buffer.subarray(offset, offset + length));
}

/** The file is closed when `use` returns, so `use` must not be async. */
export function withBytes<Result>(path: string, use: (bytes: Bytes) => Result): Result {
  const file = openSync(path, 'r');
  const read = (offset: number, length: number): Buffer => {
    const buffer = Buffer.alloc(length);
    readSync(file, buffer, 0, length, offset);
    return buffer;
  };
  try {
    return use(bounded(fstatSync(file).size, read));
  } finally {
    closeSync(file);
  }
}

/** Shorter than `length` at the end of the file, and empty past it. */
export function readUpTo(bytes: Bytes, offset: number, length: number): Buffer {
  const start = Math.min(offset, bytes.size);
  return bytes.read(start, Math.min(length, bytes.size - start));
}

export function readLast(bytes: Bytes, length: number): Buffer {
  return readUpTo(bytes, Math.max(0, bytes.size - length), length);
}

/** The start of a file, or all of a shorter one. */
export function headOf(path: string, length: number): Buffer {
  return withBytes(path, (bytes) => readUpTo(bytes, 0, length));
}

export function tailOf(path: string, length: number): Buffer {
  return withBytes(path, (bytes) => readLast(bytes, length));
}
