/** A sparse member stores only its data, with a map of where that goes. GNU tar has written the map in four ways. */
import { type ByteReader, ZEROS } from './byte-reader.ts';
import { Damaged } from './failures.ts';
import { BLOCK, type PaxRecord, readNumber } from './tar-header.ts';

const MAX_MAP_NUMBERS = 2e6;

export interface SparseMap {
  size: number;
  /** An offset, a length, an offset, a length, and so on. */
  spans: number[];
}

/** The old GNU format: four spans in the header, and 21 in each block that follows it. */
export async function readHeaderMap(header: Buffer, reader: ByteReader): Promise<SparseMap> {
  const spans: number[] = [];
  for (let [block, start, end] = [header, 386, 482]; ; [block, start, end] = [await reader.read(BLOCK), 0, 504]) {
    for (let at = start; at < end && block[at] !== 0; at += 24) {
      spans.push(readNumber(block, at, 12), readNumber(block, at + 12, 12));
    }
    if (!block[end]) return { size: readNumber(header, 483, 12), spans };
    if (spans.length > MAX_MAP_NUMBERS || block[start] === 0) throw new Damaged();
  }
}

/** The pax formats: the map is in the records, or from version 1.0 at the start of the data. */
export async function readPaxMap(records: PaxRecord[], reader: ByteReader): Promise<SparseMap | undefined> {
  const values = (pattern: RegExp): string[] => records.filter(([key]) => pattern.test(key)).map(([, value]) => value);
  const [size] = values(/^GNU\.sparse\.(real)?size$/);
  if (size === undefined) return undefined;
  const spans =
    values(/^GNU\.sparse\.major$/)[0] === '1'
      ? await readLines(reader)
      : values(/^GNU\.sparse\.(map|offset|numbytes)$/).flatMap((value) => value.split(','));
  return { size: Number(size), spans: spans.map(Number) };
}

async function readLines(reader: ByteReader): Promise<string[]> {
  const lines: string[] = [];
  for (let rest = ''; lines.length === 0 || lines.length <= 2 * Number(lines[0]);) {
    lines.push(...(rest + (await reader.read(BLOCK)).toString('latin1')).split('\n'));
    rest = lines.pop() ?? '';
    if (lines.length > MAX_MAP_NUMBERS || lines.length === 0 || rest.length > BLOCK) throw new Damaged();
  }
  return lines.slice(1, 1 + 2 * Number(lines[0]));
}

export async function* expand({ size, spans }: SparseMap, reader: ByteReader): AsyncGenerator<Buffer> {
  if (![size, ...spans].every((number) => Number.isSafeInteger(number) && number >= 0)) throw new Damaged();
  let position = 0;
  for (let index = 0; index < spans.length; index += 2) {
    const [offset = 0, length = 0] = spans.slice(index, index + 2);
    if (offset < position || offset + length > size) throw new Damaged();
    yield* hole(offset - position);
    yield* reader.pieces(length);
    position = offset + length;
  }
  yield* hole(size - position);
}

function* hole(length: number): Generator<Buffer> {
  for (let left = length; left > 0; left -= ZEROS.length) yield ZEROS.subarray(0, left);
}
