/** From a PDF to a task's output. Any engine that prints or makes a PDF ends here, and none needs LibreOffice for it. */
import type { FormatName } from '../../../core/catalog/formats.ts';
import type { Task } from '../../engine.ts';
import { choosePages, openPdf, type Pdf } from './open.ts';
import { withRealPages } from './placeholders.ts';
import { rewritePdf } from './rewrite.ts';
import { extractText } from './text.ts';

/** Other sources have no pages until they are printed. */
const PAGED: FormatName[] = ['pdf', 'docx', 'doc', 'odt', 'rtf', 'pptx', 'ppt', 'odp'];

/** Writes `task.output` from the PDF at `path`, which is the input or was made of it. */
export async function convertPdf(task: Task, path: string, { printedAsPdfa = false } = {}): Promise<void> {
  const opened = await openPdf(task, path);
  // A PDF keeps its attachments and forms, so it opens as the input did.
  const mayHidePages = task.source === 'pdf' && task.target !== 'pdf';
  const pdf = choosePages(task, mayHidePages ? await withRealPages(task, opened) : opened);
  describePages(task, pdf.pageCount);
  if (path === task.input) task.progress(0);
  return writePages(task, { ...pdf, printedAsPdfa });
}

export function describePages(task: Task, pages: number): void {
  // For a thumbnail, a document is printed no further than the page that is shown.
  const isWhole = task.source === 'pdf' || !task.params.longest_side;
  if (isWhole && PAGED.includes(task.source)) task.describeInput({ pages });
}

/** For an engine that has opened the PDF and chosen its pages itself. */
export async function writePages(task: Task, pdf: Pdf): Promise<void> {
  if (task.target === 'pdf') return rewritePdf(task, pdf);
  if (task.target === 'txt') return extractText(task, pdf);
  if (task.target === 'md') return (await import('./markdown.ts')).writeMarkdown(task, pdf);
  if (task.target === 'docx') return (await import('./docx.ts')).writeDocx(task, pdf);
  if (task.params.split) return (await import('./split.ts')).split(task, pdf);
  const { drawPage, zipImages } = await import('./page-images.ts');
  return task.target === 'zip' ? zipImages(task, pdf) : drawPage(task, pdf);
}
