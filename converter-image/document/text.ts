/** Turns a user's bytes into letters. Every text, Markdown, HTML and CSV input comes through here. */
import { isUtf8 } from 'node:buffer';
import { readFile, stat } from 'node:fs/promises';
import iconv from 'iconv-lite';
import { detectAll } from 'jschardet';
import { ConversionFailure, type Task } from '../engine.ts';
import { damaged, textless } from './failures.ts';

const MAX_TEXT_BYTES = 250e6;
const SAMPLE_LENGTH = 65_536;
const WESTERN = 'windows-1252';
const CANDIDATES = [
  ['utf-8', 'utf-8-sig', 'utf-16', 'utf-16le', 'utf-16be', 'utf-32'],
  [1250, 1251, 1252, 1253, 1254, 1255, 1256, 1257].map((page) => `windows-${page}`),
  ['iso-8859-2', 'koi8-r', 'cp850', 'cp866', 'cp874', 'macroman', 'cp932', 'euc-jp', 'cp949', 'gb18030', 'big5'],
].flat();
/** A few Western words score low in every encoding, so another must lead by this margin, or by this factor. */
const LEAD = { margin: 0.08, factor: 15 };
/** A reading that scores this share of the chosen one's score is a reason for doubt. */
const CLOSE = 0.8;
/** Below this score, only Windows-1252 is likely enough to need no warning. */
const CONVINCING = 0.1;
/** Rare pages must score better to raise doubt. Turkish differs only in letters that Western text hardly has. */
const CLOSE_BY_PAGE: Record<string, number> = { macintosh: 1, cp850: 1, 'iso-8859-2': 1, 'windows-1254': 0.5 };
/**
 * Western letters and signs, where Western words have them. On a few rows the detector's scores are too close to tell,
 * but text of another code page, read as Western, soon has one out of place: Polish gives `Gdañsk` and `Imiê`.
 */
const WESTERN_SPELLING =
  /[àáâäéíîóôöúüß€°’–]|ç(?=[aouãõ])|è(?![aeiouáík])|ê(?=[clmnptv])|(?<=[aeou])[ëïùû]|ñ(?=[aeiouáéíó])|[ãõ](?=[eo])|œ(?=[iu])|(?<=[n\d])[ºª]|(?<!\p{L})[¿¡«“„\xa0]|[»”…\xa0](?!\p{L})/giu;
