import { createReadStream, type ReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { posix } from 'node:path';
import type { FormatName } from '../../core/catalog/formats.ts';
import { headOf } from '../bytes.ts';
import type { Task } from '../engine.ts';
import { ByteReader, isZeros, readOutputOf } from './byte-reader.ts';
import type { Entry, Progress } from './entry.ts';
import { Damaged } from './failures.ts';
import { SEVEN_ZIP } from './seven-zip.ts';
import { openStore } from './store.ts';
import { BLOCK, isTarHeader, readText } from './tar-header.ts';
import { parseTar } from './tar-parser.ts';

const COMPRESSORS: Partial<Record<FormatName, string>> = {
  'tar.gz': 'gzip',
  'tar.bz2': 'bzip2',
  'tar.xz': 'xz',
  'tar.zst': 'zstd',
};

/** A tar with nothing in it is one record of zeros. */
const EMPTY_TAR_BYTES = 20 * BLOCK;

/** 7-Zip decompresses, as libarchive does not check gzip's checksum. */
export async function readTar(task: Task, progress: Progress): Promise<Entry[]> {
  const compressor = COMPRESSORS[task.source];
  return withInput(task, progress, async (stdin) => {
    if (!compressor) return parseTar(task, new ByteReader(stdin), openStore(task));
    const { exitCode, stderr, result } = await readOutputOf(
      task,
      [SEVEN_ZIP, 'x', '-si', '-so', `-t${compressor}`, `-mmt${Math.min(task.threads, 2)}`],
      { stdin },
      (reader) => readDecompressed(task, reader),
    );
    if (!result || (exitCode !== 0 && !hasOnlyTrailingData(stderr))) throw new Damaged();
    return result;
  });
}

/** Lends the input as a stream, and reports how much of it has been taken. */
export async function withInput<Result>(
  task: Task,
  progress: Progress,
  use: (input: ReadStream) => Promise<Result>,
): Promise<Result> {
  const { size } = await stat(task.input);
  const input = createReadStream(task.input, { highWaterMark: 1 << 18 });
  // Unlike a listener for `data`, this does not start the flow.
  input.pause().on('data', () => progress(input.bytesRead / size));
  try {
    return await use(input);
  } finally {
    input.destroy();
  }
}

/** Tapes and some servers pad a compressed file, and every unpacker lets that pass. */
function hasOnlyTrailingData(stderr: string): boolean {
  const complaints = stderr.split('\n').filter((line) => line.trim());
  return complaints.length > 0 && complaints.every((line) => line.includes('some data after the end'));
}

async function readDecompressed(task: Task, reader: ByteReader): Promise<Entry[]> {
  const start = await reader.peek(EMPTY_TAR_BYTES + 1);
  if (start.length <= EMPTY_TAR_BYTES && start.length % BLOCK === 0 && isZeros(start)) return [];
  const store = openStore(task);
  if (isTarHeader(start.subarray(0, BLOCK))) return parseTar(task, reader, store);
  return [{ kind: 'file', content: await store.keep(reader.pieces()), name: 'data', ...readGzipLabel(task) }];
}

/** Of the compressors, only gzip remembers its file's name and time. */
function readGzipLabel({ source, input }: Task): Partial<Pick<Entry, 'name' | 'modified'>> {
  if (source !== 'tar.gz') return {};
  const buffer = headOf(input, 70_000);
  const [flags, seconds] = [buffer.readUInt8(3), buffer.readUInt32LE(4)];
  const start = flags & 4 ? 12 + buffer.readUInt16LE(10) : 10;
  const name = flags & 8 ? posix.basename(readText(buffer, start, 1024)) : '';
  return { ...(name && { name }), ...(seconds && { modified: new Date(seconds * 1000) }) };
}
