import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';
import { printable } from './text.ts';

const MIN_LAST_COLUMN = 20;

/** Aligns columns. On a terminal the last one wraps within itself, if there is room for that. */
export function printTable(rows: string[][]): void {
  const cells = rows.map((row) => row.map(printable));
  const widths = (cells[0] ?? [])
    .slice(0, -1)
    .map((_, column) => cells.reduce((widest, row) => Math.max(widest, stringWidth(row[column] ?? '')), 0) + 2);
  const indent = widths.reduce((sum, width) => sum + width, 0);
  const room = process.stdout.isTTY ? process.stdout.columns - indent : 0;
  for (const row of cells) {
    const start = widths.map((width, column) => row[column] + ' '.repeat(width - stringWidth(row[column] ?? '')));
    const last = row.at(-1) ?? '';
    const wrapped = room >= MIN_LAST_COLUMN ? wrapAnsi(last, room).replaceAll('\n', `\n${' '.repeat(indent)}`) : last;
    console.log((start.join('') + wrapped).trimEnd());
  }
}
