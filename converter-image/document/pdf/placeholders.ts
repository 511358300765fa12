/** A portfolio and a dynamic form hold their content elsewhere, and have a page that only asks for Acrobat. */
import { join } from 'node:path';
import { ConversionFailure, type Task } from '../../engine.ts';
import { listed } from '../../findings.ts';
import { runQpdf } from '../../qpdf.ts';
import { run } from '../../run.ts';
import { type Dictionary, dictionariesIn, findObjects } from './objects.ts';
import { openPdf, type WholePdf } from './open.ts';
import { qpdf } from './qpdf.ts';

const FLATTEN = 'Open it in Adobe Reader, print it to a new PDF and upload that.';

/** The pages that the owner sees, for a target that holds nothing but pages. */
export async function withRealPages(task: Task, pdf: WholePdf): Promise<WholePdf> {
  const names = await attachmentsOf(task, pdf.path);
  if (names.length === 0 && !pdf.hasXfa) return pdf;
  const objects = await findObjects(task, pdf.path, ['/Collection', '/NeedsRendering']);
  const catalog = dictionariesIn([...objects.values()]).find((dictionary) => '/Pages' in dictionary) ?? {};
  if (pdf.hasXfa) await checkForm(task, pdf, catalog);
  if (catalog['/Collection'] && names.length > 0) return joinPortfolio(task, pdf, names);
  // A picture of one page is not expected to hold more than that page.
  if (['txt', 'md', 'docx', 'zip'].includes(task.target)) warnOfAttachments(task, names);
  return pdf;
}

async function attachmentsOf(task: Task, path: string): Promise<string[]> {
  const { stdout } = await run(task, 'pdfdetach', ['-list', '-enc', 'UTF-8', path]);
  return Array.from(stdout.matchAll(/^\d+: (.*)$/gm), ([, name = '']) => name);
}

function warnOfAttachments(task: Task, names: string[]): void {
  if (names.length === 0) return;
  const advice = 'The target pdf keeps them, and each can be saved from a PDF viewer and converted alone.';
  task.warn('content_omitted', `Files attached to the PDF are left out: ${listed(names)}. ${advice}`);
}

/** A static XFA form has real pages too. A dynamic one should say that it has none, but not all do. */
async function checkForm(task: Task, pdf: WholePdf, catalog: Dictionary): Promise<void> {
  const { stdout } = await run(task, 'pdftotext', ['-l', '1', pdf.path, '-']);
  if (catalog['/NeedsRendering'] !== true && !/^\s*Please wait/i.test(stdout)) return;
  const fault = "The file is a dynamic XFA form, which only Adobe's programs can draw.";
  if (pdf.pageCount === 1) throw new ConversionFailure('invalid_input', `${fault} ${FLATTEN}`);
  task.warn('content_omitted', `${fault} The pages stored beside it may lack its fields and values. ${FLATTEN}`);
}

/** The PDFs of a portfolio as one, in the order in which it lists them. */
async function joinPortfolio(task: Task, { path }: WholePdf, names: string[]): Promise<WholePdf> {
  const pages: { file: string }[] = [];
  const others: string[] = [];
  for (const [index, name] of names.entries()) {
    const file = index < task.limits.pages ? await detachPdf(task, path, index + 1) : undefined;
    if (file) pages.push({ file });
    else others.push(name);
  }
  if (pages.length === 0) {
    const fault = `The file is a portfolio of ${listed(others)}, with no PDF that can be opened.`;
    throw new ConversionFailure('invalid_input', `${fault} Save the files from a PDF viewer, and convert each alone.`);
  }
  warnOfAttachments(task, others);
  const outputFile = join(task.directory, 'portfolio.pdf');
  await qpdf(task, { empty: '', pages, outputFile });
  return openPdf(task, outputFile);
}

/** The path of an attachment, if it is a PDF whose pages are all that it has. */
async function detachPdf(task: Task, path: string, number: number): Promise<string | undefined> {
  const inputFile = join(task.directory, `attachment-${number}.pdf`);
  await run(task, 'pdfdetach', ['-save', `${number}`, '-o', inputFile, path]);
  if ((await runQpdf(task, { inputFile, showNpages: '' })) !== 'done') return undefined;
  if ((await findObjects(task, inputFile, ['/Collection', '/NeedsRendering'])).values().some(isPlaceholder)) {
    return undefined;
  }
  warnOfAttachments(task, await attachmentsOf(task, inputFile));
  return inputFile;
}

function isPlaceholder(object: unknown): boolean {
  return dictionariesIn(object).some((entries) => entries['/Collection'] || entries['/NeedsRendering'] === true);
}
