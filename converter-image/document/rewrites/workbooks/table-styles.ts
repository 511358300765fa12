/** LibreOffice does not draw the style of an Excel table, so that white headings vanish. Here its cells take it on. */
import type { Document } from '@xmldom/xmldom';
import type { Task } from '../../../engine.ts';
import type { Parts } from '../parts.ts';
import { CellFormats } from './cell-formats.ts';
import { editPart } from './markup.ts';
import { builtInStyle, type Look, named, ownStyle, type TableStyle } from './table-looks.ts';
import { columnOf, lettersOf, tablePartsOf } from './tables.ts';

const STYLES = 'xl/styles.xml';
const ROW = /<(\w+:|)row\b([^<>]*?)(?:\/>|>(.*?)<\/\1row>)/gs;
const CELL = /<(?:\w+:)?c\b([^<>]*?)(\/>|>.*?<\/(?:\w+:)?c>)/gs;

interface Area {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

interface Table extends Area {
  name: string;
  style?: TableStyle;
  /** The switches of its style that are on, such as `showRowStripes`, and `header` and `total` for those rows. */
  shows: Set<string>;
  /** The formats made for it so far. */
  formats: Map<string, number>;
}

export async function drawTableStyles(parts: Parts, task: Task): Promise<void> {
  if (
    task.target === 'csv' ||
    parts.names(/^xl\/tables\//).length === 0 ||
    parts.names(/^xl\/styles\.xml$/).length === 0
  )
    return;
  const styles = await parts.readXml(STYLES);
  const formats = new CellFormats(styles);
  for (const sheet of parts.names(/^xl\/worksheets\/[^/]+\.xml$/)) {
    const tables = (await tablePartsOf(parts, sheet)).flatMap((part) => readTable(part, styles) ?? []);
    if (tables.length > 0) await editPart(parts, sheet, 'row', (xml) => paintSheet(xml, tables, formats));
    for (const table of tables.filter((each) => !each.style || each.formats.size === 0)) {
      task.warn(
        'appearance_changed',
        `The table ${table.name} is drawn without its style. Colour its cells themselves.`,
      );
    }
    if (tables.length > 0) parts.writeXml(STYLES, styles);
  }
}

function readTable(part: Document, styles: Document): Table | undefined {
  const [[table], [info]] = [named(part, 'table'), named(part, 'tableStyleInfo')];
  const styleName = info?.getAttribute('name');
  const [, from, top, to, bottom] =
    /^([A-Z]{1,3})(\d+):([A-Z]{1,3})(\d+)$/.exec(table?.getAttribute('ref') ?? '') ?? [];
  if (!table || !info || !styleName || styleName === 'None' || !from || !to) return undefined;
  const shows = new Set([...info.attributes].filter(({ value }) => /^(1|true)$/.test(value)).map(({ name }) => name));
  if (table.getAttribute('headerRowCount') !== '0') shows.add('header');
  if (Number(table.getAttribute('totalsRowCount')) > 0) shows.add('total');
  const area = { left: columnOf(from), top: Number(top), right: columnOf(to), bottom: Number(bottom) };
  const style = ownStyle(styles, styleName) ?? builtInStyle(styleName);
  return { ...area, name: table.getAttribute('displayName') ?? '', style, shows, formats: new Map() };
}

/** A row or a cell that does not say where it is follows the one before it. */
function paintSheet(xml: string, tables: Table[], formats: CellFormats): string {
  let row = 0;
  return xml.replaceAll(ROW, (whole, prefix: string, attributes: string, content: string = '') => {
    row = Number(/\sr=["'](\d+)/.exec(attributes)?.[1] ?? row + 1);
    const crossing = tables.filter(({ top, bottom }) => top <= row && row <= bottom);
    if (crossing.length === 0) return whole;
    const cells = cellsOf(content);
    for (const table of crossing) {
      for (let column = table.left; column <= table.right; column++) {
        const [own = '', rest = '/>'] = cells[column] ?? [];
        const format = formatAt(table, column, row, Number(/\ss=["'](\d+)/.exec(own)?.[1] ?? 0), formats);
        const others = own.replaceAll(/\s[rs]=["']\w*["']/g, '');
        cells[column] = [` r="${lettersOf(column)}${row}" s="${format}"${others}`, rest];
      }
    }
    const painted = cells.map(([own, rest]) => `<${prefix}c${own}${rest}`).join('');
    return `<${prefix}row${attributes}>${painted}</${prefix}row>`;
  });
}

/** By their columns, with gaps where there is no cell. */
function cellsOf(row: string): [attributes: string, rest: string][] {
  const cells: [string, string][] = [];
  let column = 0;
  for (const [, attributes = '', rest = ''] of row.matchAll(CELL)) {
    const letters = /\sr=["']([A-Z]{1,3})/.exec(attributes)?.[1];
    column = letters ? columnOf(letters) : column + 1;
    cells[column] = [attributes, rest];
  }
  return cells;
}

function formatAt(table: Table, column: number, row: number, own: number, formats: CellFormats): number {
  // Away from its edges, a table repeats itself every second row and column.
  const place = (at: number, first: number, last: number): string =>
    at - first < 2 || last - at < 2 ? String(at) : `%${at % 2}`;
  const key = [own, place(column, table.left, table.right), place(row, table.top, table.bottom)].join();
  const format = table.formats.get(key) ?? formats.add(own, lookAt(table, column, row));
  table.formats.set(key, format);
  return format;
}

/** Later parts are drawn over earlier ones. */
function lookAt(table: Table, column: number, row: number): Look {
  const { left, top, right, bottom, shows } = table;
  const body = { left, right, top: top + Number(shows.has('header')), bottom: bottom - Number(shows.has('total')) };
  const nth = (index: number): string => (index % 2 === 0 ? 'first' : 'second');
  const [thisRow, thisColumn] = [
    { top: row, bottom: row },
    { left: column, right: column },
  ];
  const inBody = body.top <= row && row <= body.bottom;
  const layers: [part: string, applies: boolean, Area][] = [
    ['wholeTable', true, table],
    [`${nth(column - left)}ColumnStripe`, inBody && shows.has('showColumnStripes'), { ...body, ...thisColumn }],
    [`${nth(row - body.top)}RowStripe`, inBody && shows.has('showRowStripes'), { ...body, ...thisRow }],
    ['lastColumn', column === right && shows.has('showLastColumn'), { ...table, ...thisColumn }],
    ['firstColumn', column === left && shows.has('showFirstColumn'), { ...table, ...thisColumn }],
    ['headerRow', row < body.top, { ...body, ...thisRow }],
    ['totalRow', row > body.bottom, { ...body, ...thisRow }],
  ];
  const looks = layers.map(([part, applies, area]) =>
    within(area, (applies && table.style?.[part]) || {}, column, row),
  );
  return Object.fromEntries(looks.flatMap((look) => Object.entries(look).filter(([, value]) => value)));
}

/** A part's outer lines belong to the cells at its edge, and its inner lines to the others. */
function within(area: Area, look: Look, column: number, row: number): Look {
  return {
    ...look,
    left: column === area.left ? look.left : look.vertical,
    right: column === area.right ? look.right : look.vertical,
    top: row === area.top ? look.top : look.horizontal,
    bottom: row === area.bottom ? look.bottom : look.horizontal,
  };
}
