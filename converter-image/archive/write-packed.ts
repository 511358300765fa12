/** Writes a zip or a 7z. */
import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { Interruption, type Task } from '../engine.ts';
import { listed } from '../findings.ts';
import { run } from '../run.ts';
import { type Entry, type Progress, totalSize } from './entry.ts';
import { checkOutputSize, checkUnpackedSize } from './failures.ts';
import { answer, list } from './listing.ts';
import { SEVEN_ZIP } from './seven-zip.ts';
import { withTree } from './tree.ts';
import { copyZipComment } from './zip-comment.ts';

export async function writePacked(task: Task, entries: Entry[], progress: Progress): Promise<void> {
  // Hard links become copies here, so they count again.
  checkUnpackedSize(totalSize(entries), task.limits);
  const password = task.params.password?.toString();
  const cwd = join(task.directory, 'tree');
  const checkSize = (): void =>
    checkOutputSize(statSync(task.output, { throwIfNoEntry: false })?.size ?? 0, task.limits);
  async function consume(stdout: Readable): Promise<void> {
    for await (const text of stdout.setEncoding('latin1') as AsyncIterable<string>) {
      checkSize();
      const percent = [...text.matchAll(/(?:^|[\b\n]) *(\d{1,3})%/g)].at(-1)?.[1];
      if (percent) progress(Number(percent) / 100);
    }
  }
  await withTree(cwd, entries, task.signal, async (count) => {
    const args = ['a', `-t${task.target}`, '-snl', '-ssc', '-sse', '-bsp1', ...methodOf(task), task.output, '.'];
    const { exitCode } = await run(task, SEVEN_ZIP, args, { cwd, stdin: answer(password), consume });
    if (exitCode !== 0) throw new Interruption(`7-Zip ended with ${exitCode} while packing`);
    await confirm(task, count, password);
    task.describeOutput({ entries: count });
  });
  warnOfSpecialFiles(task, entries);
  if (task.preserveMetadata && task.source === 'zip' && task.target === 'zip') await copyZipComment(task);
  checkSize();
}

function warnOfSpecialFiles(task: Task, entries: Entry[]): void {
  const names = entries.filter(({ kind }) => kind === 'special').map(({ name }) => name);
  if (names.length === 0) return;
  const reason = `Devices and pipes are empty files in a ${task.target}, and only a tar keeps them`;
  task.warn('content_omitted', `${reason}: ${listed(names)}.`);
}

/** A bare `-p` makes 7-Zip ask for the password. */
function methodOf({ target, params, threads }: Task): string[] {
  const level = Number(params.level);
  const encrypted = params.password !== undefined;
  if (target === 'zip')
    return [`-mx${level}`, `-mmt${threads}`, '-mcu=on', ...(encrypted ? ['-p', '-mem=AES256'] : [])];
  // Left alone, the dictionary takes up to 2.7 GB for each two threads, and new filters shut out older unpackers.
  const memory = level > 5 ? ['-md=32m', '-mfb=128', `-mmt${Math.min(threads, 2)}`] : [`-mmt${Math.min(threads, 4)}`];
  return [
    `-mx${level}`,
    ...memory,
    ...(level === 5 ? ['-md=8m'] : []),
    '-myv=1600',
    ...(encrypted ? ['-p', '-mhe=on'] : []),
  ];
}

async function confirm(task: Task, count: number, password: string | undefined): Promise<void> {
  const limits = { ...task.limits, archiveEntries: Infinity, unpackedBytes: Infinity };
  const packed = await list({ ...task, limits }, { path: task.output, format: task.target, password });
  if (packed.length !== count) throw new Error(`7-Zip packed ${packed.length} of ${count} entries`);
  if (password !== undefined && packed.some(({ size, encrypted }) => size > 0 && !encrypted)) {
    throw new Error('7-Zip left a file unencrypted');
  }
}
