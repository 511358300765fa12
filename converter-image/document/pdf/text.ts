import { createWriteStream } from 'node:fs';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { spansOf } from '../../../core/catalog/page-range.ts';
import type { Task } from '../../engine.ts';
import { run } from '../../run.ts';
import { damaged } from '../failures.ts';
import type { Pdf } from './open.ts';

export async function extractText(task: Task, pdf: Pdf): Promise<void> {
  const consume = (text: Readable): Promise<void> => pipeline(text, createWriteStream(task.output, { flags: 'a' }));
  for (const { first, last } of spansOf(pdf.pages)) {
    const args = ['-layout', '-enc', 'UTF-8', '-f', `${first}`, '-l', `${last}`, pdf.path, '-'];
    const { exitCode } = await run(task, 'pdftotext', args, { consume });
    if (exitCode !== 0) throw damaged(task);
  }
}
