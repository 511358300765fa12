/** PDF to PDF: pages, metadata, linearization and encryption, with the content left as it is. */
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { spansOf } from '../../../core/catalog/page-range.ts';
import type { Task } from '../../engine.ts';
import { finishingOf } from '../../qpdf.ts';
import type { Pdf } from './open.ts';
import { qpdf } from './qpdf.ts';

export function needsRewrite({ source, params }: Task): boolean {
  return source === 'pdf' || ['page_range', 'password', 'linearize'].some((key) => key in params);
}

export async function rewritePdf(task: Task, pdf: Pdf): Promise<void> {
  const { page_range, pdfa } = task.params;
  const strip = task.source === 'pdf' && !task.preserveMetadata;
  const range = spansOf(pdf.pages).map(({ first, last }) => `${first}-${last}`);
  await qpdf(task, {
    inputFile: pdf.path,
    outputFile: task.output,
    ...(strip && { updateFromJson: await writeMetadataRemoval(task, pdf) }),
    ...(page_range && { pages: [{ file: '.', range: range.join() }] }),
    ...(pdfa && { newlineBeforeEndstream: '' }),
    ...finishingOf(task.params),
  });
  task.describeOutput({ pages: pdf.pages.length });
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
