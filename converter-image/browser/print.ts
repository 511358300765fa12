/** Prints a tab. The options overrule the page's `@page`, and that overrules the defaults. */
import type { Page } from 'playwright-core';
import { DEFAULT_MARGIN_MM, PAPERS } from '../../core/catalog/browser.ts';
import { ConversionFailure, type Task } from '../engine.ts';
import { addStyle, dropRelativeLinks, measureWidth, type Survey } from './in-page.js';

const PIXELS_PER_MM = 96 / 25.4;
const MM_PER_POINT = 25.4 / 72;
/** The stamps of `header` and `footer` stand within this distance of the edge. */
const STAMP_ROOM_MM = 18;
/** Chromium shrinks a wide page by up to this factor, and cuts off the rest. */
const OWN_SHRINKING = 1.5;
const SMALLEST_SCALE = 0.1;
const MOST_PAGES = 5000;

/** Media queries and measurements should see about the width of the paper. */
export const PAPER_VIEWPORT = { width: 718, height: 1047 };

export async function print(tab: Page, task: Task, content: Survey): Promise<Buffer> {
  const { params } = task;
  refuseEndless(task, content);
  await tab.evaluate(dropRelativeLinks);
  const css = [await sizeRule(tab, task), marginRule(task)].join('');
  if (css) await tab.evaluate(addStyle, `@page { ${css} }`);
  const pdf = await toPdf(tab);
  // The page's own margins are not known, and are seldom wider than this.
  const [paperWidth] = sizeOf(pdf);
  const room = (paperWidth - 2 * Number(params.margin ?? paperWidth / 10)) * PIXELS_PER_MM * OWN_SHRINKING;
  const scale = room / (room < PAPER_VIEWPORT.width ? await widthWithin(tab, room) : content.width);
  if (scale < SMALLEST_SCALE) task.warn('content_omitted', 'The page is too wide for the paper, and is cut off.');
  return scale < 1 ? toPdf(tab, { scale: Math.max(scale, SMALLEST_SCALE) }) : pdf;
}

/** A page that fits the usual paper may still be too wide for a narrow one. */
async function widthWithin(tab: Page, room: number): Promise<number> {
  await tab.setViewportSize({ ...PAPER_VIEWPORT, width: Math.max(1, Math.floor(room)) });
  return tab.evaluate(measureWidth);
}

/** Chromium would work until the attempt's deadline. An operator who allows more drawn pages allows as many here. */
function refuseEndless({ limits }: Task, { height }: Survey): void {
  const [pages, most] = [Math.ceil(height / PAPER_VIEWPORT.height), Math.max(MOST_PAGES, limits.pages)];
  if (pages <= most) return;
  throw new ConversionFailure('limit_exceeded', `The file would fill about ${pages} pages, and the limit is ${most}.`);
}

function toPdf(tab: Page, options: { scale?: number; pageRanges?: string } = {}): Promise<Buffer> {
  const side = `${DEFAULT_MARGIN_MM}mm`;
  return tab.pdf({
    width: `${PAPERS.a4[0]}mm`,
    height: `${PAPERS.a4[1]}mm`,
    margin: { top: side, right: side, bottom: side, left: side },
    preferCSSPageSize: true,
    printBackground: true,
    outline: true,
    tagged: true,
    ...options,
  });
}

/** `paper` keeps the page's own orientation, and `landscape` its own size. */
async function sizeRule(tab: Page, { params: { paper, landscape } }: Task): Promise<string> {
  if (paper === undefined && landscape === undefined) return '';
  const own = sizeOf(await toPdf(tab, { pageRanges: '1' }));
  const sides = Object.entries(PAPERS).find(([name]) => name === paper)?.[1] ?? own;
  const [short, long] = [Math.min(...sides), Math.max(...sides)];
  const [width, height] = (landscape ?? own[0] > own[1]) ? [long, short] : [short, long];
  return `size: ${width}mm ${height}mm !important;`;
}

function marginRule({ params: { margin, header, footer } }: Task): string {
  const room = Math.max(Number(margin ?? 0), STAMP_ROOM_MM);
  return [
    margin === undefined ? '' : `margin: ${margin}mm !important;`,
    header ? `margin-top: ${room}mm !important;` : '',
    footer ? `margin-bottom: ${room}mm !important;` : '',
  ].join('');
}

/** Of the first page, in millimetres. Chromium writes a page's dictionary as plain text. */
function sizeOf(pdf: Buffer): [width: number, height: number] {
  const start = pdf.indexOf('\n/MediaBox [');
  const [, width, height] = /\[0 0 ([\d.]+) ([\d.]+)\]/.exec(pdf.toString('latin1', start, start + 80)) ?? [];
  return width && height ? [Number(width) * MM_PER_POINT, Number(height) * MM_PER_POINT] : PAPERS.a4;
}
