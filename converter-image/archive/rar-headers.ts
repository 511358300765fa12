/** Walks a rar's headers for what libarchive does not tell: it even unpacks encrypted RAR 5 files, into noise. */
import { type Bytes, readUpTo, withBytes } from '../bytes.ts';
import { ConversionFailure, type Task } from '../engine.ts';
import { checkEntryCount, checkUnpackedSize, Damaged, partOfSet } from './failures.ts';

export const RAR4 = 'Rar!\x1a\x07\x00';
const RAR5 = 'Rar!\x1a\x07\x01\x00';
/** Flags of a RAR 4 file's header. */
export const [SOLID, WIDE_SIZES] = [0x10, 0x100];
const MAX_HEADER_BYTES = 2 ** 21;
const MAX_BLOCKS_PER_FILE = 10;

export interface RarFile {
  size: number;
  /** Of its data, if it has data of its own. */
  crc?: number;
  /** The name of an identical file, which RAR 5 stores only once. */
  copyOf?: string;
  /** Only in RAR 4. A solid file is compressed as a continuation of the one before. */
  v4?: { headerOffset: number; headerSize: number; solid: boolean };
}

interface Block {
  /** With its data. */
  length: number;
  file?: RarFile;
  last?: boolean;
}

export function inspectRar({ input, limits }: Task): RarFile[] {
  try {
    return withBytes(input, (bytes) => listFiles(bytes, limits));
  } catch (error) {
    throw error instanceof RangeError ? new Damaged() : error;
  }
}

function listFiles(input: Bytes, limits: Task['limits']): RarFile[] {
  const { size } = input;
  const start = readUpTo(input, 0, 8).toString('latin1');
  if (start !== RAR5 && !start.startsWith(RAR4)) throw new Damaged();
  const files: RarFile[] = [];
  for (let [offset, total, blocks] = [start === RAR5 ? 8 : 7, 0, 0]; offset < size;) {
    const block = (start === RAR5 ? readBlock5 : readBlock4)(input, offset);
    // Blocks that are no file count too, or a file of millions of them would hold up the worker.
    checkEntryCount(++blocks / MAX_BLOCKS_PER_FILE - 1, limits);
    if ((offset += block.length) > size) throw new Damaged();
    if (block.last) return files;
    if (!block.file) continue;
    checkEntryCount(files.push(block.file), limits);
    checkUnpackedSize((total += block.file.size), limits);
  }
  // Only RAR 4 may lack the block that ends it.
  if (start === RAR5) throw new Damaged();
  return files;
}

function readBlock4(input: Bytes, offset: number): Block {
  const header = readUpTo(input, offset, 40);
  const [type, flags, headerSize] = [header.readUInt8(2), header.readUInt16LE(3), header.readUInt16LE(5)];
  if (headerSize < 7) throw new Damaged();
  if (type === 0x73 && flags & 0x80) throw encrypted();
  if (type === 0x73 && flags & 0x01) throw partOfSet();
  if (type !== 0x74 && type !== 0x7a) {
    return { length: headerSize + (flags & 0x8000 ? header.readUInt32LE(7) : 0), last: type === 0x7b };
  }
  const wide = (low: number, high: number): number =>
    header.readUInt32LE(low) + (flags & WIDE_SIZES ? header.readUInt32LE(high) * 2 ** 32 : 0);
  const length = headerSize + wide(7, 32);
  if (type === 0x7a) return { length };
  if (flags & 0x04) throw encrypted();
  const v4 = { headerOffset: offset, headerSize, solid: (flags & SOLID) !== 0 };
  return { length, file: { size: wide(11, 36), crc: header.readUInt32LE(16), v4 } };
}

function readBlock5(input: Bytes, offset: number): Block {
  const lead = cursorOn(readUpTo(input, offset + 4, 3));
  const headerSize = lead.number();
  if (headerSize > MAX_HEADER_BYTES) throw new Damaged();
  const header = readUpTo(input, offset + 4 + lead.at, headerSize);
  const fields = cursorOn(header);
  const [type, flags] = [fields.number(), fields.number()];
  const extraSize = flags & 1 ? fields.number() : 0;
  const length = 4 + lead.at + headerSize + (flags & 2 ? fields.number() : 0);
  if (type === 4) throw encrypted();
  if (type === 1 && fields.number() & 1) throw partOfSet();
  if (type !== 2) return { length, last: type === 5 };
  const [fileFlags, size] = [fields.number(), fields.number(), fields.number()];
  const [hasTime, hasCrc, isSizeUnknown] = [fileFlags & 2, fileFlags & 4, fileFlags & 8];
  const crc = hasCrc ? header.readUInt32LE(fields.at + (hasTime ? 4 : 0)) : undefined;
  const link = readLink(header.subarray(headerSize - extraSize));
  return { length, file: { size: isSizeUnknown ? 0 : size, ...(link ?? { crc }) } };
}

/** Reads a file's extra records, and gives something if it is a link of any kind. */
function readLink(extras: Buffer): Pick<RarFile, 'copyOf'> | undefined {
  let link: Pick<RarFile, 'copyOf'> | undefined;
  for (const records = cursorOn(extras); records.at < extras.length;) {
    const record = cursorOn(records.bytes(records.number()));
    const type = record.number();
    if (type === 1) throw encrypted();
    if (type !== 5) continue;
    const [kind, , nameLength] = [record.number(), record.number(), record.number()];
    link = kind === 5 ? { copyOf: record.bytes(nameLength).toString('latin1') } : {};
  }
  return link;
}

/** RAR 5's numbers have seven bits a byte, the lowest first. */
function cursorOn(data: Buffer): { at: number; number(): number; bytes(length: number): Buffer } {
  return {
    at: 0,
    number() {
      for (let [value, scale] = [0, 1]; scale < 2 ** 70; scale *= 128) {
        const byte = data.readUInt8(this.at++);
        value += (byte & 0x7f) * scale;
        if (byte < 0x80) return value;
      }
      throw new Damaged();
    },
    bytes(length) {
      return data.subarray(this.at, (this.at += length));
    },
  };
}

function encrypted(): ConversionFailure {
  const message =
    'The rar is encrypted, and encrypted rar files cannot be read. Pack it without a password, or as 7z or zip.';
  return new ConversionFailure('invalid_input', message);
}
