/**
 * Fills LiteParse's tables with Poppler's words. A cell's own text only says which words belong there: it has plain
 * quotes and dashes for typographic ones, and right-to-left words in the wrong order.
 */
import { RIGHT_TO_LEFT } from '../../scripts.ts';
import type { Box, Word } from '../words.ts';
import { holds, isLevel, touches } from './boxes.ts';
import type { Layout } from './layout.ts';

export interface Table {
  box: Box;
  /** The words of each cell. Rows are of one length. */
  rows: Word[][][];
}

interface Cell {
  box: Box;
  guide: string;
  words: Word[];
}

/** No word gets into two cells. */
export function fillTables(tables: Layout['tables'], words: Word[]): Table[] {
  const free = new Map(words.map((word) => [word, keyOf(word.text)]));
  return tables
    .map(({ box, rows }) => {
      const grid = rows.map((row) =>
        row.map(({ text, bbox = box }): Cell => ({ box: bbox, guide: keyOf(text), words: [] })),
      );
      const cells = grid.flat().filter(({ guide }) => guide !== '');
      cells.sort((a, b) => a.box.width * a.box.height - b.box.width * b.box.height);
      for (const cell of cells) take(cell, free);
      for (const word of free.keys()) if (holds(box, word) && adopt(cells, word)) free.delete(word);
      const length = Math.max(...grid.map((row) => row.length));
      const filled = grid.filter((row) => row.some((cell) => cell.words.length > 0));
      return { box, rows: filled.map((row) => Array.from({ length }, (_, column) => row[column]?.words ?? [])) };
    })
    .filter(({ rows }) => rows.length > 0);
}

/** Follows the guide, and takes the longest free word in the cell that spells what comes next. */
function take({ box, guide, words }: Cell, free: Map<Word, string>): void {
  if (RIGHT_TO_LEFT.test(guide)) return;
  const near = [...free].filter(([word, key]) => key !== '' && holds(box, word));
  near.sort(([, a], [, b]) => b.length - a.length);
  for (let at = 0; at < guide.length;) {
    const [word, key = '?'] = near.find(([word, key]) => free.has(word) && guide.startsWith(key, at)) ?? [];
    at += key.length;
    if (word && free.delete(word)) words.push(word);
  }
}

/** A word that no guide spelled goes to the smallest cell around it, or to the word that it is a piece of. */
function adopt(cells: Cell[], word: Word): boolean {
  const isPiece = (other: Word): boolean => other.line === word.line && (touches(word, other) || touches(other, word));
  const words = (cells.find(({ box }) => holds(box, word)) ?? cells.find((cell) => cell.words.some(isPiece)))?.words;
  const isBefore = (other: Word): boolean => (isLevel(other, word) ? other.x < word.x : other.y < word.y);
  words?.splice(words.findLastIndex(isBefore) + 1, 0, word);
  return words !== undefined;
}

/** What both programs agree on: no spaces, no Markdown, and one form of each quote and dash. */
function keyOf(text: string): string {
  return text
    .normalize('NFKD')
    .replaceAll(/[\s\\*_`~\p{M}]/gu, '')
    .replaceAll(/[‘-‟′"]/g, "'")
    .replaceAll(/[\p{Pd}−\u00ad]/gu, '-');
}
