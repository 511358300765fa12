/** The order in which a page's blocks are read. Poppler's own goes across two columns whose paragraphs end together. */
import type { Box } from '../words.ts';
import { bottomOf, boxAround, rightOf } from './boxes.ts';

/** As a share of the width. Beside a narrower column, such as one of dates, the page is read row by row. */
const NARROWEST_COLUMN = 0.2;

/** Cuts the page into bands from the top, and each band into its columns, and so on. */
export function inReadingOrder<Item extends Box>(items: Item[], fromRight: boolean): Item[] {
  const bands = joinBands(split(items, ({ y }) => y, bottomOf));
  const pieces = bands.length > 1 ? bands : columnsOf(items);
  if (pieces.length <= 1) return items.toSorted((a, b) => a.y - b.y);
  if (fromRight && bands.length === 1) pieces.reverse();
  return pieces.flatMap((piece) => inReadingOrder(piece, fromRight));
}

/** Columns go on across a gap that they happen to share. */
function joinBands<Item extends Box>(bands: Item[][]): Item[][] {
  const joined: Item[][] = [];
  for (const [index, band] of bands.entries()) {
    const [above, below] = [joined.at(-1), bands[index + 1]];
    const goesOn = above && hasColumns(above) && hasColumns([...above, ...band]);
    const headsWhatFollows =
      goesOn && below && !hasColumns(band) && !hasColumns([...above, ...below]) && gap(band, below) < gap(above, band);
    if (goesOn && !headsWhatFollows) above.push(...band);
    else joined.push(band);
  }
  return joined;
}

function hasColumns(items: Box[]): boolean {
  const least = NARROWEST_COLUMN * boxAround(items).width;
  return columnsOf(items).filter((column) => boxAround(column).width >= least).length > 1;
}

function columnsOf<Item extends Box>(items: Item[]): Item[][] {
  return split(items, ({ x }) => x, rightOf);
}

function gap(above: Box[], below: Box[]): number {
  return boxAround(below).y - bottomOf(boxAround(above));
}

/** At each gap along one axis that no item crosses. */
function split<Item>(items: Item[], startOf: (item: Item) => number, endOf: (item: Item) => number): Item[][] {
  const groups: Item[][] = [];
  let end = -Infinity;
  for (const item of items.toSorted((a, b) => startOf(a) - startOf(b))) {
    if (startOf(item) >= end) groups.push([]);
    groups.at(-1)?.push(item);
    end = Math.max(end, endOf(item));
  }
  return groups;
}
