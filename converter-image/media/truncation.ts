/**
 * FFmpeg converts what there is of a truncated file and exits 0, and durations in headers are too often wrong to
 * judge by. So this asks whether the container's own structure promises bytes that are not there.
 * ADTS, AC-3, AMR and MPEG streams promise nothing: any part of one is a whole file.
 */
import { type Bytes, readLast, readUpTo, withBytes } from '../bytes.ts';

/** A writer that cannot seek back leaves a 32-bit length of zero, or one near 2 or 4 GiB. */
const PLACEHOLDER = 0x7f00_0000;
/** Some writers count their headers into a length, or leave out the padding. */
const MISCOUNT = 128;
/** What is looked for comes long before this many chunks. */
const MAX_CHUNKS = 100_000;

const CHECKS: Record<string, (file: Bytes) => boolean> = {
  mov,
  matroska,
  wav,
  aiff,
  avi,
  caf,
  asf,
  flv,
  ogg,
  mp3,
  gif,
};

export function isTruncated(path: string, demuxer: string): boolean {
  return withBytes(path, (file) => CHECKS[demuxer]?.(file) ?? false);
}

interface Chunk {
  name: string;
  start: number;
  length: number;
}

/** Walks chunks until one of the `wanted` runs past the end of the file. Junk after the last is none of them. */
function overruns(file: Bytes, first: number, wanted: string[], parse: (head: Buffer) => Chunk): boolean {
  for (let offset = first, count = 0; offset + 16 <= file.size && count < MAX_CHUNKS; count++) {
    const { name, start, length } = parse(readUpTo(file, offset, 16));
    if (length < 0) return false;
    offset += start + length;
    if (offset > file.size + MISCOUNT) return wanted.includes(name);
  }
  return false;
}

function mov(file: Bytes): boolean {
  return overruns(file, 0, ['mdat', 'moov', 'moof'], (head) => {
    const short = head.readUInt32BE(0);
    const size = short === 1 ? Number(head.readBigUInt64BE(8)) : short;
    return { name: head.toString('latin1', 4, 8), start: 8, length: short === 0xffff_ffff ? -1 : size - 8 };
  });
}

function iffChunk(head: Buffer, length: number): Chunk {
  return { name: head.toString('latin1', 0, 4), start: 8, length: length >= PLACEHOLDER ? -1 : length + (length % 2) };
}

function wav(file: Bytes): boolean {
  const head = readUpTo(file, 0, 36);
  if (head.toString('latin1', 12, 16) === 'ds64') return head.length < 36 || head.readBigInt64LE(28) > file.size;
  return overruns(file, 12, ['data'], (chunk) => iffChunk(chunk, chunk.readUInt32LE(4)));
}

function aiff(file: Bytes): boolean {
  return overruns(file, 12, ['SSND'], (head) => iffChunk(head, head.readUInt32BE(4)));
}

function avi(file: Bytes): boolean {
  // Steps into each RIFF chunk, as a file that lacks only its closing index has lost nothing.
  return overruns(file, 0, ['LIST'], (head) =>
    iffChunk(head, head.toString('latin1', 0, 4) === 'RIFF' ? 4 : head.readUInt32LE(4)),
  );
}

function caf(file: Bytes): boolean {
  return overruns(file, 8, ['data', 'pakt'], (head) => ({
    name: head.toString('latin1', 0, 4),
    start: 12,
    length: Number(head.readBigInt64BE(4)),
  }));
}

function matroska(file: Bytes): boolean {
  const head = readUpTo(file, 0, 1024);
  const at = head.indexOf('18538067', 0, 'hex') + 4;
  if (at < 4 || at + 8 > head.length) return false;
  // The Segment's length is 1 to 8 bytes wide. All ones means that the writer did not know it.
  const width = Math.min(Math.clz32(head.readUInt8(at)) - 23, 8);
  const unknown = (1n << BigInt(7 * width)) - 1n;
  const length = (head.readBigUInt64BE(at) >> BigInt(64 - 8 * width)) & unknown;
  return length !== unknown && at + width + Number(length) > file.size + MISCOUNT;
}

