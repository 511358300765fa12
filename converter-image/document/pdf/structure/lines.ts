/** The lines of a page's prose. */
import type { Box, Word } from '../words.ts';
import { boxAround, holds, isLevel, rightOf } from './boxes.ts';
import type { Layout } from './layout.ts';

export interface Line extends Box {
  kind: 'line';
  page: number;
  words: Word[];
  text: string;
  /** Where its longest word ends below. Raised and lowered signs do not move that. */
  foot: number;
  /** Of its font, in points. */
  size: number;
  font: string;
  /** Around all the lines that Poppler takes for one block. */
  block: Box;
  /** Has parts that stand far apart, like a label and its value. */
  isRow: boolean;
}

/** What begins an item of a list. Symbol fonts give their bullets private letters. */
export const BULLET = /^(?:[•◦▪▫■□●○‣⁃➢➤►✓\p{Co}]|[·∙–-](?= |$))/u;
export const COUNTER = /^(?:\(?(?:\d{1,3}|[a-z]|[ivx]{2,4})\)|(?:\d{1,3}|[a-z]|[ivx]{2,4})\.)(?= |$)/;
const SECTION_NUMBER = /^\d+(\.\d+)*$/;
/** The least that a column of prose has: letters in a line, and such lines. */
const [MIN_WIDTH, MIN_LINES] = [20, 3];
/** In sizes. No space between words is as wide. */
const GUTTER = 1.5;

export function linesOf(page: number, words: Word[], runs: Layout['runs']): Line[] {
  const blocks = [...Map.groupBy(words, ({ block }) => block).values()].map((inBlock) => {
    const block = boxAround(inBlock);
    return [...Map.groupBy(inBlock, ({ line }) => line).values()].map((words) => lineOf({ page, block }, words, runs));
  });
  const columns = new Set(blocks.filter(isProse).map(([first]) => first?.block));
  const lines = blocks.flat();
  for (const line of lines.toSorted((a, b) => b.x - a.x)) {
    const [next] = lines.filter((other) => other.x > line.x && isLevel(other, line)).sort((a, b) => a.x - b.x);
    if (!next || isTurned(line) || isTurned(next)) continue;
    const isMarker = isOnlyMarker(line) && next.x - rightOf(line) < 4 * next.size;
    const isInColumn = (one: Line): boolean => columns.has(one.block);
    const crossesGutter = [...columns].some((box) => box && box.x > rightOf(line) && box.x < next.x + next.size / 2);
    const isRow =
      !isMarker && !isInColumn(line) && !isInColumn(next) && !crossesGutter && !(isWordy(line) && isWordy(next));
    if (!isMarker && !isRow && line.block !== next.block) continue;
    // Poppler may read all markers before their texts, and all labels before their values.
    const [kept, gone] = isMarker ? [next, line] : [line, next];
    const isApart = isRow && next.x - rightOf(line) > 2 * next.size;
    Object.assign(kept, lineOf(kept, [...line.words, ...next.words], runs), { isRow: isApart || next.isRow });
    lines.splice(lines.indexOf(gone), 1);
  }
  return lines;
}

function lineOf({ page, block }: Pick<Line, 'page' | 'block'>, words: Word[], runs: Layout['runs']): Line {
  const box = boxAround(words);
  const longest = words.reduce((a, b) => (b.text.length > a.text.length ? b : a));
  const { size = longest.height, font = '' } = runs.find((run) => holds(run.box, longest)) ?? {};
  const text = words.map((word) => word.text).join(' ');
  const foot = longest.y + longest.height;
  return { kind: 'line', ...box, page, words, text, foot, size: Math.round(2 * size) / 2, font, block, isRow: false };
}

/** Whether several lines go across a gutter, as they do where a speck on a scan bridges two columns. */
export function mixesColumns(lines: Line[]): boolean {
  const crossing = lines.filter(({ words, size }) => {
    const gap = words.findIndex((word, index) => word.x - rightOf(words[index - 1] ?? word) > GUTTER * size);
    const sides = [words.slice(0, gap), words.slice(gap)].map((side) => ({
      text: side.map(({ text }) => text).join(' '),
    }));
    return gap > 0 && sides.every(isWordy);
  });
  return crossing.length >= MIN_LINES;
}

/** Runs up or down the page. */
export function isTurned({ text, width, height }: Line): boolean {
  return text.length > 2 && height > 1.5 * width;
}

function isOnlyMarker({ text, words }: Line): boolean {
  return words.length === 1 && (SECTION_NUMBER.test(text) || text.replace(BULLET, '').replace(COUNTER, '') === '');
}

function isWordy({ text }: Pick<Line, 'text'>): boolean {
  return text.length >= MIN_WIDTH && (text.match(/\p{L}/gu)?.length ?? 0) > text.length / 2;
}

/** Lines of prose are long, and some begin in the middle of a sentence. */
function isProse(lines: Line[]): boolean {
  const long = lines.filter(isWordy);
  return long.length >= MIN_LINES && long.filter(({ text }) => /^[\p{Ll}\p{Lo}]/u.test(text)).length >= long.length / 4;
}
