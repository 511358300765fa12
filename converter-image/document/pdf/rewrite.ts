/** PDF to PDF. qpdf alone chooses pages, removes metadata, linearizes and encrypts. The rest edits the file. */
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isStamped } from '../../../core/catalog/finishing.ts';
import { spansOf } from '../../../core/catalog/page-range.ts';
import type { Task } from '../../engine.ts';
import { Editor } from '../../pdf/editor.ts';
import { finishingOf, type QpdfJob } from '../../qpdf.ts';
import { findObjects } from './objects.ts';
import { type Pdf, refuseTooManyPages } from './open.ts';
import { qpdf } from './qpdf.ts';

export function needsRewrite({ params }: Task): boolean {
  return isStamped(params) || ['page_range', 'password', 'linearize'].some((key) => key in params);
}

export async function rewritePdf(task: Task, pdf: Pdf): Promise<void> {
  const { params } = task;
  // A merge and PDF/A say so themselves.
  if (task.source === 'pdf' && !task.inputs && !params.pdfa) await warnOfSignatures(task, pdf);
  const needsEditing = isStamped(params) || params.pdfa || params.compress;
  await (needsEditing ? edit(task, pdf) : copyPages(task, pdf, { outputFile: task.output, ...finishingOf(params) }));
  task.describeOutput({ pages: pdf.pages.length });
}

/** A signature holds for the bytes of its own file, and qpdf writes every file anew. */
async function warnOfSignatures(task: Task, { path }: Pdf): Promise<void> {
  if ((await findObjects(task, path, ['/ByteRange'])).size === 0) return;
  task.warn('content_omitted', 'A digital signature does not outlast a conversion, so it no longer verifies.');
}

/** The editing steps load sharp, which a plain rewrite has no need of. */
async function edit(task: Task, pdf: Pdf): Promise<void> {
  refuseTooManyPages(task, pdf);
  const outputFile = join(task.directory, 'chosen.pdf');
  await copyPages(task, pdf, { outputFile, decrypt: '' });
  const editor = await Editor.open(task, outputFile);
  if (task.params.compress) return (await import('./compress.ts')).compress(task, editor);
  if (task.params.pdfa && !pdf.printedAsPdfa) await (await import('./pdfa/index.ts')).redraw(task, editor);
  await (await import('../../pdf/index.ts')).finishPdf(task, editor);
}

/** Runs a qpdf job on the chosen pages, less the metadata that has to go. */
export async function copyPages(task: Task, pdf: Pdf, job: QpdfJob): Promise<void> {
  const strip = task.source === 'pdf' && !task.preserveMetadata;
  const range = spansOf(pdf.pages).map(({ first, last }) => `${first}-${last}`);
  await qpdf(task, {
    inputFile: pdf.path,
    ...(strip && { updateFromJson: await writeMetadataRemoval(task, pdf) }),
    ...(task.params.page_range && { pages: [{ file: '.', range: range.join() }] }),
    ...job,
  });
}

/**
 * Writes a qpdf update that empties the information dictionary and every XMP packet: pages and images have
 * their own. The dump has one key a line, so it is never held whole.
 */
async function writeMetadataRemoval(task: Task, pdf: Pdf): Promise<string> {
  const objects: Record<string, { value: unknown }> = {};
  const trailer: string[] = [];
  const onLine = (line: string): void => {
    const reference = /^ +"\/(?:Metadata|PieceInfo)": "(\d+ \d+ R)"/.exec(line)?.[1];
    if (reference) objects[`obj:${reference}`] = { value: null };
    if (trailer.length > 0 || line.startsWith('      "trailer": {')) trailer.push(line);
  };
  await qpdf(task, { inputFile: pdf.path, json: '2', jsonKey: ['qpdf'], decodeLevel: 'none' }, { onLine });
  const [
    {
      trailer: { value },
    },
  ] = (JSON.parse(`{"last":[{${trailer.join('')}`) as TrailerDump).last;
  objects.trailer = { value: { ...value, '/Info': undefined } };
  const path = join(task.directory, 'no-metadata.json');
  await writeFile(path, JSON.stringify({ qpdf: [{ jsonversion: 2 }, objects] }));
  return path;
}

/** The trailer ends the dump, so its lines close the brackets that the dump opened. */
interface TrailerDump {
  last: [{ trailer: { value: object } }];
}
