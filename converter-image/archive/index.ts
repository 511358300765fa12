/** Archives: read every entry into a store, give each a safe name, and pack them again. */
import { ConversionFailure, type StartEngine, type Task } from '../engine.ts';
import type { Entry, Progress } from './entry.ts';
import { placeEntries } from './names.ts';
import { readFiles } from './read-files.ts';
import { readPacked } from './read-packed.ts';
import { readRar } from './read-rar.ts';
import { readTar } from './read-tar.ts';
import { writePacked } from './write-packed.ts';
import { writeTar } from './write-tar.ts';

export const startEngine: StartEngine = () => Promise.resolve({ convert });

async function convert(task: Task): Promise<void> {
  const report = steady(task);
  const readingShare = task.target === 'tar' ? 0.7 : 0.25;
  const found = await read(task, (done) => report(done * readingShare));
  task.describeInput({ entries: found.length });
  const entries = placeEntries(found, task);
  if (entries.length === 0) throw new ConversionFailure('invalid_input', 'The archive is empty.');
  const write = task.target.startsWith('tar') ? writeTar : writePacked;
  await write(task, entries, (done) => report(readingShare + done * (1 - readingShare)));
}

function read(task: Task, progress: Progress): Promise<Entry[]> {
  if (task.inputs) return Promise.resolve(readFiles(task, task.inputs));
  if (task.source === 'rar') return readRar(task, progress);
  return task.source.startsWith('tar') ? readTar(task, progress) : readPacked(task, progress);
}

/** Starts at 0, and then reports each new whole percent. */
function steady(task: Task): Progress {
  let last: number | undefined;
  return (fraction) => {
    if (last === undefined) task.progress((last = 0));
    const rounded = Math.min(Math.floor(fraction * 100) / 100, 1);
    if (rounded > last) task.progress((last = rounded));
  };
}
