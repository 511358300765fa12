import type { Task } from '../../engine.ts';
import { type QpdfJob, runQpdf } from '../../qpdf.ts';
import type { RunOptions } from '../../run.ts';
import { damaged, locked } from '../failures.ts';

/** Runs a qpdf job on a user's PDF, which takes the blame if it fails. */
export async function qpdf(task: Task, job: QpdfJob, options?: RunOptions): Promise<void> {
  const outcome = await runQpdf(task, job, options);
  if (outcome !== 'done') throw outcome === 'locked' ? locked(task) : damaged(task);
}
