/** Reads the tables of a web page as sheets of text. Nothing that the page links to is looked at. */
import type { DefaultTreeAdapterTypes as Dom } from 'parse5';
import { ConversionFailure } from '../engine.ts';
import { cascade } from './html/cascade.ts';
import { attribute, has } from './html/dom.ts';
import { removeHidden } from './html/hidden.ts';
import { parsePage } from './html/parse.ts';
import type { Sheet } from './table-markup.ts';

const UNSEEN = new Set(['script', 'style', 'head', 'svg', 'iframe']);
const HIDDEN_IN_OFFICE = /(^|;)\s*mso-hide\s*:\s*all/i;
const BLOCKS = /^(p|div|li|tr|h[1-6]|pre|blockquote|dt|dd|table)$/;
/** Browsers cut a larger `colspan` down to this. */
const WIDEST_SPAN = 1000;
/** A few spans can stand for any number of empty cells. */
const MAX_CELLS = 20e6;
const LONGEST_NAME = 31;

export interface WebTable extends Sheet {
  hasPictures: boolean;
}

/** Those that show any text, in the order of the page. */
export function readWebTables(source: string): WebTable[] {
  const names = new Set<string>();
  const budget = { cells: MAX_CELLS };
  const page = parsePage(source, false);
  removeHidden(page, cascade(page, 'screen'));
  return tablesIn(page)
    .map((table) => ({ table, ...gridOf(table, budget) }))
    .filter(({ grid }) => grid.some((row) => row.some(Boolean)))
    .map(({ table, grid, spans }, index) => {
      const name = nameOf(table, index, names);
      names.add(name.toLowerCase());
      return { name, rows: () => grid, spans, hasPictures: below(table, 'img').length > 0 };
    });
}

/** A table that only lays out the page comes after those in it. A small one inside a cell is that cell's text. */
function tablesIn(parent: Dom.ParentNode): Dom.Element[] {
  return below(parent, 'table').flatMap((table) => (isLayout(table) ? [...tablesIn(table), table] : [table]));
}

function isLayout(table: Dom.Element): boolean {
  return below(table, 'table').some((inner) => isLayout(inner) || cellCount(inner) >= cellCount(table));
}

function cellCount(table: Dom.Element): number {
  return rowsOf(table).reduce((count, row) => count + childrenOf(row).length, 0);
}

/** A foot may be written before the body, and is shown after it. */
function rowsOf(table: Dom.Element): Dom.Element[] {
  const groups = childrenOf(table);
  return ['thead', 'tbody', 'tfoot'].flatMap((name) =>
    groups.filter(({ tagName }) => tagName === name).flatMap(childrenOf),
  );
}

function gridOf(table: Dom.Element, budget: { cells: number }): { grid: string[][]; spans: Sheet['spans'] } {
  const [rows, skipsTables] = [rowsOf(table), isLayout(table)];
  const grid = rows.map((): string[] => []);
  const spans: Sheet['spans'] = new Map();
  for (const [top, row] of rows.entries()) {
    const cells = grid[top] ?? [];
    let left = 0;
    for (const cell of childrenOf(row).filter(({ tagName }) => tagName === 'td' || tagName === 'th')) {
      while (cells[left] !== undefined) left++;
      const span = { rows: spanOf(cell, 'rowspan', rows.length - top), columns: spanOf(cell, 'colspan', WIDEST_SPAN) };
      budget.cells -= span.rows * span.columns;
      if (budget.cells < 0)
        throw new ConversionFailure('limit_exceeded', `A page's tables may have ${MAX_CELLS} cells at most.`);
      for (const covered of grid.slice(top, top + span.rows)) {
        for (let column = left; column < left + span.columns; column++) covered[column] ??= '';
      }
      cells[left] = textOf(cell, skipsTables);
      if (span.rows * span.columns > 1) spans.set(`${top},${left}`, span);
    }
  }
  return { grid: grid.map((cells) => Array.from(cells, (cell: string | undefined) => cell ?? '')), spans };
}

function spanOf(cell: Dom.Element, name: string, most: number): number {
  return Math.min(Math.max(Number.parseInt(attribute(cell, name) ?? '', 10) || 1, 1), most);
}

function textOf(cell: Dom.Element, skipsTables = false): string {
  const lines = shownText(cell, skipsTables).split('\n');
  return lines
    .map((line) => line.replaceAll(/[ \xa0]+/g, ' ').trim())
    .filter(Boolean)
    .join('\n');
}

function shownText(node: Dom.ChildNode, skipsTables: boolean): string {
  // A character reference can spell a control character, which a sheet cannot hold.
  if ('value' in node) return node.value.replaceAll(/[\p{Cc}\ufffe\uffff]/gu, ' ');
  if (!isShown(node) || (skipsTables && node.tagName === 'table')) return '';
  if (node.tagName === 'br') return '\n';
  if (node.tagName === 'img') return attribute(node, 'alt')?.replaceAll(/\p{Cc}/gu, ' ') ?? '';
  if (node.tagName === 'input') return valueOf(node).replaceAll(/\p{Cc}/gu, ' ');
  const children = node.tagName === 'select' ? chosenOption(node) : node.childNodes;
  const text = children.map((child) => shownText(child, skipsTables)).join('');
  if (BLOCKS.test(node.tagName)) return `\n${text}\n`;
  return node.tagName === 'td' || node.tagName === 'th' ? `${text} ` : text;
}

function valueOf(input: Dom.Element): string {
  const type = attribute(input, 'type')?.toLowerCase();
  if (type === 'checkbox' || type === 'radio') return has(input, 'checked') ? '☒' : '☐';
  return type === 'hidden' || type === 'password' ? '' : (attribute(input, 'value') ?? '');
}

function chosenOption(select: Dom.Element): Dom.Element[] {
  const options = below(select, 'option');
  const selected = options.filter((option) => has(option, 'selected'));
  return (selected.length > 0 ? selected : options).slice(0, 1);
}

/** Its caption, as far as Excel allows it for a sheet's name. */
function nameOf(table: Dom.Element, index: number, taken: Set<string>): string {
  const caption = childrenOf(table).find(({ tagName }) => tagName === 'caption');
  const text = caption ? textOf(caption).replaceAll(/[\s[\]*?:/\\']+/g, ' ') : '';
  const name = text.slice(0, LONGEST_NAME).toWellFormed().trim();
  return name === '' || taken.has(name.toLowerCase()) || /^table \d+$/i.test(name) ? `Table ${index + 1}` : name;
}

/** The outermost such elements that are shown. */
function below(parent: Dom.ParentNode, name: string): Dom.Element[] {
  return childrenOf(parent).flatMap((child) => (child.tagName === name ? [child] : below(child, name)));
}

function childrenOf(parent: Dom.ParentNode): Dom.Element[] {
  return parent.childNodes.filter(isShown);
}

function isShown(node: Dom.ChildNode): node is Dom.Element {
  return 'tagName' in node && !UNSEEN.has(node.tagName) && !HIDDEN_IN_OFFICE.test(attribute(node, 'style') ?? '');
}
