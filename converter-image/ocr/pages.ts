/** Draws the scanned pages of a PDF and reads them side by side, each in the direction in which it reads best. */
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import sharp from 'sharp';
import { damaged } from '../document/failures.ts';
import type { Pdf } from '../document/pdf/open.ts';
import { type Drawing, drawInGrey } from '../document/pdf/pdftoppm.ts';
import { findSparsePages, isPicture, type Page, showsMarks } from '../document/pdf/scans.ts';
import { ConversionFailure, type Task } from '../engine.ts';
import { listed } from '../findings.ts';
import { detectTurn, type Image, languageOf, type Line, readLines } from './tesseract.ts';

/** What was read on one page. */
export interface Reading {
  page: number;
  /** The degrees clockwise by which the page, as a viewer shows it, was turned to be read. */
  turn: number;
  /** Of the turned image, in pixels. */
  width: number;
  height: number;
  lines: Line[];
}

const POINTS_PER_INCH = 72;
/** What Tesseract reads best, and the width of A4 at that resolution. */
const [BEST_DPI, PAPER_PIXELS] = [300, 2480];
const MAX_ZOOM = 3;
/** Tesseract refuses a longer side. */
const MAX_SIDE = 32_000;
/** A word of this confidence is seldom wrong. On a page that is read rightly, this share of the letters is in such words. */
const [SURE, SURE_SHARE] = [70, 0.7];
const WHITE = 255;

/** Gives the pages on which words were found, and warns of those that hold more than was read. */
export async function readScans(task: Task, pdf: Pdf): Promise<Reading[]> {
  const scans = (await findSparsePages(task, pdf.path, pdf.pages)).filter(
    (page) => isPicture(page) || page.words.length === 0,
  );
  const abandon = new AbortController();
  const lane = { ...task, signal: AbortSignal.any([task.signal, abandon.signal]) };
  let done = 0;
  const readings = await pLimit(task.threads)
    .map(scans, async (page) => {
      const reading = await readPage(lane, pdf.path, page);
      task.progress((0.95 * ++done) / scans.length);
      return reading;
    })
    .finally(() => abandon.abort());
  const bare = new Set(scans.filter(({ hasBody }) => !hasBody).map(({ number }) => number));
  await warnOfUnread(
    task,
    pdf.path,
    readings.filter(({ page }) => bare.has(page)),
  );
  // Beside a page's own text, what is read with doubt is a photograph's grain.
  return readings.filter((reading) => isSure(reading) || (bare.has(reading.page) && reading.lines.length > 0));
}

async function readPage(task: Task, path: string, page: Page): Promise<Reading> {
  const image = { path: join(task.directory, `page-${page.number}.pgm`), dpi: dpiFor(page) };
  const drawing = await draw(task, path, page, image.dpi);
  const readTurned = async (turn: number): Promise<Reading> => {
    const size = await save(drawing, turn, image);
    return { page: page.number, turn, ...size, lines: await readLines(task, image) };
  };
  let best = await readTurned(0);
  // Finding the direction takes half as long as reading, so only a page that reads badly is asked for it.
  const detected = best.lines.length === 0 || isSure(best) ? 0 : await detectTurn(task, image);
  for (const turn of detected === undefined ? [180, 90, 270] : [detected].filter(Boolean)) {
    const turned = await readTurned(turn);
    if (sureLetters(turned) > sureLetters(best)) best = turned;
  }
  await rm(image.path);
  return best;
}

/** Aims at the pixels of a sheet of paper, since the page of a photo or a screenshot may have any size. */
function dpiFor({ width, height, ppi = BEST_DPI }: Page): number {
  const least = Math.min(ppi, BEST_DPI);
  const most = Math.max(ppi, Math.min(MAX_ZOOM * ppi, BEST_DPI));
  const wanted = Math.min(Math.max((POINTS_PER_INCH * PAPER_PIXELS) / Math.min(width, height), least), most);
  return Math.max(1, Math.round(Math.min(wanted, (POINTS_PER_INCH * MAX_SIDE) / Math.max(width, height))));
}

/** The words that the page has already, such as a stamped number, are painted over, so that none is there twice. */
async function draw(task: Task, path: string, page: Page, dpi: number): Promise<Drawing> {
  const scale = dpi / POINTS_PER_INCH;
  const count = Math.ceil(page.width * scale) * Math.ceil(page.height * scale);
  if (count > task.limits.pixels) {
    const message = `Page ${page.number} would have ${count} pixels, and the limit is ${task.limits.pixels}.`;
    throw new ConversionFailure('limit_exceeded', message);
  }
  const drawing = await drawInGrey(task, path, page.number, ['-hide-annotations', '-r', `${dpi}`]);
  if (!drawing) throw damaged(task);
  const { pixels, width, height } = drawing;
  const within = (points: number, side: number): number => Math.min(Math.max(Math.round(points * scale), 0), side);
  for (const word of page.words) {
    const margin = word.height / 4;
    const [left, right] = [within(word.x - margin, width), within(word.x + word.width + margin, width)];
    for (let y = within(word.y - margin, height); y < within(word.y + word.height + margin, height); y++) {
      pixels.fill(WHITE, y * width + left, y * width + right);
    }
  }
  return drawing;
}

async function save({ pixels, ...size }: Drawing, turn: number, { path }: Image): Promise<Omit<Drawing, 'pixels'>> {
  const turned = sharp(pixels, { raw: { ...size, channels: 1 }, limitInputPixels: false }).rotate(turn);
  const { data, info } = await turned.toColourspace('b-w').raw().toBuffer({ resolveWithObject: true });
  await writeFile(path, [`P5\n${info.width} ${info.height}\n255\n`, data]);
  return { width: info.width, height: info.height };
}

function sureLetters({ lines }: Reading): number {
  const words = lines.flatMap(({ baseline, words }) => (baseline ? words : []));
  return words.reduce((sum, { text, confidence }) => sum + (confidence >= SURE ? text.length : 0), 0);
}

function isSure(reading: Reading): boolean {
  const letters = reading.lines.flatMap(({ words }) => words).reduce((sum, { text }) => sum + text.length, 0);
  return sureLetters(reading) > SURE_SHARE * letters;
}

async function warnOfUnread(task: Task, path: string, readings: Reading[]): Promise<void> {
  const pages: number[] = [];
  for (const { page, lines } of readings.filter((reading) => !isSure(reading))) {
    if (lines.length > 0 || (await showsMarks(task, path, page))) pages.push(page);
  }
  if (pages.length === 0) return;
  const fault = `Little could be read with confidence on page${pages.length > 1 ? 's' : ''} ${listed(pages)}`;
  const advice = `If the text is not in the language ${languageOf(task)}, set the option language.`;
  task.warn('pages_without_text', `${fault}, so words are missing or wrong. ${advice}`);
}
