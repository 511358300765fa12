import { rename } from 'node:fs/promises';
import type { FormatName } from '../../core/catalog/formats.ts';
import type { StartEngine, Task } from '../engine.ts';
import { confirmOutput } from './confirm.ts';
import { Office } from './office.ts';
import { needsRewrite, rewritePdf } from './pdf/rewrite.ts';
import { extractText } from './pdf/text.ts';
import { choosePages, countOfficePages, openPdf, type Pdf } from './pdf/open.ts';
import { withRealPages } from './pdf/placeholders.ts';
import { prime } from './prime.ts';

/** Other sources have no pages until they are printed. */
const PAGED: FormatName[] = ['docx', 'doc', 'odt', 'rtf', 'pptx', 'ppt', 'odp'];

export const startEngine: StartEngine = async ({ home, warm }) => {
  const office = new Office(home);
  if (warm) await Promise.all([prime(office, home), import('./routes/index.ts'), import('./pdf/page-images.ts')]);
  return {
    async convert(task: Task): Promise<void> {
      await (task.source === 'pdf' ? fromPdf(task) : fromDocument(office, task));
      confirmOutput(task);
    },
    close: () => office.stop(),
  };
};

async function fromDocument(office: Office, task: Task): Promise<void> {
  const { convertDocument } = await import('./routes/index.ts');
  const path = await convertDocument(office, task, task.target === 'zip' ? 'pdf' : task.target);
  if (task.target !== 'zip' && task.target !== 'pdf') return rename(path, task.output);
  const pdf = task.target === 'zip' || needsRewrite(task) ? await openPdf(task, path) : undefined;
  const pages = pdf?.pageCount ?? (await countOfficePages(task, path));
  if (PAGED.includes(task.source)) task.describeInput({ pages });
  if (pdf) return writePages(task, choosePages(task, pdf));
  task.describeOutput({ pages });
  return rename(path, task.output);
}

async function fromPdf(task: Task): Promise<void> {
  const opened = await openPdf(task, task.input);
  // A PDF keeps its attachments and forms, so it opens as the input did.
  const pdf = choosePages(task, task.target === 'pdf' ? opened : await withRealPages(task, opened));
  task.describeInput({ pages: pdf.pageCount });
  task.progress(0);
  return writePages(task, pdf);
}

async function writePages(task: Task, pdf: Pdf): Promise<void> {
  if (task.target === 'pdf') return rewritePdf(task, pdf);
  if (task.target === 'txt') return extractText(task, pdf);
  const { drawPage, zipPages } = await import('./pdf/page-images.ts');
  return task.target === 'zip' ? zipPages(task, pdf) : drawPage(task, pdf);
}
