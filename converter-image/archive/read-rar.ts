import { Readable } from 'node:stream';
import { crc32 } from 'node:zlib';
import { ConversionFailure, type Task } from '../engine.ts';
import type { RunOptions } from '../run.ts';
import { readOutputOf } from './byte-reader.ts';
import type { Entry, Progress } from './entry.ts';
import { Damaged } from './failures.ts';
import { inspectRar, type RarFile } from './rar-headers.ts';
import { withInput } from './read-tar.ts';
import { discardStore, openStore, piecesOf } from './store.ts';
import { asStoredRar } from './stored-rar.ts';
import { parseTar } from './tar-parser.ts';

const BASE_TIMEOUT_MS = 60_000;
/** Well below the speed of rar's slowest method. */
const MIN_BYTES_PER_MS = 250;

export async function readRar(task: Task, progress: Progress): Promise<Entry[]> {
  const files = inspectRar(task);
  if (files.length === 0) return [];
  const total = files.reduce((sum, { size }) => sum + size, 0);
  const timeoutMs = Math.min(BASE_TIMEOUT_MS + total / MIN_BYTES_PER_MS, 2 ** 31 - 1);
  const read = (stdin: Readable): Promise<Entry[]> => readEntries(task, files, { stdin, timeoutMs });
  // libarchive cannot decompress solid RAR 4. Version 3.6 also gets some other RAR 4 wrong, as their checksums show.
  if (!files.some(({ v4 }) => v4?.solid)) {
    try {
      return await withInput(task, progress, read);
    } catch (error) {
      if (!files[0]?.v4 || !(error instanceof ConversionFailure) || error.code !== 'invalid_input') throw error;
      await discardStore(task);
    }
  }
  progress(0);
  const { exitCode, result } = await readOutputOf(
    task,
    ['unar', '-quiet', '-no-recursion', '-output-directory', '-', task.input],
    { timeoutMs },
    async (contents) => {
      const stored = asStoredRar(task, files, contents, (bytes) => progress(bytes / (total + 1)));
      const entries = await read(Readable.from(stored));
      // More than the headers promised.
      if ((await contents.peek(1)).length > 0) throw unreadable();
      return entries;
    },
  );
  if (exitCode !== 0 || !result) throw unreadable();
  return result;
}

/** libarchive rewrites the rar as a tar. It gets a pipe, as in a file it would prefer a zip that is stored at the end. */
async function readEntries(task: Task, files: RarFile[], options: RunOptions): Promise<Entry[]> {
  const { exitCode, stderr, result } = await readOutputOf(
    task,
    ['bsdtar', '-c', '-f', '-', '--format', 'gnutar', '@-'],
    options,
    (reader) => parseTar(task, reader, openStore(task)),
  );
  // bsdtar pads a file that it could not read, and may still exit 0.
  if (exitCode !== 0 || stderr || result?.length !== files.length) throw unreadable();
  for (const [index, entry] of result.entries()) await checkCrc(entry, files[index]?.crc);
  const byName = new Map(result.map((entry) => [entry.name, entry]));
  return result.map((entry, index) => {
    const copyOf = files[index]?.copyOf;
    if (copyOf === undefined) return entry;
    const original = byName.get(copyOf);
    if (original?.kind !== 'file') throw new Damaged();
    return { ...entry, kind: 'file', content: { ...original.content } };
  });
}

/** libarchive lets a stored file's wrong checksum pass. */
async function checkCrc(entry: Entry, stated: number | undefined): Promise<void> {
  if (entry.kind !== 'file' || stated === undefined) return;
  let crc = 0;
  for await (const piece of piecesOf(entry.content)) crc = crc32(piece, crc);
  if (crc !== stated) throw unreadable();
}

function unreadable(): ConversionFailure {
  const message =
    'The rar is damaged, or compressed in a way that cannot be read. If it opens elsewhere, pack it as 7z or zip.';
  return new ConversionFailure('invalid_input', message);
}
