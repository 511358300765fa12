/** Turns a user's bytes into letters. Every text, Markdown, HTML and CSV input comes through here. */
import { isUtf8 } from 'node:buffer';
import { readFile, stat } from 'node:fs/promises';
import { analyse } from 'chardet';
import iconv from 'iconv-lite';
import { ConversionFailure, type Task } from '../engine.ts';
import { damaged, textless } from './failures.ts';

const MAX_TEXT_BYTES = 250e6;
const SAMPLE_LENGTH = 65_536;
const MARKS = [
  ['efbbbf', 'utf-8'],
  ['fffe0000', 'utf-32le'],
  ['0000feff', 'utf-32be'],
  ['fffe', 'utf-16le'],
  ['feff', 'utf-16be'],
] as const;

/** Code pages of languages written in Latin letters. The first wins a tie. */
const LATIN_PAGES = ['windows-1252', 'windows-1250', 'iso-8859-2', 'macintosh', 'cp850'];
const LATIN_OR_UNICODE = /^UTF|8859-[129]$|125[0247]$|ASCII/;
/** What a wrong code page makes of accents: signs inside words, capitals after small letters, unassigned bytes. */
const GARBLE =
  /\p{L}[^\p{L}\p{ASCII}’‘´–—…·°ºª²®\xa0\xad]\p{L}|\p{Ll}[^\P{Lu}A-Z]|\p{L}[¹£¥¿‚„ƒˆ‡‰]|[\x80-\x9f\ufffd]/gu;
/** A terminal's colour codes, and control characters but for tab, line ends and form feed. XML cannot hold them. */
const UNPRINTABLE = /[^\P{Cc}\t\n\f\r]\[[\d;]*m|[^\P{Cc}\t\n\f\r]|[\ufffe\uffff]/gu;

/** The input's text, with `\n` for every line end. `declared` finds an encoding that the file names itself. */
export async function readText(task: Task, declared?: (head: string) => string | undefined): Promise<string> {
  if ((await stat(task.input)).size > MAX_TEXT_BYTES) {
    throw new ConversionFailure('limit_exceeded', `A text file may have ${MAX_TEXT_BYTES / 1e6} MB at most. Split it.`);
  }
  const bytes = await readFile(task.input);
  const chosen = task.params.input_encoding?.toString();
  const hint = declared?.(bytes.toString('latin1', 0, SAMPLE_LENGTH));
  const decoded = chosen ? decodeAs(bytes, chosen) : decodeText(bytes, hint);
  if (isBinary(decoded)) throw damaged(task);
  const text = decoded.replaceAll(/\r\r\n|\r\n|[\r\v\x85]/g, '\n').replaceAll(UNPRINTABLE, '');
  if (!/\S/.test(text)) throw textless();
  return text;
}

/** A mark or valid UTF-8 outranks the `declared` encoding: editors change the bytes and leave the label. */
export function decodeText(bytes: Buffer, declared?: string): string {
  const start = bytes.toString('hex', 0, 4);
  const wide = MARKS.find(([mark]) => start.startsWith(mark))?.[1] ?? unmarkedUtf16(bytes);
  if (wide && wide !== 'utf-8') return decodeAs(bytes, wide);
  if (declared?.toLowerCase() === 'iso-2022-jp') return new TextDecoder(declared).decode(bytes);
  if (isUtf8(bytes)) return decodeAs(bytes, 'utf-8');
  if (wide || isMostlyUtf8(bytes)) return decodeMixed(bytes);
  const usable = declared && iconv.encodingExists(declared) && !/utf|unicode/i.test(declared);
  return decodeAs(bytes, usable ? declared : guessCodePage(bytes));
}

/** Files labelled Latin-1 or ASCII hold Windows' quotes and euro signs, as browsers know. */
function decodeAs(bytes: Buffer, encoding: string): string {
  return iconv.decode(bytes, /^(iso-?8859-1|latin-?1|(us-)?ascii)$/i.test(encoding) ? 'windows-1252' : encoding);
}

/** Spaces, digits and line ends have a zero byte in UTF-16, always on the same side. */
function unmarkedUtf16(bytes: Buffer): string | undefined {
  const sample = bytes.subarray(0, SAMPLE_LENGTH);
  const zerosAt = (side: number): number => sample.filter((byte, index) => byte === 0 && index % 2 === side).length;
  if (!sample.includes(0) || bytes.length % 2 === 1) return undefined;
  const [even, odd] = [zerosAt(0), zerosAt(1)];
  const lopsided = Math.max(even, odd) > 3 * Math.min(even, odd);
  const wide = Math.max(even, odd) > sample.length / (isUtf8(bytes) ? 20 : 200);
  if (!lopsided || !wide) return undefined;
  return odd > even ? 'utf-16le' : 'utf-16be';
}

function isMostlyUtf8(bytes: Buffer): boolean {
  const lines = linesBeyondAscii(bytes);
  return lines.filter((line) => isUtf8(Buffer.from(line, 'latin1'))).length >= lines.length / 2;
}

/** UTF-8 to which an older program added a line. */
function decodeMixed(bytes: Buffer): string {
  return bytes.toString('latin1').replaceAll(/[^\r\n]+/g, (line) => {
    const raw = Buffer.from(line, 'latin1');
    return decodeAs(raw, isUtf8(raw) ? 'utf-8' : 'windows-1252');
  });
}

function linesBeyondAscii(bytes: Buffer): string[] {
  const first = bytes.findIndex((byte) => byte > 0x7f);
  const lines = bytes.toString('latin1', Math.max(0, first - 100), first + 16 * SAMPLE_LENGTH).split(/[\r\n]/);
  return lines.filter((line) => /\P{ASCII}/u.test(line));
}

/** chardet knows other scripts well, but takes a short Western text for almost anything. */
function guessCodePage(bytes: Buffer): string {
  const raw = linesBeyondAscii(bytes).join('\n').slice(0, SAMPLE_LENGTH);
  const sample = Buffer.from(raw, 'latin1');
  const foreignWords = raw.match(/(\P{ASCII})(?!\1)\P{ASCII}{2,}/gu) ?? [];
  if (foreignWords.join('').length > count(raw, /\P{ASCII}/gu) / 2) {
    const script = analyse(sample).find(({ name }) => iconv.encodingExists(name) && !LATIN_OR_UNICODE.test(name));
    if (script) return script.name;
  }
  const garble = LATIN_PAGES.map((page) => new Set(decodeAs(sample, page).match(GARBLE)).size);
  // One oddity, like `Acme™s`, is no reason to doubt the commonest page.
  if (garble[0] === 1 && !decodeAs(sample, 'windows-1252').includes('\ufffd')) return 'windows-1252';
  return LATIN_PAGES[garble.indexOf(Math.min(...garble))] ?? 'windows-1252';
}

/** A log may hold a few escape codes, and a file may be padded with zeros. */
function isBinary(text: string): boolean {
  const sample = text.slice(0, SAMPLE_LENGTH).replace(/(?<!\p{Cc})\p{Cc}+$/u, '');
  const odd = count(sample, /[^\P{Cc}\t-\r](?!\[)/gu);
  return odd > 2 && odd > sample.length / 25;
}

function count(text: string, pattern: RegExp): number {
  return text.match(pattern)?.length ?? 0;
}
