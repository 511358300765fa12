/** Opens a PDF, and finds the pages that a task asks for. */
import { join } from 'node:path';
import { parsePageRange, selectPages } from '../../../core/catalog/page-range.ts';
import { tailOf } from '../../bytes.ts';
import { ConversionFailure, type Task } from '../../engine.ts';
import { run } from '../../run.ts';
import { damaged, locked } from '../failures.ts';
import { qpdf } from './qpdf.ts';

export interface Pdf {
  /** Opens without a password. */
  path: string;
  pageCount: number;
  /** Holds a form in Adobe's XML format, beside its pages or in their place. */
  hasXfa: boolean;
  /** Those of `page_range`, or all. */
  pages: number[];
  /** LibreOffice wrote it as PDF/A, so it need not be drawn again. A file's own claim counts for nothing. */
  printedAsPdfa?: boolean;
  /** The pages whose pictures OCR has read. */
  recognised?: number[];
}

export type WholePdf = Omit<Pdf, 'pages'>;

export async function openPdf(task: Task, path: string): Promise<WholePdf> {
  if (isCutShort(path)) throw damaged(task);
  const { stdout, stderr } = await run(task, 'pdfinfo', [path]);
  if (stderr.includes('Incorrect password')) return openPdf(task, await decrypt(task, path));
  // The title comes earlier, and may hold a line that looks the same.
  const pageCount = Number([...stdout.matchAll(/^Pages: +(\d+)$/gm)].at(-1)?.[1] ?? 0);
  if (pageCount === 0) throw damaged(task);
  return { path, pageCount, hasXfa: /^Form: +XFA$/m.test(stdout) };
}

/** LibreOffice ends a PDF with one uncompressed list of pages, which spares most conversions a program's start. */
export async function countOfficePages(task: Task, path: string): Promise<number> {
  const tail = tailOf(path, 256e3).toString('latin1');
  const count = [...tail.matchAll(/\/Type\/Pages\b[^<>]*\/Count (\d+)/g)].at(-1)?.[1];
  return count ? Number(count) : (await openPdf(task, path)).pageCount;
}

/** Poppler and qpdf would rebuild what is left, and say nothing of the pages that are gone. */
export function isCutShort(path: string): boolean {
  const tail = tailOf(path, 1e6).toString('latin1');
  const lastTrailer = Math.max(...['trailer', 'startxref', '%%EOF'].map((word) => tail.lastIndexOf(word)));
  return lastTrailer < 0 || /\d \d{1,5} obj\b/.test(tail.slice(lastTrailer));
}

/** Poppler takes a password only as an argument, so it gets a decrypted copy. */
async function decrypt(task: Task, inputFile: string): Promise<string> {
  const password = task.params.input_password;
  const outputFile = join(task.directory, 'decrypted.pdf');
  if (password === undefined || inputFile === outputFile) throw locked(task);
  await qpdf(task, { inputFile, password, decrypt: '', outputFile });
  return outputFile;
}

export function choosePages({ params }: Task, pdf: WholePdf): Pdf {
  const { pageCount } = pdf;
  const pages = selectPages(parsePageRange(String(params.page_range ?? '1-')) ?? [], pageCount);
  if (pages) return { ...pdf, pages };
  throw new ConversionFailure(
    'invalid_option',
    `page_range names no page of the document: the last page is ${pageCount}.`,
  );
}

/** For the routes that draw each page, or hold them all in memory. */
export function refuseTooManyPages({ limits }: Task, { pages }: Pdf): void {
  if (pages.length <= limits.pages) return;
  const message = `${pages.length} pages are more than the ${limits.pages} that can be converted at once.`;
  throw new ConversionFailure('limit_exceeded', `${message} Choose fewer with page_range.`);
}
