/** Prepares tables for Pandoc, which cuts off the cells beyond the width that it expects, and shifts some others. */
import { defaultTreeAdapter as tree } from 'parse5';
import type { Style, StyleOf } from './cascade.ts';
import { attribute, create, type Element, elementsOf, has, type Page, replace, setAttribute } from './dom.ts';
import type { View } from './view.ts';

interface Placed {
  cell: Element;
  column: number;
  columns: number;
  /** Those that it reaches into, its own first. */
  rows: Element[];
}

/** As in browsers. */
const MAX_COLUMN_SPAN = 1000;

/** A browser shows the head first and the foot last, wherever they are written. */
export function orderSections(page: Page): void {
  const order = ['thead', 'tbody', 'tfoot'];
  for (const table of elementsOf(page, 'table')) {
    table.childNodes.sort((one, other) => order.indexOf(one.nodeName) - order.indexOf(other.nodeName));
  }
}

export function squareTables(page: Page, styleOf: StyleOf, { target }: View): void {
  for (const table of elementsOf(page, 'table')) {
    // For `text-tables.lua`.
    if (mayBeLayout(table, styleOf)) setAttribute(table, 'data-layout', 'true');
    const sections = within(table, 'thead', 'tbody', 'tfoot');
    const cells = sections.flatMap((section) => place(within(section, 'tr')));
    const width = cells.reduce((widest, { column }) => Math.max(widest, column + 1), 0);
    for (const { cell, column, columns, rows } of cells) {
      setAttribute(cell, 'colspan', String(Math.min(columns, width - column)));
      setAttribute(cell, 'rowspan', String(rows.length));
      // Pandoc sets headings apart from the other cells, and ends their spans there.
      const reachesData = rows.length > 1 && rows.some((row) => within(row, 'td').length > 0);
      if (reachesData || target === 'txt' || target === 'md') cell.tagName = 'td';
    }
    showWidth(table, cells, width);
  }
}

function mayBeLayout(table: Element, styleOf: StyleOf): boolean {
  if (['presentation', 'none'].includes(attribute(table, 'role') ?? '')) return true;
  const rows = within(table, 'tbody').flatMap((body) => within(body, 'tr'));
  const isHeaded = within(table, 'thead', 'caption').length > 0 || rows.some((row) => within(row, 'th').length > 0);
  const cells = rows.flatMap((row) => within(row, 'td'));
  const isRuled = cells.length > 1 && cells.every((cell) => hasBorder(styleOf(cell)));
  return !isHeaded && !isRuled && !(has(table, 'border') && attribute(table, 'border') !== '0');
}

function hasBorder(style: Style): boolean {
  return Object.entries(style).some(([name, value = '']) => name.startsWith('border') && value.includes('solid'));
}

function place(rows: Element[]): Placed[] {
  /** By column, the first row that no cell above reaches into. */
  const freeFrom: number[] = [];
  return rows.flatMap((row, index) => {
    let next = 0;
    return within(row, 'td', 'th').map((cell) => {
      while ((freeFrom[next] ?? 0) > index) next++;
      const column = next;
      const columns = Math.min(spanOf(cell, 'colspan') || 1, MAX_COLUMN_SPAN);
      const end = index + (spanOf(cell, 'rowspan') || rows.length);
      for (; next < column + columns; next++) freeFrom[next] = end;
      return { cell, column, columns, rows: rows.slice(index, end) };
    });
  });
}

function spanOf(cell: Element, name: string): number {
  return Number(/^\s*\d+/.exec(attribute(cell, name) ?? '')?.[0] ?? 1);
}

/** Pandoc takes the width from the `col` elements, or else from a row that shows all of it. */
function showWidth(table: Element, cells: Placed[], width: number): void {
  for (const group of within(table, 'colgroup')) if (within(group, 'col').length !== width) replace(group);
  const row = cells[0]?.rows[0];
  const last = cells.findLast(({ rows }) => rows[0] === row);
  if (!row || !last) return;
  for (let column = last.column + last.columns; column < width; column++)
    tree.appendChild(row, create(last.cell.tagName));
}

function within(parent: Element, ...names: string[]): Element[] {
  return parent.childNodes.filter((node) => tree.isElementNode(node)).filter(({ tagName }) => names.includes(tagName));
}
