/** Reads and writes delimited text. A cell is text, exactly as it was typed. */
import { Readable } from 'node:stream';
import { CsvError, parse } from 'csv-parse';
import { SEPARATORS } from '../../core/catalog/document.ts';
import { ConversionFailure } from '../engine.ts';

const SAMPLE_LENGTH = 65_536;
/** The first wins a tie: commas stand inside numbers and sentences far more often than the others. */
const CANDIDATES = [SEPARATORS.tab, SEPARATORS.semicolon, SEPARATORS.comma, SEPARATORS.pipe];
/** Excel's way to name the separator, on a first line of its own. */
const SEPARATOR_LINE = /^"?sep=([,;:|\t ])"?\n/i;
/** Stands for a quoted cell. Text that was read holds no control characters. */
const QUOTED = '\0';

export interface Table {
  separator: string;
  /** Parses afresh at each call, so that the cells are never all in memory. */
  rows(): AsyncIterable<string[]>;
}

/** `usual` is the separator that the file's type suggests, and `chosen` the one that its owner named. */
export function readTable(text: string, usual: string, chosen?: string): Table {
  const [line = '', named] = SEPARATOR_LINE.exec(text) ?? [];
  const body = text.slice(line.length);
  const separator = chosen ?? named ?? sniffSeparator(body, usual);
  // Databases write TSV without quoting, so a cell may simply begin with a quote.
  const quoted = separator !== '\t' || !/(^|[\t\n])"/.test(withoutQuotedCells(body, separator));
  return { separator, rows: () => parseRows(body, separator, quoted) };
}

/** The separator that cuts the most lines into the same number of cells. Titles and empty lines have no vote. */
export function sniffSeparator(text: string, usual: string): string {
  const sample = text.slice(0, SAMPLE_LENGTH);
  // A TSV without tabs is one column if its commas are those of sentences.
  if (usual === SEPARATORS.tab && /\t|, /.test(sample)) return usual;
  const scores = CANDIDATES.map((separator) => agreement(sample, separator, separator === usual));
  const best = Math.max(...scores);
  return best > 0 ? (CANDIDATES[scores.indexOf(best)] ?? usual) : usual;
}

function agreement(sample: string, separator: string, isUsual: boolean): number {
  const lines = withoutQuotedCells(sample, separator)
    .split('\n')
    .filter((line) => line.trim() !== '');
  const rows = lines.map((line) => line.split(separator));
  // A quote left at the edge of a cell means that this separator cut through a quoted one.
  const cut = rows.filter((cells) => cells.length > 1 && !cells.some((cell) => cell.startsWith('"')));
  if (!isUsual && cut.length < Math.min(lines.length / 2, 2 + lines.length / 10)) return 0;
  const alike = Map.groupBy(cut, (cells) => cells.length).values();
  return (cut.length + Math.max(0, ...alike.map((group) => group.length))) / Math.max(1, lines.length);
}

function withoutQuotedCells(text: string, separator: string): string {
  const edge = `[${separator}\n]`;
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

export async function* toCsv(table: Table): AsyncGenerator<string> {
  const quote = (cell: string): string => (/[",\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
  for await (const row of table.rows()) yield `${row.map(quote).join()}\n`;
}
