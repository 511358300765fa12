/** Reads and writes delimited text. A cell is text, exactly as it was typed. */
import { Readable } from 'node:stream';
import { CsvError, parse } from 'csv-parse';
import Papa from 'papaparse';
import { SEPARATORS } from '../../core/catalog/document.ts';
import { ConversionFailure } from '../engine.ts';

const SAMPLE_LENGTH = 65_536;
/** The first wins a tie: commas stand inside numbers and sentences far more often than the others. */
const CANDIDATES = [SEPARATORS.tab, SEPARATORS.semicolon, SEPARATORS.comma, SEPARATORS.pipe];
/** Excel's way to name the separator, on a first line of its own. */
const SEPARATOR_LINE = /^"?sep=([,;:|\t ])"?\n/i;
/** Stands for a quoted cell. Text that was read holds no control characters. */
const QUOTED = '\0';

interface Choice {
  separator: string;
  /** Another separator would make a table of it too. */
  isUnsure?: boolean;
}

export interface Table extends Choice {
  /** Parses afresh at each call, so that the cells are never all in memory. */
  rows(): AsyncIterable<string[]>;
}

/** `usual` is the separator that the file's type suggests, and `chosen` the one that its owner named. */
export function readTable(text: string, usual: string, chosen?: string): Table {
  const [line = '', named] = SEPARATOR_LINE.exec(text) ?? [];
  const body = text.slice(line.length);
  const given = chosen ?? named;
  const choice = given ? { separator: given } : guessSeparator(body.slice(0, SAMPLE_LENGTH), usual);
  const quoted = usesQuotes(body, choice.separator);
  return { ...choice, rows: () => parseRows(body, choice.separator, quoted) };
}

function guessSeparator(sample: string, usual: string): Choice {
  // A TSV without tabs is one column if its commas are those of sentences.
  if (usual === SEPARATORS.tab && /\t|, /.test(sample)) return { separator: usual };
  const lines = linesOf(withoutQuotedCells(sample, CANDIDATES.join('')));
  if (sample.length === SAMPLE_LENGTH && lines.length > 1) lines.pop();
  const [even, rival] = CANDIDATES.filter((separator) => cutsEvenly(lines, separator));
  if (even) return { separator: even, isUnsure: rival !== undefined };
  // Papa Parse looks at ten lines, and titles at the top or notes at the end would mislead it.
  const middle = lines.slice(Math.floor(lines.length / 3)).filter((line) => /[\t;,|]/.test(line));
  const { meta, errors } = Papa.parse(middle.join('\n'), {
    delimitersToGuess: CANDIDATES,
    preview: 1,
    quoteChar: '\r',
  });
  const share = (separator: string): number => lines.filter((line) => line.includes(separator)).length / lines.length;
  const isFound = errors.length === 0 && (share(meta.delimiter) >= 0.5 || middle.length > 2);
  const separator = isFound ? meta.delimiter : usual;
  return {
    separator,
    isUnsure: CANDIDATES.some((other) => other !== separator && share(other) >= Math.max(0.5, share(separator))),
  };
}

/** Databases export without quoting, so a cell may simply begin with a quote, and an inch mark may seem to close it. */
function usesQuotes(text: string, separator: string): boolean {
  if (!text.includes('"')) return true;
  const rest = withoutQuotedCells(text, separator);
  if (separator === SEPARATORS.tab && /(^|[\t\n])"/.test(rest)) return false;
  const lines = linesOf(text);
  if (!cutsEvenly(lines, separator)) return true;
  const rows = linesOf(rest);
  return rows.length === lines.length || (separator !== SEPARATORS.tab && cutsEvenly(rows, separator));
}

function linesOf(text: string): string[] {
  return text.split('\n').filter((line) => line !== '');
}

function cutsEvenly(lines: string[], separator: string): boolean {
  const width = lines[0]?.split(separator).length ?? 0;
  return width > 1 && lines.every((line) => line.split(separator).length === width);
}

function withoutQuotedCells(text: string, separators: string): string {
  const edge = `[${separators}\n]`;
  return text.replaceAll(new RegExp(`(?<=^|${edge} ?)"[^"]*(?:""[^"]*)*"(?=${edge}|$)`, 'g'), QUOTED);
}

async function* parseRows(text: string, delimiter: string, quoted: boolean): AsyncGenerator<string[]> {
  // People who type a space after each separator mean the quotes that follow it.
  const ltrim = quoted && delimiter !== '\t' && isSpaced(text, delimiter);
  const options = { delimiter, record_delimiter: '\n', relax_column_count: true, relax_quotes: true, ltrim };
  try {
    yield* Readable.from(chunksOf(Buffer.from(text))).pipe(parse({ ...options, quote: quoted }));
  } catch (cause) {
    if (!(cause instanceof CsvError)) throw cause;
    const message = `A quote in row ${Number(cause.records) + 1} is never closed. Close it, or check that the file is whole.`;
    throw new ConversionFailure('invalid_input', message, { cause });
  }
}

function isSpaced(text: string, separator: string): boolean {
  return withoutQuotedCells(text.slice(0, SAMPLE_LENGTH), separator).includes(`${separator} ${QUOTED}`);
}

function* chunksOf(bytes: Buffer): Generator<Buffer> {
  for (let start = 0; start < bytes.length; start += SAMPLE_LENGTH) yield bytes.subarray(start, start + SAMPLE_LENGTH);
}

export async function* toCsv(table: { rows(): AsyncIterable<string[]> | Iterable<string[]> }): AsyncGenerator<string> {
  const quote = (cell: string): string => (/[",\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
  for await (const row of table.rows()) yield `${row.map(quote).join()}\n`;
}
