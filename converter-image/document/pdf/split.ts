/** The preset `split`: a zip with a PDF for each page. */
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Task } from '../../engine.ts';
import { findObjects } from './objects.ts';
import { type Pdf, refuseTooManyPages } from './open.ts';
import { qpdf } from './qpdf.ts';
import { copyPages } from './rewrite.ts';
import { type PageFile, zipPages } from './zip.ts';

export async function split(task: Task, pdf: Pdf): Promise<void> {
  refuseTooManyPages(task, pdf);
  const sorted = { ...pdf, pages: pdf.pages.toSorted((a, b) => a - b) };
  const outputFile = join(task.directory, 'chosen.pdf');
  await copyPages(task, sorted, { outputFile, decrypt: '' });
  await zipPages(task, pdf, 'pdf', singlePages(task, outputFile, sorted.pages));
}

async function* singlePages(task: Task, inputFile: string, pages: number[]): AsyncGenerator<PageFile> {
  // qpdf's quick way starts each file empty, which would drop the metadata and show the layers that are turned off.
  const isQuick = !task.preserveMetadata && (await findObjects(task, inputFile, ['/OCProperties'])).size === 0;
  const job = { inputFile, removeUnreferencedResources: 'yes' };
  if (isQuick) await qpdf(task, { ...job, splitPages: '1', outputFile: 'single-%d.pdf' });
  for (const [index, page] of pages.entries()) {
    const range = String(index + 1);
    const outputFile = join(task.directory, `single-${range.padStart(String(pages.length).length, '0')}.pdf`);
    if (!isQuick) await qpdf(task, { ...job, pages: [{ file: '.', range }], outputFile });
    yield { page, bytes: await readFile(outputFile) };
    await rm(outputFile);
  }
}
