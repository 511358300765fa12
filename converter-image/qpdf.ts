/** qpdf, which finishes the PDFs of both the image and the document worker. */
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Params } from '../core/catalog/types.ts';
import { type Context, run, type RunOptions } from './run.ts';

const DONE_WITH_WARNINGS = 3;

export type QpdfJob = Record<string, unknown>;

/** Runs a job from a private file, as it may hold passwords. */
export async function runQpdf(
  context: Context,
  job: QpdfJob,
  options?: RunOptions,
): Promise<'done' | 'locked' | 'failed'> {
  const jobFile = join(context.directory, 'qpdf-job.json');
  await writeFile(jobFile, JSON.stringify(job), { mode: 0o600 });
  try {
    const { exitCode, stderr } = await run(context, 'qpdf', [`--job-json-file=${jobFile}`], options);
    if (exitCode === 0 || exitCode === DONE_WITH_WARNINGS) return 'done';
    return stderr.includes('invalid password') ? 'locked' : 'failed';
  } finally {
    await rm(jobFile);
  }
}

/** The part of a job that carries out `linearize` and `password`. */
export function finishingOf({ linearize, password }: Params): QpdfJob {
  return {
    ...(linearize && { linearize: '' }),
    ...(password ? { encrypt: { userPassword: password, ownerPassword: password, '256bit': {} } } : { decrypt: '' }),
  };
}