function asf(file: Bytes): boolean {
  const head = readUpTo(file, 0, 24);
  const dataAt = Number(head.readBigUInt64LE(16));
  const data = readUpTo(file, dataAt, 48);
  if (data.length < 48) return true;
  const isBroadcast = data.readBigUInt64LE(40) === 0n;
  return !isBroadcast && dataAt + Number(data.readBigUInt64LE(16)) > file.size + MISCOUNT;
}

function flv(file: Bytes): boolean {
  const head = readUpTo(file, 0, 4096);
  const at = head.indexOf('\0\bfilesize\0') + 11;
  if (at < 11 || at + 8 > head.length || head.readDoubleBE(at) <= file.size) return false;
  // A clip cut from a longer film keeps that film's size, but ends with a whole tag and that tag's length.
  const length = readLast(file, 4).readUInt32BE(0);
  if (length < 11 || length > file.size - 4) return true;
  return readUpTo(file, file.size - 4 - length, 4).readUIntBE(1, 3) !== length - 11;
}

/** Voice notes and radio recordings often lack the end-of-stream mark, so only a partial page counts. */
function ogg(file: Bytes): boolean {
  const tail = readLast(file, 65_536);
  const at = tail.lastIndexOf('OggS\0');
  if (at < 0) return false;
  const body = at + 27 + (tail[at + 26] ?? 0);
  return tail.subarray(at + 27, body).reduce((end, length) => end + length, body) > tail.length;
}

/** An editor may leave a Xing header that counts too much, but it cuts between frames or adds a closing tag. */
function mp3(file: Bytes): boolean {
  const promised = promisedMp3Bytes(file);
  if (promised <= file.size + MISCOUNT) return false;
  const tail = readLast(file, 2048);
  if (tail.subarray(-128).indexOf('TAG') === 0 || tail.includes('APETAGEX')) return false;
  return !tail.some((_, at) => at + mp3FrameLength(tail.subarray(at, at + 3)) === tail.length);
}

function promisedMp3Bytes(file: Bytes): number {
  const id3 = readUpTo(file, 0, 10);
  const tagLength = id3.indexOf('ID3') === 0 ? id3.subarray(6).reduce((sum, byte) => sum * 128 + byte, 0) : 0;
  const frame = readUpTo(file, tagLength, 256);
  const { 0: kind, index = 0 } = /Xing|Info|VBRI/.exec(frame.toString('latin1')) ?? { 0: undefined };
  if (!kind || index + 16 > frame.length) return 0;
  if (kind === 'VBRI') return frame.readUInt32BE(index + 10);
  const countsFramesAndBytes = (frame.readUInt32BE(index + 4) & 3) === 3;
  return countsFramesAndBytes ? frame.readUInt32BE(index + 12) : 0;
}

const MPEG1_KBPS = [0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320];
const MPEG2_KBPS = [0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160];

/** NaN or 0 unless these bytes start a Layer III frame. */
function mp3FrameLength([sync, kind = 0, rates = 0]: Buffer): number {
  if (sync !== 0xff || (kind & 0xe6) !== 0xe2) return 0;
  const version = (kind >> 3) & 3;
  const kbps = (version === 3 ? MPEG1_KBPS : MPEG2_KBPS)[rates >> 4] ?? NaN;
  const hertz = ([44_100, 48_000, 32_000][(rates >> 2) & 3] ?? NaN) / (version === 0 ? 2 : 1);
  return Math.floor((144_000 * kbps) / hertz) + ((rates >> 1) & 1);
}

/** Many GIFs lack the closing byte or have junk after it, so only a partial frame counts. */
function gif(file: Bytes): boolean {
  if (readLast(file, 2).toString('hex') === '003b') return false;
  const byte = (offset: number): number => readUpTo(file, offset, 1)[0] ?? 0;
  const paletteLength = (flags: number): number => (flags & 0x80 ? 6 << (flags & 7) : 0);
  let offset = 13 + paletteLength(byte(10));
  for (let kind = byte(offset); kind === 0x21 || kind === 0x2c; kind = byte(offset)) {
    offset += kind === 0x21 ? 2 : 11 + paletteLength(byte(offset + 9));
    for (let length = -1; length !== 0; offset += 1 + length) length = byte(offset);
  }
  return offset > file.size;
}
