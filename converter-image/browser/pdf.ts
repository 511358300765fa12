/** Takes Chromium's PDF to the task's output. */
import { rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { convertPdf } from '../document/pdf/index.ts';
import { openPdf } from '../document/pdf/open.ts';
import { needsRewrite } from '../document/pdf/rewrite.ts';
import type { Task } from '../engine.ts';
import { runQpdf } from '../qpdf.ts';
import type { Survey } from './in-page.js';

export async function writePrinted(task: Task, pdf: Buffer, properties: Survey['properties']): Promise<void> {
  const at = (name: string): string => join(task.directory, name);
  const job = { inputFile: at('printed.pdf'), updateFromJson: at('properties.json'), outputFile: at('described.pdf') };
  await writeFile(job.inputFile, pdf);
  await writeFile(job.updateFromJson, propertiesUpdate(pdf, task.preserveMetadata ? properties : {}));
  const [outcome, { pageCount }] = await Promise.all([runQpdf(task, job), openPdf(task, job.inputFile)]);
  if (outcome !== 'done') throw new Error("qpdf cannot read Chromium's PDF.");
  if (task.target !== 'pdf' || task.params.pdfa || needsRewrite(task)) return convertPdf(task, job.outputFile);
  task.describeOutput({ pages: pageCount });
  return rename(job.outputFile, task.output);
}

/** Chromium writes its own version there, the page's title or else its address, and nothing else of the page. */
function propertiesUpdate(pdf: Buffer, properties: Survey['properties']): string {
  const reference = /\/Info (\d+ \d+ R)/.exec(pdf.subarray(-1000).toString('latin1'))?.[1];
  const entries = Object.entries(properties).flatMap(([name, text]) =>
    text ? [[`/${name}`, `u:${text.toWellFormed()}`]] : [],
  );
  const objects = reference ? { [`obj:${reference}`]: { value: Object.fromEntries(entries) } } : {};
  return JSON.stringify({ qpdf: [{ jsonversion: 2 }, objects] });
}
