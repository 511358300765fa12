/** Finds the pages whose words are a picture, and so are missing from a text. */
import type { Task } from '../../engine.ts';
import { listed } from '../../findings.ts';
import { run } from '../../run.ts';
import { OCR_ADVICE } from '../failures.ts';
import { drawInGrey } from './pdftoppm.ts';
import { type PageOfWords, rangesOf, readWords } from './words.ts';

/** More letters than the headers, footers and page numbers that get stamped on a scan. */
export const MAX_STAMP_LETTERS = 400;
/** The share of a page's height, at the top and at the bottom, in which stamps stand. */
const MARGIN = 0.2;
/** The share of a page that the pictures of a scan cover, at least. A logo covers less. */
const SCAN_COVER = 0.25;
const THUMBNAIL_SIDE = 200;
/** A line of text makes more sharp steps than this along the rows of a thumbnail, and a frame or a rule fewer. */
const [STEP, STEPS_IN_A_ROW] = [24, 12];

export interface Page extends PageOfWords {
  /** Has words outside its margins. */
  hasBody: boolean;
  /** In square points. */
  pictureArea: number;
  /** The pixels for each inch of its finest picture. */
  ppi?: number;
}

/** Takes the pages that gave little text. The preset `ocr` warns of those that it cannot read. */
export async function warnOfScans(task: Task, path: string, numbers: number[]): Promise<void> {
  if (task.params.ocr) return;
  const scans: number[] = [];
  for (const page of await findSparsePages(task, path, numbers)) {
    const { number, hasBody, words } = page;
    if (!hasBody && (isPicture(page) || (words.length === 0 && (await showsMarks(task, path, number)))))
      scans.push(number);
  }
  if (scans.length === 0) return;
  const subject =
    scans.length > 1 ? `Pages ${listed(scans)} are scans or pictures` : `Page ${scans[0]} is a scan or a picture`;
  task.warn('pages_without_text', `${subject}, whose words are not in the text. ${OCR_ADVICE}`);
}

export function isPicture({ pictureArea, width, height }: Page): boolean {
  return pictureArea >= SCAN_COVER * width * height;
}

/** Those of these pages that have no more text than a stamp, in rising order. */
export async function findSparsePages(task: Task, path: string, numbers: number[]): Promise<Page[]> {
  const pages = new Map<number, Page>();
  for (const page of await readWords(task, path, numbers, isSparse)) {
    const hasBody = page.words.some(({ y }) => y > MARGIN * page.height && y < (1 - MARGIN) * page.height);
    pages.set(page.number, { ...page, hasBody, pictureArea: 0 });
  }
  const onLine = (line: string): void => {
    const columns = /^ *(\d+) +\d+ (?:image|stencil) +(\d+) +(\d+) .* (\S+) +(\S+) +\S+ +\S+$/.exec(line) ?? [];
    const [, number = 0, width = 0, height = 0, xPpi = 0, yPpi = 0] = columns.map(Number);
    const page = pages.get(number);
    if (!page || !(xPpi * yPpi > 0)) return;
    page.pictureArea += (72 * 72 * width * height) / (xPpi * yPpi);
    page.ppi = Math.max(page.ppi ?? 0, xPpi, yPpi);
  };
  for (const range of rangesOf([...pages.keys()])) await run(task, 'pdfimages', ['-list', ...range, path], { onLine });
  return [...pages.values()];
}

export function isSparse({ words }: PageOfWords): boolean {
  return words.reduce((sum, { text }) => sum + text.length, 0) <= MAX_STAMP_LETTERS;
}

/** Tells a blank page from one with a small scan, or with letters that were turned into outlines. */
export async function showsMarks(task: Task, path: string, page: number): Promise<boolean> {
  const drawing = await drawInGrey(task, path, page, ['-scale-to', `${THUMBNAIL_SIDE}`]);
  for (let y = 0; drawing && y < drawing.height; y++) {
    const row = drawing.pixels.subarray(y * drawing.width, (y + 1) * drawing.width);
    if (row.filter((shade, x) => Math.abs(shade - (row[x + 1] ?? shade)) > STEP).length > STEPS_IN_A_ROW) return true;
  }
  return false;
}