/** A terminal's colour codes, and control characters but for tab, line ends and form feed. XML cannot hold them. */
const UNPRINTABLE = /[^\P{Cc}\t\n\f\r]\[[\d;]*m|[^\P{Cc}\t\n\f\r]|[\ufffe\uffff]/gu;

interface Choice {
  encoding: string;
  isUnsure?: boolean;
}

/** The input's text, with `\n` for every line end. `declared` finds an encoding that the file names itself. */
export async function readText(task: Task, declared?: (head: string) => string | undefined): Promise<string> {
  if ((await stat(task.input)).size > MAX_TEXT_BYTES) {
    throw new ConversionFailure('limit_exceeded', `A text file may have ${MAX_TEXT_BYTES / 1e6} MB at most. Split it.`);
  }
  const bytes = await readFile(task.input);
  const chosen = task.params.input_encoding?.toString();
  const hint = declared?.(bytes.toString('latin1', 0, SAMPLE_LENGTH));
  const { encoding, isUnsure }: Choice = chosen ? { encoding: chosen } : chooseEncoding(bytes, hint);
  const decoded = decodeAs(bytes, encoding);
  if (isBinary(decoded)) throw damaged(task);
  if (isUnsure || (decoded.includes('\ufffd') && !isUtf8(bytes))) {
    const advice = "If letters look wrong, set input_encoding to the file's encoding.";
    task.warn('encoding_guessed', `The text was read as ${encoding}, but may be in another encoding. ${advice}`);
  }
  const text = decoded.replaceAll(/\r\r\n|\r\n|[\r\v\x85]/g, '\n').replaceAll(UNPRINTABLE, '');
  if (!/\S/.test(text)) throw textless(task);
  return text;
}

export function decodeText(bytes: Buffer, declared?: string): string {
  return decodeAs(bytes, chooseEncoding(bytes, declared).encoding);
}

/** Unicode outranks the `declared` encoding: editors change the bytes and leave the label. */
function chooseEncoding(bytes: Buffer, declared = ''): Choice {
  if (declared.toLowerCase() === 'iso-2022-jp') return { encoding: 'iso-2022-jp' };
  if (isUtf8(bytes) && !mayBeWide(bytes)) return { encoding: 'utf-8' };
  const guess = guessEncoding(bytes);
  const isUsable = iconv.encodingExists(declared) && !/utf|unicode/i.test(declared + guess.encoding);
  return isUsable ? { encoding: declared } : guess;
}

function guessEncoding(bytes: Buffer): Choice {
  const sample = sampleOf(bytes);
  // One stray byte rules UTF-8 out for the detector, and would cost every other accent of the file.
  const asUtf8 = sample.toString();
  const isMostlyUtf8 = count(asUtf8, /[^\p{ASCII}\ufffd]/gu) > count(asUtf8, /\ufffd/g);
  if (isMostlyUtf8 && !mayBeWide(bytes)) return { encoding: 'utf-8' };
  const readings = detectAll(sample, { detectEncodings: CANDIDATES, minimumThreshold: 0 }).flatMap((result) => {
    const encoding = result.encoding?.toLowerCase().replace('-sig', '').replace('macroman', 'macintosh');
    return encoding ? [{ encoding, score: result.confidence, text: decodeAs(sample, encoding) }] : [];
  });
  const [best] = readings;
  if (!best) return { encoding: isUtf8(bytes) ? 'utf-8' : WESTERN, isUnsure: !isUtf8(bytes) };
  const westernText = decodeAs(sample, WESTERN);
  const western = readings.find(({ text }) => text === westernText);
  const leads = !western || best.score > Math.min(western.score + LEAD.margin, western.score * LEAD.factor);
  const chosen = leads ? best : { ...western, encoding: WESTERN };
  const hasRival = readings.some(
    ({ encoding, text, score }) => text !== chosen.text && score > chosen.score * (CLOSE_BY_PAGE[encoding] ?? CLOSE),
  );
  const isUnsure =
    chosen.text === westernText ? hasRival && !looksWestern(westernText) : hasRival || chosen.score < CONVINCING;
  return { encoding: chosen.encoding, isUnsure };
}

function looksWestern(text: string): boolean {
  return !/\P{ASCII}{3}/u.test(text) && !/\P{ASCII}/u.test(text.replaceAll(WESTERN_SPELLING, ''));
}

/** Lines in ASCII read the same in every code page, and would drown the few that differ. */
function sampleOf(bytes: Buffer): Buffer {
  if (mayBeWide(bytes)) return bytes.subarray(0, SAMPLE_LENGTH);
  const start = Math.max(0, bytes.findIndex((byte) => byte > 0x7f) - 100);
  const lines = bytes.toString('latin1', start, start + 16 * SAMPLE_LENGTH).split(/[\0\n\r]/);
  return Buffer.from(lines.filter((line) => /\P{ASCII}/u.test(line)).join('\n'), 'latin1');
}

/** UTF-16 has a mark, or many zeros among its letters. Exports leave a few, and pad a file's end with more. */
function mayBeWide(bytes: Buffer): boolean {
  const head = bytes.toString('latin1', 0, SAMPLE_LENGTH);
  const zeros = count(head, /\0[^\0]/g);
  return /^(\xff\xfe|\xfe\xff)/.test(head) || (zeros > 1 && zeros > head.length / (isUtf8(bytes) ? 20 : 200));
}

/** Files labelled Latin-1 or ASCII hold Windows' quotes and euro signs, as browsers know. */
function decodeAs(bytes: Buffer, encoding: string): string {
  if (encoding === 'iso-2022-jp') return new TextDecoder(encoding).decode(bytes);
  return iconv.decode(bytes, /^(iso-?8859-1|latin-?1|(us-)?ascii)$/i.test(encoding) ? WESTERN : encoding);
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
