/** Runs Tesseract, and reads the lines of its hOCR. */
import { join } from 'node:path';
import { Parser } from 'htmlparser2';
import { DEFAULT_LANGUAGE } from '../../core/catalog/ocr.ts';
import { ConversionFailure, type Task } from '../engine.ts';
import { run } from '../run.ts';

export interface Tesseract {
  languages: string[];
  /** The path of its font whose one glyph is empty. */
  font: string;
}

/** Lengths are in pixels, from the image's top left. */
export interface Word {
  text: string;
  left: number;
  top: number;
  right: number;
  bottom: number;
  /** From 0 to 100. */
  confidence: number;
}

export interface Line {
  words: Word[];
  /** From the foot of a `p` to the top of an `h`. */
  size: number;
  /** A point of the baseline, and how it falls to the right. A line that runs up or down the page has none. */
  baseline?: { x: number; y: number; slope: number };
}

export interface Image {
  path: string;
  dpi: number;
}

/** Pages are read side by side, which is quicker than Tesseract's own threads. */
const ONE_THREAD = { env: { OMP_THREAD_LIMIT: '1' } };
/** The model that tells how a page is turned is listed as a language. */
const ORIENTATION = 'osd';

export async function findTesseract(directory: string): Promise<Tesseract> {
  const context = { directory, signal: new AbortController().signal, log(): void {} };
  const { stdout } = await run(context, 'tesseract', ['--list-langs']);
  const [heading = '', ...names] = stdout.trim().split('\n');
  const data = /"(.+)"/.exec(heading)?.[1];
  if (!data) throw new Error(`Tesseract 5 is needed, and this one does not name its data folder: ${heading}`);
  return { languages: names.filter((name) => name !== ORIENTATION), font: join(data, 'pdf.ttf') };
}

export function checkLanguage(task: Task, { languages }: Tesseract): void {
  const missing = languageOf(task)
    .split('+')
    .find((code) => !languages.includes(code));
  if (missing === undefined) return;
  const message = `language names ${missing}, which is not installed. This service reads ${languages.join(', ')}.`;
  throw new ConversionFailure('invalid_option', message);
}

export function languageOf({ params }: Task): string {
  return String(params.language ?? DEFAULT_LANGUAGE);
}

export async function readLines(task: Task, { path, dpi }: Image): Promise<Line[]> {
  const args = [path, '-', '--dpi', `${dpi}`, '-l', languageOf(task), 'hocr'];
  const { exitCode, stdout, stderr } = await run(task, 'tesseract', args, ONE_THREAD);
  if (exitCode !== 0) throw new Error(`tesseract ended with ${exitCode}: ${stderr.trim()}`);
  return linesIn(stdout);
}

/** The degrees clockwise that set the image upright, or nothing where it has too few letters to tell. */
export async function detectTurn(task: Task, { path, dpi }: Image): Promise<number | undefined> {
  const { stdout } = await run(task, 'tesseract', [path, '-', '--dpi', `${dpi}`, '--psm', '0'], ONE_THREAD);
  const degrees = /^Rotate: (\d+)/m.exec(stdout)?.[1];
  return degrees === undefined ? undefined : Number(degrees);
}

function linesIn(hocr: string): Line[] {
  const lines: Line[] = [];
  let word: Word | undefined;
  const parser = new Parser({
    onopentag(name, { class: kind, title = '' }): void {
      if (name !== 'span') return;
      const numbers = (key: string): number[] =>
        new RegExp(`${key} ([^;]+)`).exec(title)?.[1]?.split(' ').map(Number) ?? [];
      const [left = 0, top = 0, right = 0, bottom = 0] = numbers('bbox');
      if (kind === 'ocrx_word') {
        word = { text: '', left, top, right, bottom, confidence: numbers('x_wconf')[0] ?? 0 };
        return;
      }
      const [slope = Infinity, offset = 0] = numbers('baseline');
      const baseline = Math.abs(slope) < 1 ? { x: left, y: bottom + offset, slope } : undefined;
      lines.push({ words: [], size: numbers('x_size')[0] ?? bottom - top, baseline });
    },
    ontext(text): void {
      if (word) word.text += text.trim();
    },
    onclosetag(): void {
      if (word?.text) lines.at(-1)?.words.push(word);
      word = undefined;
    },
  });
  parser.end(hocr);
  return lines.filter(({ words }) => words.length > 0);
}
