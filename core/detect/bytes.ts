export interface ByteSource {
  size: number;
  /** A read past the end is short. */
  read(offset: number, length: number): Promise<Uint8Array>;
}

export interface Bytes {
  size: number;
  /** The first block of the file. */
  head: Buffer;
  /** Short past the end of the file, and empty once the allowance of reads is spent. */
  at(offset: number, length: number): Promise<Buffer>;
}

/** The API keeps this much of each end of a file in memory. Any other read goes to the object store. */
const BLOCK = 256_000;
const MAX_READS = 16;

/** Reads whole blocks and keeps them, so that following a file's pointers costs few reads, whatever they say. */
export async function openBytes(source: ByteSource): Promise<Bytes> {
  const { size } = source;
  const blocks: { start: number; data: Buffer }[] = [];

  async function at(offset: number, length: number): Promise<Buffer> {
    const end = Math.min(offset + length, size);
    if (offset < 0 || offset >= end) return Buffer.alloc(0);
    let block = blocks.find(({ start, data }) => start <= offset && end <= start + data.length);
    if (!block) {
      if (blocks.length >= MAX_READS) return Buffer.alloc(0);
      const start = Math.max(0, Math.min(offset, size - BLOCK));
      const data = await source.read(start, Math.min(size - start, Math.max(BLOCK, end - start)));
      block = { start, data: Buffer.from(data.buffer, data.byteOffset, data.byteLength) };
      blocks.push(block);
    }
    return block.data.subarray(offset - block.start, end - block.start);
  }

  return { size, head: await at(0, BLOCK), at };
}

/** Whether these bytes, written as Latin-1, stand at this offset. */
export function has(data: Buffer, signature: string, offset = 0): boolean {
  return data.toString('latin1', offset, offset + signature.length) === signature;
}
