/** The words of a PDF and their places, as Poppler reads them. */
import { spansOf } from '../../../core/catalog/page-range.ts';
import type { Task } from '../../engine.ts';
import { run } from '../../run.ts';

/** In points, from the top left of the page as a viewer shows it. */
export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Word extends Box {
  /** From left to right, whatever the script. */
  text: string;
  /** Words of one line have the same number, and so have those of one block of lines. */
  line: number;
  block: number;
}

export interface PageOfWords {
  number: number;
  width: number;
  height: number;
  /** In Poppler's reading order. */
  words: Word[];
}

const LEVEL = { page: 1, block: 3, line: 4, word: 5 };
/** Beyond this many spans, one run over all the pages between is quicker than a run for each. */
const MAX_RUNS = 10;

/** Poppler's arguments for each of the runs that cover these pages, in rising order. */
export function rangesOf(pages: number[]): string[][] {
  const sorted = pages.toSorted((a, b) => a - b);
  const spans = spansOf(sorted);
  const runs = spans.length > MAX_RUNS ? [{ first: sorted[0], last: sorted.at(-1) }] : spans;
  return runs.map(({ first, last }) => ['-f', `${first}`, '-l', `${last}`]);
}

/** Gives the pages in rising order. Those that `isWanted` turns down are not held. */
export async function readWords(
  task: Task,
  path: string,
  numbers: number[],
  isWanted: (page: PageOfWords) => boolean = () => true,
): Promise<PageOfWords[]> {
  const asked = new Set(numbers);
  const pages: PageOfWords[] = [];
  let [line, block] = [0, 0];
  const endPage = (): void => {
    const page = pages.at(-1);
    if (page && !(asked.has(page.number) && isWanted(page))) pages.pop();
  };
  const onLine = (row: string): void => {
    const columns = row.split('\t');
    const [level, number = 0, , , , , x = 0, y = 0, width = 0, height = 0] = columns.map(Number);
    if (level === LEVEL.page) endPage();
    if (level === LEVEL.page) pages.push({ number, width, height, words: [] });
    if (level === LEVEL.block) block++;
    if (level === LEVEL.line) line++;
    const text =
      level === LEVEL.word &&
      columns
        .slice(11)
        .join(' ')
        .replaceAll(/\p{Cc}/gu, '')
        .trim();
    if (text) pages.at(-1)?.words.push({ text, x, y, width, height, line, block });
  };
  for (const range of rangesOf(numbers)) {
    // A watermark is diagonal, and not the page's own text.
    await run(task, 'pdftotext', ['-tsv', '-cropbox', '-nodiag', '-enc', 'UTF-8', ...range, path, '-'], { onLine });
  }
  endPage();
  return pages;
}
