/** Reads a zip or a 7z: 7-Zip pours out all contents in the order of its listing, and checks each one's checksum. */
import type { Task } from '../engine.ts';
import { type ByteReader, readOutputOf } from './byte-reader.ts';
import type { Body, Entry, Progress } from './entry.ts';
import { Damaged, MAX_NAME_BYTES } from './failures.ts';
import { answer, explain, list, type Listed, passwordRequired } from './listing.ts';
import { SEVEN_ZIP } from './seven-zip.ts';
import { openStore, type Store } from './store.ts';

export async function readPacked(task: Task, progress: Progress): Promise<Entry[]> {
  const password = task.params.input_password?.toString();
  const listed = await list(task, { path: task.input, format: task.source, password });
  const encrypted = listed.some((entry) => entry.encrypted);
  if (encrypted && password === undefined) throw passwordRequired(password);
  progress(0);
  const { result, ...finished } = await readOutputOf(
    task,
    [SEVEN_ZIP, 'x', '-so', `-t${task.source}`, `-mmt${Math.min(task.threads, 2)}`, task.input],
    { stdin: answer(password) },
    (reader) => cut(reader, listed, openStore(task), progress),
  );
  if (!result || finished.exitCode !== 0) throw explain(finished, password, encrypted);
  return result;
}

async function cut(reader: ByteReader, listed: Listed[], store: Store, progress: Progress): Promise<Entry[]> {
  const total = listed.reduce((sum, { size }) => sum + size, 1);
  async function* pieces(size: number): AsyncGenerator<Buffer> {
    for await (const piece of reader.pieces(size)) {
      progress(reader.position / total);
      yield piece;
    }
  }
  async function readBody({ kind, size }: Listed): Promise<Body> {
    if (kind === 'folder') return { kind };
    if (kind === 'symlink' && size <= MAX_NAME_BYTES)
      return { kind, target: (await reader.read(size)).toString('latin1') };
    return { kind: 'file', content: await store.keep(pieces(size), size) };
  }
  const entries: Entry[] = [];
  for (const item of listed)
    entries.push({ ...(await readBody(item)), name: item.name, mode: item.mode, modified: item.modified });
  // More than the listing promised: its sizes lie.
  if ((await reader.peek(1)).length > 0) throw new Damaged();
  return entries;
}
