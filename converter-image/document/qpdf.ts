import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Task } from '../engine.ts';
import { run, type RunOptions } from '../run.ts';
import { damaged, locked } from './failures.ts';

const DONE_WITH_WARNINGS = 3;

/** Runs a qpdf job from a private file, as it may hold passwords. */
export async function qpdf(task: Task, job: Record<string, unknown>, options?: RunOptions): Promise<void> {
  const jobFile = join(task.directory, 'qpdf-job.json');
  await writeFile(jobFile, JSON.stringify(job), { mode: 0o600 });
  try {
    const { exitCode, stderr } = await run(task, 'qpdf', [`--job-json-file=${jobFile}`], options);
    if (exitCode === 0 || exitCode === DONE_WITH_WARNINGS) return;
    throw stderr.includes('invalid password') ? locked(task) : damaged(task);
  } finally {
    await rm(jobFile);
  }
}
