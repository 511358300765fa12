/** Finds the headers, footers and page numbers, which would stand in the middle of the text. */
import type { PageOfWords, Word } from '../words.ts';
import { isLevel } from './boxes.ts';

export interface RunningHead {
  words: Word[];
  /** The same for its repeats. */
  key: string;
  isAtTop: boolean;
  isPageNumber: boolean;
}

interface Line {
  words: Word[];
  text: string;
  page: number;
  isAtTop: boolean;
}

/** The share of a page's height, at the top and at the bottom, in which they stand. */
const MARGIN = 0.12;
const MAX_LINES = 3;
/** Against the usual word. What is larger is a title, such as the one that several slides share. */
const MAX_HEIGHT = 1.2;
const PAGE_NUMBER = /^\W*(?:(?:page|seite|página|p\.) )?(\d+|[ivxl]+)(?: ?(?:\/|of|von|sur|de) ?\d+)?\W*$/i;

/**
 * A running head is one of a page's outermost lines, apart from the body, which other pages have at the same height.
 * Its numbers may differ only as the pages' do. Words that `isInTable` are spared, as a table may repeat its first row.
 */
export function findRunningHeads(
  pages: PageOfWords[],
  isInTable: (page: PageOfWords, word: Word) => boolean | undefined,
): RunningHead[] {
  const heights = pages.flatMap(({ words }) => words.map(({ height }) => height)).sort((a, b) => a - b);
  const tallest = MAX_HEIGHT * (heights[Math.floor(heights.length / 2)] ?? 0);
  const lines = pages.flatMap((page) =>
    [true, false].flatMap((isAtTop) =>
      outerLines(page, isAtTop)
        .filter((words) => words.every((word) => word.height <= tallest && !isInTable(page, word)))
        .map((words): Line => ({ words, isAtTop, page: page.number, text: words.map(({ text }) => text).join(' ') })),
    ),
  );
  const groups = Map.groupBy(lines, ({ text, isAtTop }) => `${isAtTop} ${text.replaceAll(/\d+|^[ivxl]+$/g, '0')}`);
  return [...groups].flatMap(([key, group]) =>
    group
      .filter(
        (line) => Number(PAGE_NUMBER.exec(line.text)?.[1]) === line.page || group.some((other) => repeats(line, other)),
      )
      .map(({ words, isAtTop, text }) => ({ words, key, isAtTop, isPageNumber: PAGE_NUMBER.test(text) })),
  );
}

function repeats(a: Line, b: Line): boolean {
  const [one, other] = [a.words[0], b.words[0]];
  if (a.page === b.page || !one || !other || !isLevel(one, other)) return false;
  const [first = [], second = []] = [a, b].map(({ text }) => text.match(/\d+/g)?.map(Number));
  return first.every((number, index) => [0, a.page - b.page].includes(number - (second[index] ?? 0)));
}

function outerLines({ words, height }: PageOfWords, isAtTop: boolean): Word[][] {
  const depthOf = (word: Word): number => (isAtTop ? word.y : height - word.y - word.height);
  const lines: Word[][] = [];
  let apart = 0;
  for (const word of words.toSorted((a, b) => depthOf(a) - depthOf(b))) {
    const [first] = lines.at(-1) ?? [];
    if (first && isLevel(first, word)) {
      lines.at(-1)?.push(word);
      continue;
    }
    if (first && depthOf(word) - depthOf(first) > 1.5 * first.height) apart = lines.length;
    if (lines.length === MAX_LINES || depthOf(word) > MARGIN * height) break;
    lines.push([word]);
  }
  return lines.slice(0, apart).map((line) => line.sort((a, b) => a.x - b.x));
}
