/**
 * Writes cells that are plain text as a flat OpenDocument spreadsheet, or as a web page. LibreOffice's own CSV
 * import would drop the zeros of `00123`, round long numbers and take `1-2` for a date.
 */
import { ConversionFailure } from '../engine.ts';
import type { Table } from './csv.ts';

/** What a sheet holds, in Excel as in LibreOffice. */
const MAX = { rows: 1_048_576, columns: 16_384, cellLength: 32_767, digits: 15 };
const CM_PER_LETTER = 0.21;
/** In letters. The widest fits on a page, and longer text wraps. */
const WIDTH = { least: 8, most: 60 };
const NUMBER = /^(?!-0(\.0+)?$)-?(0|[1-9]\d*)(\.(?<decimals>\d+))?$/;
/** Where semicolons separate, `1.234` may well mean a thousand and more. */
const MAYBE_GROUPED = /^-?[1-9]\d{0,2}\.\d{3}$/;

const NAMESPACES = Object.entries({
  office: 'office',
  table: 'table',
  text: 'text',
  style: 'style',
  number: 'datastyle',
  fo: 'xsl-fo-compatible',
}).map(([prefix, name]) => `xmlns:${prefix}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`);

export interface Sheet {
  name: string;
  rows(): AsyncIterable<string[]> | Iterable<string[]>;
  /** That of the file which the cells come from. */
  separator?: string;
  /** Cells that reach over others, by `row,column`. */
  spans?: Map<string, { rows: number; columns: number }>;
}

export async function* toFlatSheets(sheets: Sheet[]): AsyncGenerator<string> {
  const widths = await Promise.all(sheets.map(measureColumns));
  yield `<?xml version="1.0" encoding="UTF-8"?>
<office:document ${NAMESPACES.join(' ')} office:version="1.3"
  office:mimetype="application/vnd.oasis.opendocument.spreadsheet">${styles(new Set(widths.flat()))}
<office:body><office:spreadsheet>`;
  for (const [index, sheet] of sheets.entries()) yield* flatTable(sheet, widths[index] ?? []);
  yield '</office:spreadsheet></office:body></office:document>';
}

async function* flatTable(sheet: Sheet, widths: number[]): AsyncGenerator<string> {
  yield `<table:table table:name="${escapeMarkup(sheet.name).replaceAll('"', '&quot;')}">`;
  yield widths.map((width) => `<table:table-column table:style-name="width${width}"/>`).join('');
  let index = 0;
  for await (const row of sheet.rows()) {
    const cells = row.map((cell, column) => {
      const span = sheet.spans?.get(`${index},${column}`);
      const reach = span && ` table:number-rows-spanned="${span.rows}" table:number-columns-spanned="${span.columns}"`;
      return `<table:table-cell${reach ?? ''}${cellContent(cell, sheet.separator)}`;
    });
    yield `<table:table-row>${cells.join('')}</table:table-row>`;
    index++;
  }
  yield '</table:table>';
}

async function measureColumns(table: Sheet): Promise<number[]> {
  const widths: number[] = [];
  let rows = 0;
  for await (const row of table.rows()) {
    if (++rows > MAX.rows) throw tooLarge(`${MAX.rows} rows`);
    if (row.length > MAX.columns) throw tooLarge(`${MAX.columns} columns`);
    for (const [column, cell] of row.entries()) {
      if (cell.length > MAX.cellLength) throw tooLarge(`${MAX.cellLength} characters in a cell (row ${rows})`);
      widths[column] = Math.min(Math.max(widths[column] ?? WIDTH.least, widthOf(cell)), WIDTH.most);
    }
  }
  return widths;
}

/** Capitals and the letters of East Asia take more room. */
function widthOf(cell: string): number {
  return (
    cell.length +
    Math.ceil((cell.match(/[\p{Lu}mw@]/gu)?.length ?? 0) / 2) +
    (cell.match(/[\u2e80-\uffef]/g)?.length ?? 0) +
    1
  );
}

function tooLarge(limit: string): ConversionFailure {
  return new ConversionFailure(
    'limit_exceeded',
    `A sheet holds at most ${limit}. Split the file, or convert to csv or html.`,
  );
}

function styles(widths: Set<number>): string {
  const columns = [...widths].map(
    (width) => `<style:style style:name="width${width}" style:family="table-column">
<style:table-column-properties style:column-width="${(width * CM_PER_LETTER).toFixed(2)}cm"/></style:style>`,
  );
  const numbers = Array.from(
    { length: MAX.digits },
    (_, decimals) => `<number:number-style style:name="format${decimals}">
<number:number number:decimal-places="${decimals}" number:min-decimal-places="${decimals}" number:min-integer-digits="1"/>
</number:number-style>
<style:style style:name="decimals${decimals}" style:family="table-cell" style:data-style-name="format${decimals}"/>`,
  );
  return `<office:automatic-styles>${columns.join('')}${numbers.join('')}
<style:style style:name="wrapped" style:family="table-cell"><style:table-cell-properties fo:wrap-option="wrap"/></style:style>
<style:page-layout style:name="page"><style:page-layout-properties fo:page-width="21cm" fo:page-height="29.7cm"/></style:page-layout>
</office:automatic-styles><office:master-styles><style:master-page style:name="Default" style:page-layout-name="page">
<style:header style:display="false"/><style:footer style:display="false"/></style:master-page></office:master-styles>`;
}

/** What follows the name in a cell's tag. It is a number only if the sheet will show it as it was typed. */
function cellContent(cell: string, separator?: string): string {
  if (cell === '') return '/>';
  const number = NUMBER.exec(cell);
  if (number && cell.replaceAll(/\D/g, '').length <= MAX.digits && !(separator === ';' && MAYBE_GROUPED.test(cell))) {
    const style = `decimals${number.groups?.decimals?.length ?? 0}`;
    return ` table:style-name="${style}" office:value-type="float" office:value="${cell}"/>`;
  }
  const style = widthOf(cell) > WIDTH.most || cell.includes('\n') ? ' table:style-name="wrapped"' : '';
  const paragraphs = escapeMarkup(cell).replaceAll('\n', '</text:p><text:p>');
  return `${style} office:value-type="string"><text:p>${paragraphs}</text:p></table:table-cell>`;
}

export async function* toWebPage(table: Table): AsyncGenerator<string> {
  yield `<!DOCTYPE html>
<html>
<head>
<meta charset="utf-8">
<title>Table</title>
<style>table { border-collapse: collapse } td { border: 1px solid #ccc; padding: 0.2em 0.5em; white-space: pre-wrap }</style>
</head>
<body>
<table>
`;
  for await (const row of table.rows())
    yield `<tr>${row.map((cell) => `<td>${escapeMarkup(cell)}</td>`).join('')}</tr>\n`;
  yield '</table>\n</body>\n</html>\n';
}

function escapeMarkup(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;').replaceAll('\f', ' ');
}
