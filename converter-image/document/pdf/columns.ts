/**
 * `pdftotext -layout` keeps a table's rows, but sets columns of prose side by side; without `-layout` it reads columns
 * in turn, but takes tables apart. So a page is laid out, and then cut along each gutter that has prose on both sides.
 */

/** One string for each place in the line, as Poppler counts them. */
type Row = string[];

interface Band {
  start: number;
  end: number;
  /** The first place of the right side. */
  gutter: number;
}

/** Poppler puts marks of direction around right-to-left text, and gives them no place. */
const PLACE = /[\u202a\u202b]*[^\u202a-\u202c]\u202c*/gu;
const GAP = / {3,}/;
const WIDE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu;
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}]/gu;
/** The least that a column of prose has: letters in a line, and such lines. */
const [MIN_WIDTH, MIN_LINES] = [20, 3];
const LONG_RUN = 12;
/** Larger pages are plans and charts, on which the search would take long. */
const MAX_PLACES = 200_000;

/** Takes and gives the text of one page. No letter is added or lost. */
export function inReadingOrder(page: string): string {
  const body = page.replace(/\n?\f$/, '');
  if (body.length > MAX_PLACES) return page;
  const rows = body.split('\n').map((line) => line.match(PLACE) ?? []);
  const band = findBand(rows);
  return band ? unfold(rows, band).map(textOf).join('\n') + page.slice(body.length) : page;
}

function unfold(rows: Row[], band = findBand(rows)): Row[] {
  if (!band) return rows;
  const inside = rows.slice(band.start, band.end);
  const sides = sidesOf(inside, band.gutter).map((side) => closeUp(unfold(side)));
  const text = inside.map(textOf).join('');
  if (2 * countOf(text, RIGHT_TO_LEFT) > countOf(text, /\p{L}/gu)) sides.reverse();
  const columns = sides.flatMap((side, index) => (index > 0 ? [[], ...side] : side));
  return [...unfold(rows.slice(0, band.start)), ...columns, ...unfold(rows.slice(band.end))];
}

/** The tallest stretch of rows that a gutter divides into prose. */
function findBand(rows: Row[]): Band | undefined {
  const starts = rows.flatMap((row) =>
    row.flatMap((place, at) => (place !== ' ' && isGap(row, at) && isLong(cellOf(row.slice(at))) ? [at] : [])),
  );
  return [...new Set(starts)]
    .filter((gutter) => gutter > MIN_WIDTH / 2)
    .flatMap((gutter) => bandsAlong(rows, gutter))
    .sort((a, b) => b.end - b.start - (a.end - a.start) || a.gutter - b.gutter)
    .find(({ start, end, gutter }) => isColumns(rows.slice(start, end), gutter));
}

function isGap(row: Row, at: number): boolean {
  return (row[at - 1] ?? ' ') === ' ' && (row[at - 2] ?? ' ') === ' ';
}

function bandsAlong(rows: Row[], gutter: number): Band[] {
  return runsOf(rows, (row) => isGap(row, gutter))
    .filter(([start, end]) => end - start >= MIN_LINES)
    .flatMap(([start, end]) => {
      // Headers, page numbers and tables above or below the columns may have a gap in the same place.
      const blocks = runsOf(rows.slice(start, end), (row) => !isBlank(row))
        .map(([from, to]) => [start + from, start + to] as const)
        .filter(([from, to]) => to - from > 1 || (from > 0 && to < rows.length))
        .filter(([from, to]) => sidesOf(rows.slice(from, to), gutter).some((side) => side.map(cellOf).some(isLong)));
      const [first, last] = [blocks[0], blocks.at(-1)];
      return first && last ? [{ start: first[0], end: last[1], gutter }] : [];
    });
}

function isColumns(rows: Row[], gutter: number): boolean {
  const [left, right] = sidesOf(rows, gutter);
  const [fewer = 0, more = 0] = [left, right].map(linesOfProse).sort((a, b) => a - b);
  // Beside a long run of prose, the other column may be mostly figures, code or references.
  const isPeer = more >= LONG_RUN && [left, right].every((side) => side.map(cellOf).filter(isLong).length >= MIN_LINES);
  if (fewer < MIN_LINES && !(isPeer && isNearMiddle(rows, gutter))) return false;
  // In a table of long cells, or a text beside its translation, the paragraphs of both sides begin together.
  const [lefts = [], rights = []] = [left, right].map((side) =>
    runsOf(side, (row) => !isBlank(row)).map(([start]) => start),
  );
  const together = lefts.filter((start) => rights.includes(start)).length;
  return together < 3 || together < 0.8 * Math.max(lefts.length, rights.length);
}

/** The terms of a glossary stand beside prose too, but in a narrow column. */
function isNearMiddle(rows: Row[], gutter: number): boolean {
  const widths = rows
    .map(({ length }) => length)
    .filter((width) => width > gutter)
    .sort((a, b) => a - b);
  return Math.abs(gutter / (widths[Math.floor(0.8 * widths.length)] ?? 0) - 0.5) < 0.12;
}

/** Lines of prose are long, and many begin in the middle of a sentence. A side of another kind has none. */
function linesOfProse(side: Row[]): number {
  const lines = side.map(cellOf).filter((line) => line !== '');
  const long = lines.filter(isLong);
  const continuing = long.filter((line) => /^\P{L}{0,2}[\p{Ll}\p{Lo}]/u.test(line));
  return long.length >= lines.length / 2 && continuing.length >= long.length / 3 ? long.length : 0;
}

/** Paths, addresses and numbers can be long too, but are not words. */
function isLong(line: string): boolean {
  const wide = countOf(line, WIDE);
  const isWords = countOf(line, / /g) >= 2 || 2 * countOf(line, /[\p{Lo}\p{M}]/gu) > line.length;
  return isWords && line.length + wide >= MIN_WIDTH && 2 * countOf(line, /[\p{L}\p{M}]/gu) > line.length;
}

/** The row up to its first wide gap, past the number or the bullet of a list. */
function cellOf(row: Row): string {
  const [first = '', second] = textOf(row).trim().split(GAP);
  return first.length <= 4 && second ? second : first;
}

function sidesOf(rows: Row[], gutter: number): [Row[], Row[]] {
  return [rows.map((row) => row.slice(0, gutter)), rows.map((row) => row.slice(gutter))];
}

/** Where the lines of two columns are not level, each has an empty row for every line of the other. */
function closeUp(rows: Row[]): Row[] {
  const blocks = runsOf(rows, (row) => !isBlank(row));
  const isStaggered =
    blocks.filter(([start, end]) => end - start === 1).length > blocks.length / 2 && blocks.length > 3;
  return blocks.flatMap(([start, end], index) => {
    const gap = start - (blocks[index - 1]?.[1] ?? start);
    return gap > (isStaggered ? 1 : 0) ? [[], ...rows.slice(start, end)] : rows.slice(start, end);
  });
}

/** The start and the end of each stretch of rows that pass the test. */
function runsOf(rows: Row[], test: (row: Row) => boolean): [number, number][] {
  const marks = rows.map((row) => (test(row) ? 'x' : ' ')).join('');
  return Array.from(marks.matchAll(/x+/g), ({ index, 0: run }) => [index, index + run.length]);
}

function isBlank(row: Row): boolean {
  return row.every((place) => place === ' ');
}

function textOf(row: Row): string {
  return row.join('').trimEnd();
}

function countOf(text: string, pattern: RegExp): number {
  return text.match(pattern)?.length ?? 0;
}
