import { rename } from 'node:fs/promises';
import type { StartEngine, Task } from '../engine.ts';
import { confirmOutput } from './confirm.ts';
import { Office } from './office.ts';
import { needsRewrite, rewritePdf } from './pdf/rewrite.ts';
import { extractText } from './pdf/text.ts';
import { openPdf } from './pdf/open.ts';
import { prime } from './prime.ts';

export const startEngine: StartEngine = async ({ home, warm }) => {
  const office = new Office(home);
  if (warm) await Promise.all([prime(office, home), import('./routes/index.ts'), import('./pdf/page-images.ts')]);
  return {
    async convert(task: Task): Promise<void> {
      await (task.source === 'pdf' ? fromPdf(task, task.input) : fromDocument(office, task));
      await confirmOutput(task);
    },
    close: () => office.stop(),
  };
};

async function fromDocument(office: Office, task: Task): Promise<void> {
  const { convertDocument } = await import('./routes/index.ts');
  const path = await convertDocument(office, task, task.target === 'zip' ? 'pdf' : task.target);
  return task.target === 'zip' || needsRewrite(task) ? fromPdf(task, path) : rename(path, task.output);
}

async function fromPdf(task: Task, path: string): Promise<void> {
  const pdf = await openPdf(task, path);
  if (task.source === 'pdf') task.progress(0);
  if (task.target === 'pdf') return rewritePdf(task, pdf);
  if (task.target === 'txt') return extractText(task, pdf);
  const { drawPage, zipPages } = await import('./pdf/page-images.ts');
  return task.target === 'zip' ? zipPages(task, pdf) : drawPage(task, pdf);
}
