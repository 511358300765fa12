/**
 * Lays unseen text under the pages that were read. Tesseract's own PDF would part Japanese and Chinese with spaces, and
 * give each line a size and a slope of its own, from which no paragraph or table can be found again.
 */
import { reversed, RIGHT_TO_LEFT, standsWithoutSpace } from '../document/scripts.ts';
import type { Task } from '../engine.ts';
import { run } from '../run.ts';
import { EmptyFont, GLYPH_WIDTH } from './empty-font.ts';
import type { Reading } from './pages.ts';
import { PdfUpdate } from './pdf-update.ts';
import type { Line, Word } from './tesseract.ts';

/** As pdfinfo names them. */
type Geometry = Partial<Record<'rot' | 'CropBox', number[]>>;

const FONT = '/RemoldOcr';
/** A line whose size is within this factor of the page's usual one is taken to have that size. */
const SAME_SIZE = 1.25;
/** As a share of the size. Programs take a narrower gap between two words for none. */
const SPACE = 0.25;

/** By quarter turns clockwise, the matrix from a turned image's unit square, with y upwards, to the page's. */
const UNTURN = ['1 0 0 1 0 0', '0 1 -1 0 1 0', '-1 0 0 -1 1 1', '0 -1 1 0 0 1'];

/** Gives the path of the PDF with the text. On the way to txt and md, its pages are also set upright and level. */
export async function withTextLayer(task: Task, path: string, readings: Reading[], fontFile: string): Promise<string> {
  if (readings.length === 0) return path;
  const [pdf, geometry] = [await PdfUpdate.open(task, path), await geometryOf(task, path, readings)];
  const font = new EmptyFont(
    readings.flatMap(({ lines }) => lines.flatMap(({ words }) => words.map(({ text }) => text))),
  );
  const fonts = { [FONT]: await font.addTo(pdf, fontFile) };
  const onlyText = task.target !== 'pdf';
  for (const reading of readings) {
    const { CropBox: [left = 0, bottom = 0, right = 0, top = 0] = [], rot = [] } = geometry.get(reading.page) ?? {};
    const upright = ((rot[0] ?? 0) + reading.turn) % 360;
    const drawing = [
      `q ${decimals(right - left, 0, 0, top - bottom, left, bottom)} cm ${UNTURN[upright / 90]} cm`,
      `${decimals(1 / reading.width, 0, 0, 1 / reading.height, 0.5, 0.5)} cm`,
      `${textOf(reading, font, onlyText)} Q\n`,
    ];
    pdf.drawUnder(reading.page, drawing.join('\n'), fonts, onlyText ? { '/Rotate': upright } : {});
  }
  return pdf.save();
}

async function geometryOf(task: Task, path: string, readings: Reading[]): Promise<Map<number, Geometry>> {
  const range = ['-f', `${readings[0]?.page}`, '-l', `${readings.at(-1)?.page}`];
  const { stdout } = await run(task, 'pdfinfo', ['-box', ...range, path]);
  const pages = new Map<number, Geometry>();
  for (const [, page, key = '', numbers = ''] of stdout.matchAll(/^Page +(\d+) (rot|CropBox): +(.+)$/gm)) {
    pages.set(Number(page), { ...pages.get(Number(page)), [key]: numbers.split(/ +/).map(Number) });
  }
  return pages;
}

/** Draws in pixels from the image's centre, on level lines. One matrix then gives them all the slope of the scan. */
function textOf({ lines, width, height }: Reading, font: EmptyFont, staysLevel: boolean): string {
  const slope = usual(lines, ({ baseline }) => baseline?.slope ?? 0);
  const usualSize = usual(lines, ({ size }) => size);
  const level = (x: number, y: number): [number, number] => {
    const [right, up] = [x - width / 2, height / 2 - y];
    return [right - slope * up, up + slope * right];
  };
  const drawn = lines.map(({ words, baseline, size: own }) => {
    const size = Math.max(1, Math.round(Math.max(own / usualSize, usualSize / own) < SAME_SIZE ? usualSize : own));
    const shown = (baseline ? spaced(words, size) : words).map(({ text, left, top, right, bottom }) => {
      const [x, y] = baseline ? [level(left, bottom)[0], level(baseline.x, baseline.y)[1]] : level(right, bottom);
      const stretch = (100 * (baseline ? right - left : bottom - top)) / (Array.from(text).length * GLYPH_WIDTH * size);
      const place = `${baseline ? '1 0 0 1' : '0 1 -1 0'} ${Math.round(x)} ${Math.round(y)} Tm`;
      // A PDF holds letters in the order in which they stand.
      const letters = font.encode(`${RIGHT_TO_LEFT.test(text) ? reversed(text) : text} `);
      return `${place} ${Math.max(1, Math.round(stretch))} Tz ${letters} Tj`;
    });
    return `${FONT} ${size} Tf ${shown.join(' ')}`;
  });
  // Corners that levelling moves off the page would be cut.
  const room = 1 / (1 + Math.abs(slope) * Math.max(width / height, height / width));
  const matrix = staysLevel ? decimals(room, 0, 0, room) : decimals(1, -slope, slope, 1);
  return `${matrix} 0 0 cm BT 3 Tr\n${drawn.join('\n')}\nET`;
}

/** The median, in which a line counts for each of its words. */
function usual(lines: Line[], measure: (line: Line) => number): number {
  const values = lines.flatMap((line) => line.words.map(() => measure(line))).sort((a, b) => a - b);
  return values[Math.floor(values.length / 2)] ?? 0;
}

/** Joins the words of scripts that have no spaces, and leaves room for one between the others. */
function spaced(words: Word[], size: number): Word[] {
  const joined: Word[] = [];
  for (const word of words) {
    const last = joined.at(-1);
    if (last && standsWithoutSpace(last.text, word.text) && word.left - last.right < 2 * size) {
      Object.assign(last, { text: last.text + word.text, right: Math.max(last.right, word.right) });
      continue;
    }
    if (last && word.left > last.left + SPACE * size) last.right = Math.min(last.right, word.left - SPACE * size);
    joined.push({ ...word });
  }
  return joined;
}

/** A PDF knows no exponents. */
function decimals(...numbers: number[]): string {
  return numbers.map((number) => number.toFixed(9)).join(' ');
}
