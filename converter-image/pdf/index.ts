/** The last steps of a PDF, which the image and the document worker share. */
import { isStamped } from '../../core/catalog/finishing.ts';
import type { Task } from '../engine.ts';
import { finishingOf, type QpdfJob } from '../qpdf.ts';
import type { Editor } from './editor.ts';
import { markAsPdfa, withdrawClaim } from './pdfa.ts';
import { stamp } from './stamps.ts';

/** Stamps, marks, linearizes and encrypts, into `task.output`. Under `pdfa`, the caller vouches for the pages. */
export async function finishPdf(task: Task, editor: Editor, job: QpdfJob = {}): Promise<void> {
  const { params } = task;
  if (isStamped(params)) await stamp(task, editor);
  await (params.pdfa ? markAsPdfa(editor) : withdrawClaim(task, editor));
  // Transparency came with version 1.4, and PDF/A-2 knows none after 1.7.
  const form = params.pdfa ? { forceVersion: '1.7', newlineBeforeEndstream: '' } : { minVersion: '1.4' };
  // qpdf 12.2 marks an empty content stream as compressed, and Poppler then draws nothing after it, such as a stamp.
  const contents = isStamped(params) && { coalesceContents: '' };
  await editor.save(task.output, { ...form, ...contents, ...finishingOf(params), ...job });
}
