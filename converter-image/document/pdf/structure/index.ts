/**
 * Finds the headings, paragraphs, lists and tables of a PDF. Poppler gives the words and their lines, and LiteParse
 * the tables, pictures, links and fonts. LiteParse's own prose mixes columns, and takes many a line for a heading.
 */
import { extname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Task } from '../../../engine.ts';
import { listed } from '../../../findings.ts';
import { run } from '../../../run.ts';
import type { Block, Text } from '../../blocks.ts';
import { textless } from '../../failures.ts';
import { RIGHT_TO_LEFT } from '../../scripts.ts';
import { withoutComments } from '../comments.ts';
import { type Pdf, refuseTooManyPages } from '../open.ts';
import { isSparse, warnOfScans } from '../scans.ts';
import { type Box, type PageOfWords, readWords, type Word } from '../words.ts';
import { boxAround, holds } from './boxes.ts';
import type { Layout } from './layout.ts';
import { isTurned, type Line, linesOf, mixesColumns } from './lines.ts';
import { inReadingOrder } from './order.ts';
import { blockOf, bodyOf, continues, type Paragraph } from './paragraphs.ts';
import { findRunningHeads, type RunningHead } from './running-heads.ts';
import { learnHyphens, markLinks, textOf } from './sentences.ts';
import { fillTables, type Table } from './tables.ts';

export interface Figure {
  kind: 'figure';
  page: number;
  box: Box;
}

export interface Structure {
  body: (Block | Figure)[];
  /** Each different one once, and no page numbers. */
  headers: Block[];
  footers: Block[];
  /** The pages with charts and other drawings, of which only the words are in the body. */
  drawnPages: number[];
}

type Part = Line | Figure | (Table & { kind: 'table' });
type Read = (words: Word[]) => Text;

export async function findStructure(task: Task, pdf: Pdf): Promise<Structure> {
  refuseTooManyPages(task, pdf);
  const path = await withoutComments(task, pdf.path);
  const pages = await readWords(task, path, pdf.pages);
  if (pages.every(({ words }) => words.length === 0)) throw textless(task);
  task.progress(0.3);
  const layouts = await readLayouts(task, path, numbersOf(pages));
  task.progress(0.7);
  await warnOfScans(task, path, numbersOf(pages.filter(isSparse)));
  warnOfLetters(task, pages);
  const heads = findRunningHeads(pages, ({ number }, word) =>
    layouts.get(number)?.tables.some(({ box }) => holds(box, word)),
  );
  const running = new Set(heads.flatMap(({ words }) => words));
  const parts: Part[] = [];
  for (const { number, words } of pages.toSorted((a, b) => pdf.pages.indexOf(a.number) - pdf.pages.indexOf(b.number))) {
    const body = words.filter((word) => !running.has(word));
    parts.push(...partsOf(number, body, layouts.get(number)));
    // A long document must not hold up the worker's heartbeat, or a cancel.
    await setImmediate();
    task.signal.throwIfAborted();
  }
  warnOfColumns(task, parts);
  const isBroken = learnHyphens(pages.flatMap(({ words }) => words));
  const read: Read = (words) => textOf(words, isBroken);
  return {
    body: blocksOf(parts, read),
    headers: onceEach(
      heads.filter(({ isAtTop }) => isAtTop),
      read,
    ),
    footers: onceEach(
      heads.filter(({ isAtTop }) => !isAtTop),
      read,
    ),
    drawnPages: numbersOf(pages).filter((page) => layouts.get(page)?.hasDrawings),
  };
}

async function readLayouts(task: Task, path: string, pages: number[]): Promise<Map<number, Layout>> {
  const layouts = new Map<number, Layout>();
  const onLine = (line: string): void => {
    const layout = JSON.parse(line) as Layout;
    layouts.set(layout.page, layout);
  };
  // The installed package has it as JavaScript.
  const args = [join(import.meta.dirname, `layout${extname(import.meta.filename)}`), path, pages.join()];
  if ((await run(task, process.execPath, args, { onLine })).exitCode !== 0) {
    task.warn('content_omitted', 'The layout could not be read: tables are plain lines, and pictures are left out.');
  }
  return layouts;
}

