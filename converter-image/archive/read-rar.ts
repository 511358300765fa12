import { crc32 } from 'node:zlib';
import { ConversionFailure, type Task } from '../engine.ts';
import { readOutputOf } from './byte-reader.ts';
import type { Entry, Progress } from './entry.ts';
import { Damaged } from './failures.ts';
import { inspectRar } from './rar-headers.ts';
import { withInput } from './read-tar.ts';
import { openStore, piecesOf } from './store.ts';
import { parseTar } from './tar-parser.ts';

const BASE_TIMEOUT_MS = 60_000;
/** Well below the speed of rar's slowest method. */
const MIN_BYTES_PER_MS = 250;

/** libarchive rewrites the rar as a tar. It gets a pipe, as in a file it would prefer a zip that is stored at the end. */
export async function readRar(task: Task, progress: Progress): Promise<Entry[]> {
  const files = await inspectRar(task);
  if (files.length === 0) return [];
  const total = files.reduce((sum, { size }) => sum + size, 0);
  const timeoutMs = Math.min(BASE_TIMEOUT_MS + total / MIN_BYTES_PER_MS, 2 ** 31 - 1);
  const { exitCode, stderr, result } = await withInput(task, progress, (stdin) =>
    readOutputOf(task, ['bsdtar', '-c', '-f', '-', '--format', 'gnutar', '@-'], { stdin, timeoutMs }, (reader) =>
      parseTar(task, reader, openStore(task)),
    ),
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

/** libarchive 3.6 also gets some sound RAR 4 files wrong, which their checksums then show. */
function unreadable(): ConversionFailure {
  const message =
    'The rar is damaged, or compressed in a way that cannot be read. If it opens elsewhere, pack it as 7z or zip.';
  return new ConversionFailure('invalid_input', message);
}
