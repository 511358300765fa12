import { rename } from 'node:fs/promises';
import type { StartEngine, Task } from '../engine.ts';
import { confirmOutput } from './confirm.ts';
import { isOfficeFormat, saveAs } from './office-formats.ts';
import { Office } from './office.ts';
import { needsRewrite, rewritePdf } from './pdf-rewrite.ts';
import { extractText } from './pdf-text.ts';
import { openPdf } from './pdf.ts';

export const startEngine: StartEngine = async ({ home }) => {
  const office = new Office(home);
  return {
    async convert(task: Task): Promise<void> {
      await route(office, task);
      await confirmOutput(task);
    },
    close: () => office.stop(),
  };
};

async function route(office: Office, task: Task): Promise<void> {
  if (!isOfficeFormat(task.source)) return fromPdf(task, task.input);
  task.progress(0);
  const target = task.target === 'zip' ? 'pdf' : task.target;
  const saved = await saveAs(office, task, { path: task.input, format: task.source }, target);
  return task.target === 'zip' || needsRewrite(task) ? fromPdf(task, saved) : rename(saved, task.output);
}

async function fromPdf(task: Task, path: string): Promise<void> {
  const pdf = await openPdf(task, path);
  if (task.source === 'pdf') task.progress(0);
  if (task.target === 'pdf') return rewritePdf(task, pdf);
  if (task.target === 'txt') return extractText(task, pdf);
  const { drawPage, zipPages } = await import('./page-images.ts');
  return task.target === 'zip' ? zipPages(task, pdf) : drawPage(task, pdf);
}
