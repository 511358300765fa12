/**
 * Joins a RAR 4's own headers with the contents that unar pours out, into a rar without compression.
 * So unar writes no file, and names, links and checksums are read in one way for every rar.
 */
import { crc32 } from 'node:zlib';
import { withBytes } from '../bytes.ts';
import type { Task } from '../engine.ts';
import type { ByteReader } from './byte-reader.ts';
import { Damaged } from './failures.ts';
import { RAR4, type RarFile, SOLID, WIDE_SIZES } from './rar-headers.ts';

const MAIN_HEADER = Buffer.from('cf907300000d00000000000000', 'hex');
const END_HEADER = Buffer.from('c43d7b00400700', 'hex');
const METHOD_STORE = 0x30;

export async function* asStoredRar(
  task: Task,
  files: RarFile[],
  contents: ByteReader,
  onBytes: (count: number) => void,
): AsyncGenerator<Buffer> {
  yield Buffer.concat([Buffer.from(RAR4, 'latin1'), MAIN_HEADER]);
  for (const { size, v4 } of files) {
    if (!v4) throw new Damaged();
    const header = withBytes(task.input, (input) => input.read(v4.headerOffset, v4.headerSize));
    if (header.readUInt16LE() !== checksumOf(header)) throw new Damaged();
    yield markAsStored(header);
    for await (const piece of contents.pieces(size)) {
      onBytes(contents.position);
      yield piece;
    }
  }
  yield END_HEADER;
}

/** The packed size becomes the unpacked one, which follows it. */
function markAsStored(header: Buffer): Buffer {
  const flags = header.readUInt16LE(3);
  header.writeUInt16LE(flags & ~SOLID, 3);
  header.copy(header, 7, 11, 15);
  if (flags & WIDE_SIZES) header.copy(header, 32, 36, 40);
  header.writeUInt8(METHOD_STORE, 25);
  header.writeUInt16LE(checksumOf(header));
  return header;
}

function checksumOf(header: Buffer): number {
  return crc32(header.subarray(2)) & 0xffff;
}
