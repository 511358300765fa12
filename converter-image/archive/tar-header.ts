/**
 * The 512 bytes before each member of a tar, and the pax records that extend them. Text is held as Latin-1.
 * `tar-parser.ts` says why no library reads them. As a writer, `tar-stream` 3.3 caps large user ids and re-encodes
 * binary extended attributes, and bsdtar packs only what is on a disk or in another archive.
 */
import { Damaged } from './failures.ts';

export const BLOCK = 512;

const TEXTS = { name: [0, 100], type: [156, 1], link: [157, 100], user: [265, 32], group: [297, 32] } as const;
const NUMBERS = {
  mode: [100, 8],
  uid: [108, 8],
  gid: [116, 8],
  size: [124, 12],
  mtime: [136, 12],
  major: [329, 8],
  minor: [337, 8],
} as const;
const CHECKSUM = 148;
const MAGIC = 257;
const PREFIX = 345;

export type TarHeader = Record<keyof typeof TEXTS, string> & Record<keyof typeof NUMBERS, number>;
export type PaxRecord = [key: string, value: string];

export function paddingOf(size: number): number {
  return (BLOCK - (size % BLOCK)) % BLOCK;
}

export function isTarHeader(block: Buffer): boolean {
  if (block.length < BLOCK) return false;
  const stated = readNumber(block, CHECKSUM, 8);
  // Some old programs summed signed bytes.
  return stated === checksumOf(block) || stated === checksumOf(new Int8Array(block));
}

function checksumOf(block: Uint8Array | Int8Array): number {
  let sum = 0;
  for (let at = 0; at < BLOCK; at++) sum += at >= CHECKSUM && at < CHECKSUM + 8 ? 0x20 : (block[at] ?? 0);
  return sum;
}

export function parseHeader(block: Buffer): TarHeader {
  const text = (field: keyof typeof TEXTS): string => readText(block, TEXTS[field][0], TEXTS[field][1]);
  const number = (field: keyof typeof NUMBERS): number => readNumber(block, NUMBERS[field][0], NUMBERS[field][1]);
  // GNU tar, whose magic ends in spaces, keeps other things where POSIX has the prefix.
  const prefix = readText(block, MAGIC, 6) === 'ustar' ? readText(block, PREFIX, 155) : '';
  return {
    name: prefix ? `${prefix}/${text('name')}` : text('name'),
    type: text('type'),
    link: text('link'),
    user: text('user'),
    group: text('group'),
    mode: number('mode'),
    uid: number('uid'),
    gid: number('gid'),
    size: number('size'),
    mtime: number('mtime'),
    major: number('major'),
    minor: number('minor'),
  };
}

export function readText(data: Buffer, offset = 0, length = data.length): string {
  const end = data.indexOf(0, offset);
  return data.toString('latin1', offset, end < 0 ? offset + length : Math.min(end, offset + length));
}

/** Octal, or GNU's two's complement when the first bit is set. */
export function readNumber(block: Buffer, offset: number, length: number): number {
  if (block.readUInt8(offset) < 0x80) return Number.parseInt(block.toString('latin1', offset, offset + length), 8) || 0;
  return Number(BigInt.asIntN(length * 8 - 1, BigInt(`0x${block.toString('hex', offset, offset + length)}`)));
}

/** What does not fit its field is cut short or left 0: pax records must carry it. */
export function formatHeader(header: Partial<TarHeader>): Buffer {
  const block = Buffer.alloc(BLOCK);
  for (const [field, [offset, length]] of Object.entries(TEXTS)) {
    block.write(header[field as keyof typeof TEXTS] ?? '', offset, length, 'latin1');
  }
  for (const [field, [offset, length]] of Object.entries(NUMBERS)) {
    const value = header[field as keyof typeof NUMBERS] ?? 0;
    block.write((fits(value, length) ? value : 0).toString(8).padStart(length - 1, '0'), offset);
  }
  block.write('ustar\x0000', MAGIC);
  block.write(`${checksumOf(block).toString(8).padStart(6, '0')}\0 `, CHECKSUM);
  return block;
}

/** The pax records for whatever a plain header cannot hold. */
export function overflowOf(header: TarHeader): PaxRecord[] {
  const texts = (
    [
      ['path', 'name'],
      ['linkpath', 'link'],
      ['uname', 'user'],
      ['gname', 'group'],
    ] as const
  )
    .filter(([, field]) => header[field].length >= TEXTS[field][1] || /[\x80-\xff]/.test(header[field]))
    .map(([key, field]): PaxRecord => [key, header[field]]);
  const numbers = (['uid', 'gid', 'size', 'mtime'] as const)
    .filter((field) => !fits(header[field], NUMBERS[field][1]))
    .map((field): PaxRecord => [field, String(header[field])]);
  return [...texts, ...numbers];
}

function fits(value: number, length: number): boolean {
  return value >= 0 && value < 8 ** (length - 1);
}

export function parsePax(data: Buffer): PaxRecord[] {
  const records: PaxRecord[] = [];
  const text = data.toString('latin1');
  const start = /(\d+) ([^=]*)=/y;
  for (let at = 0; at < text.length && text[at] !== '\0';) {
    start.lastIndex = at;
    const [, length, key] = start.exec(text) ?? [];
    const end = at + Number(length);
    if (key === undefined || end <= start.lastIndex || end > text.length) throw new Damaged();
    // Not a slice of `text`, which would keep all of it in memory for as long as the name lives.
    records.push([key, data.toString('latin1', start.lastIndex, end - 1)]);
    at = end;
  }
  return records;
}

export function formatPax(records: PaxRecord[]): Buffer {
  const lines = records.map(([key, value]) => {
    const rest = ` ${key}=${value}\n`;
    // The length counts its own digits.
    return `${rest.length + String(rest.length + String(rest.length).length).length}${rest}`;
  });
  return Buffer.from(lines.join(''), 'latin1');
}