function warnOfLetters(task: Task, pages: PageOfWords[]): void {
  const having = (pattern: RegExp): string =>
    listed(numbersOf(pages.filter(({ words }) => words.some(({ text }) => pattern.test(text)))));
  const [turned, unnamed] = [having(RIGHT_TO_LEFT), having(/\ufffd/)];
  const doubt = 'Its lists and tables are read from the left, and brackets and joined letters may be swapped.';
  if (turned) task.warn('appearance_changed', `There is right-to-left text on page ${turned}. ${doubt}`);
  if (unnamed)
    task.warn('content_omitted', `A font on page ${unnamed} does not name some of its signs, which are left out.`);
}

function warnOfColumns(task: Task, parts: Part[]): void {
  const pages = Map.groupBy(
    parts.filter((part) => part.kind === 'line'),
    ({ page }) => page,
  );
  const mixed = listed([...pages].flatMap(([page, lines]) => (mixesColumns(lines) ? page : [])));
  if (mixed)
    task.warn('appearance_changed', `The columns on page ${mixed} could not be told apart, and are read across.`);
}

function partsOf(page: number, words: Word[], layout?: Layout): Part[] {
  markLinks(words, layout?.links ?? []);
  const tables = fillTables(layout?.tables ?? [], words).map((table) => ({ kind: 'table' as const, ...table }));
  const figures = (layout?.pictures ?? []).map((box): Figure => ({ kind: 'figure', page, box }));
  const inTables = new Set(tables.flatMap(({ rows }) => rows.flat(2)));
  const lines = linesOf(
    page,
    words.filter((word) => !inTables.has(word)),
    layout?.runs ?? [],
  );
  // Poppler knows best the order of text that runs up or down the page.
  if (lines.filter(isTurned).length > lines.length / 2) return [...lines, ...tables, ...figures];
  const blocks: (Box & { parts: Part[] })[] = [
    ...[...Map.groupBy(lines, ({ block }) => block).values()].map((parts) => ({ ...boxAround(parts), parts })),
    ...tables.map((table) => ({ ...table.box, parts: [table] })),
    // One that lies behind the text must not join its columns.
    ...figures.map((figure) => ({
      ...figure.box,
      ...(lines.some((line) => holds(figure.box, line)) && { height: 0 }),
      parts: [figure],
    })),
  ];
  const fromRight = words.filter(({ text }) => RIGHT_TO_LEFT.test(text)).length > words.length / 2;
  return inReadingOrder(blocks, fromRight).flatMap(({ parts }) => parts);
}

function blocksOf(parts: Part[], read: Read): Structure['body'] {
  const body = bodyOf(parts.filter((part) => part.kind === 'line'));
  const gathered: (Paragraph | Exclude<Part, Line>)[] = [];
  for (const part of parts) {
    const last = gathered.at(-1);
    if (part.kind === 'line' && Array.isArray(last) && continues(last, part, body)) last.push(part);
    else gathered.push(part.kind === 'line' ? [part] : part);
  }
  return gathered.flatMap((part): Structure['body'] => {
    if (Array.isArray(part)) return [blockOf(part, body, read)];
    if (part.kind === 'figure') return [part];
    return part.rows.map((row, index) => ({ kind: 'row', isFirst: index === 0, cells: row.map(read) }));
  });
}

function onceEach(heads: RunningHead[], read: Read): Block[] {
  return [...Map.groupBy(heads, ({ key }) => key).values()].flatMap(([head]) =>
    !head || head.isPageNumber ? [] : [{ kind: 'paragraph', text: read(head.words) }],
  );
}

function numbersOf(pages: PageOfWords[]): number[] {
  return pages.map(({ number }) => number);
}
