/** Streams that have no header, only frames, and so may start anywhere: behind a tag, padding, or half a frame. */
import type { FormatName } from '../catalog/formats.ts';
import { type Bytes, has } from './bytes.ts';
import { type Fit, fit } from './fit.ts';

const SEARCH_BYTES = 65_536;
const FRAMES_IN_A_ROW = 5;
const MAX_TAGS = 8;

const MPEG1_KBITS = [0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320];
const MPEG2_KBITS = [0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160];
const MPEG1_RATES = [44_100, 48_000, 32_000];

/** The length of the frame whose first six bytes are at this offset, or 0 if there is none. */
type FrameLength = (data: Buffer, offset: number) => number;

const STREAMS: [FormatName, FrameLength][] = [
  ['ts', packetsOf(188)],
  ['ts', packetsOf(192)],
  ['ts', packetsOf(204)],
  ['mp3', mp3Length],
  ['aac', adtsLength],
];

/** What follows a file's ID3 tags, which cover art makes as long as it likes. */
export async function skipId3(bytes: Bytes): Promise<Buffer> {
  let offset = 0;
  for (let tags = 0; tags < MAX_TAGS; tags++) {
    const header = await bytes.at(offset, 10);
    if (header.length < 10 || !has(header, 'ID3')) break;
    const footer = header.readUInt8(5) & 0x10 ? 10 : 0;
    offset += 10 + header.subarray(6).reduce((size, byte) => size * 128 + (byte & 0x7f), 0) + footer;
  }
  return bytes.at(offset, 2 * SEARCH_BYTES);
}

export function findFrames(data: Buffer): Fit | undefined {
  for (let offset = 0; offset < Math.min(data.length, SEARCH_BYTES); offset++) {
    if (data[offset] !== 0xff && data[offset] !== 0x47) continue;
    const stream = STREAMS.find(([, frameLength]) => startsRun(data, offset, frameLength));
    if (stream) return fit(stream[0]);
  }
  return undefined;
}

function startsRun(data: Buffer, start: number, frameLength: FrameLength): boolean {
  for (let offset = start, count = 0; count < FRAMES_IN_A_ROW; count++) {
    const length = offset + 6 <= data.length ? frameLength(data, offset) : 0;
    if (length < 7) return false;
    offset += length;
  }
  return true;
}

function packetsOf(length: number): FrameLength {
  // A packet has a payload, an adaptation field or both.
  return (data, offset) => (data[offset] === 0x47 && data.readUInt8(offset + 3) & 0x30 ? length : 0);
}

function mp3Length(data: Buffer, offset: number): number {
  if ((data.readUInt16BE(offset) & 0xffe6) !== 0xffe2) return 0;
  const divisor = [4, 0, 2, 1][(data.readUInt8(offset + 1) >> 3) & 3];
  const details = data.readUInt8(offset + 2);
  const kbits = (divisor === 1 ? MPEG1_KBITS : MPEG2_KBITS)[details >> 4];
  const rate = MPEG1_RATES[(details >> 2) & 3];
  if (!divisor || !kbits || !rate) return 0;
  return Math.floor(((divisor === 1 ? 144_000 : 72_000) * kbits * divisor) / rate) + ((details >> 1) & 1);
}

function adtsLength(data: Buffer, offset: number): number {
  return (data.readUInt16BE(offset) & 0xfff6) === 0xfff0 ? (data.readUIntBE(offset + 3, 3) >> 5) & 0x1fff : 0;
}
