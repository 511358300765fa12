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

/** The start of a file, or all of a shorter one. */
export function headOf(path: string, length: number): Buffer {
  return withBytes(path, (bytes) => bytes.read(0, Math.min(length, bytes.size)));
}
