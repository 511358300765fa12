/** Finds the pages whose words are a picture, and so are missing from a text. */
import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { type Span, spansOf } from '../../../core/catalog/page-range.ts';
import type { Task } from '../../engine.ts';
import { listed } from '../../findings.ts';
import { run } from '../../run.ts';

/** More letters than the headers, footers and page numbers that get stamped on a scan. */
export const MAX_STAMP_LETTERS = 400;
/** The share of a page's height, at the top and at the bottom, in which stamps stand. */
const MARGIN = 0.2;
/** The share of a page that the pictures of a scan cover, at least. A logo covers less. */
const SCAN_COVER = 0.25;
const THUMBNAIL_SIDE = 200;
/** A line of text makes more sharp steps than this along the rows of a thumbnail, and a frame or a rule fewer. */
const [STEP, STEPS_IN_A_ROW] = [24, 12];
/** Beyond this many spans, one run over all the pages between is quicker than a run for each. */
const MAX_RUNS = 10;

interface Page {
  /** In points. */
  width: number;
  height: number;
  hasWords: boolean;
  /** Has words outside its margins. */
  hasBody: boolean;
  /** In square points. */
  pictureArea: number;
}

/** Takes the pages that gave little text. */
export async function warnOfScans(task: Task, path: string, sparse: number[]): Promise<void> {
  const sorted = sparse.toSorted((a, b) => a - b);
  const spans = spansOf(sorted);
  const pages = new Map<number, Page>();
  for (const span of spans.length > MAX_RUNS ? [{ first: sorted[0] ?? 1, last: sorted.at(-1) ?? 1 }] : spans) {
    await measure(task, path, span, pages);
  }
  const scans: number[] = [];
  for (const number of sorted) {
    const page = pages.get(number);
    if (!page || page.hasBody) continue;
    const isPicture = page.pictureArea >= SCAN_COVER * page.width * page.height;
    if (isPicture || (!page.hasWords && (await showsMarks(task, path, number)))) scans.push(number);
  }
  if (scans.length === 0) return;
  const subject =
    scans.length > 1 ? `Pages ${listed(scans)} are scans or pictures` : `Page ${scans[0]} is a scan or a picture`;
  task.warn('pages_without_text', `${subject}, whose words are not in the text. The target zip gives pages as images.`);
}

async function measure(
  task: Task,
  path: string,
  { first, last }: Required<Span>,
  pages: Map<number, Page>,
): Promise<void> {
  const range = ['-f', `${first}`, '-l', `${last}`, path];
  const onWord = (line: string): void => {
    const [level, number = 0, , , , , , top = 0, width = 0, height = 0] = line.split('\t').map(Number);
    if (level === 1) pages.set(number, { width, height, hasWords: false, hasBody: false, pictureArea: 0 });
    const page = pages.get(number);
    if (level !== 5 || !page) return;
    page.hasWords = true;
    page.hasBody ||= top > MARGIN * page.height && top < (1 - MARGIN) * page.height;
  };
  // A watermark is diagonal, and no more the page's own text than a stamp is.
  await run(task, 'pdftotext', ['-tsv', '-cropbox', '-nodiag', ...range, '-'], { onLine: onWord });
  const onPicture = (line: string): void => {
    const columns = /^ *(\d+) +\d+ (?:image|stencil) +(\d+) +(\d+) .* (\S+) +(\S+) +\S+ +\S+$/.exec(line) ?? [];
    const [, number = 0, width = 0, height = 0, xPpi = 0, yPpi = 0] = columns.map(Number);
    const page = pages.get(number);
    if (page) page.pictureArea += (72 * 72 * width * height) / (xPpi * yPpi) || 0;
  };
  await run(task, 'pdfimages', ['-list', ...range], { onLine: onPicture });
}

/** Tells a blank page from one with a small scan, or with letters that were turned into outlines. */
async function showsMarks(task: Task, path: string, page: number): Promise<boolean> {
  let image = Buffer.alloc(0);
  const consume = async (stdout: Readable): Promise<void> => void (image = await buffer(stdout));
  const args = ['-gray', '-cropbox', '-scale-to', `${THUMBNAIL_SIDE}`, '-f', `${page}`, '-l', `${page}`, path];
  await run(task, 'pdftoppm', args, { consume });
  const [header, width] = /^P5\s(\d+) \d+\s255\s/.exec(image.toString('latin1', 0, 30)) ?? [];
  for (let at = header?.length ?? image.length; at < image.length; at += Number(width)) {
    const row = image.subarray(at, at + Number(width));
    if (row.filter((shade, x) => Math.abs(shade - (row[x + 1] ?? shade)) > STEP).length > STEPS_IN_A_ROW) return true;
  }
  return false;
}
