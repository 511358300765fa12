/**
 * LibreOffice calculates many formulas again: those of arrays, those that give a date or an error, and all that
 * depend on them. A cell that loses its formula can only show what was stored.
 */
import type { Task } from '../../../engine.ts';
import { listed } from '../../../findings.ts';
import type { Parts } from '../parts.ts';
import { editPart, keepsFormulas, readPart } from './markup.ts';

const WORKBOOK = 'xl/workbook.xml';
const FORMULA_CELL =
  /(?<start><(?:\w+:)?c(?:\s[^<>]*)?>\s*)(?<formula><(?:\w+:)?f\b[^<>]*?(?:\/>|>[^<]*<\/(?:\w+:)?f>))(?<value>\s*<(?:\w+:)?v\b[^<>/]*>(?<result>[^<]*))?/g;
/** These would tell of the worker, not of the owner's computer. */
const ABOUT_THE_MACHINE = /\bCELL\(\s*(?:"|&quot;)filename|\bINFO\(/i;

/** In an array these become errors, whatever was stored: functions that LibreOffice 25.2 lacks, and add-ins. */
const UNKNOWN_IN_ARRAY =
  /^[^>]*\bt=["']array.*(_xll\.|_xludf\.|_xlfn\.(TEXT(SPLIT|BEFORE|AFTER)|[HV]STACK|TAKE|DROP|EXPAND|(CHOOSE|WRAP)(COLS|ROWS)|TO(COL|ROW)|LAMBDA|(GROUP|PIVOT)BY|ANCHORARRAY))/s;

export async function keepStoredResults(parts: Parts, task: Task): Promise<void> {
  const sheets = parts.names(/^xl\/worksheets\/[^/]+\.xml$/i);
  if (await storesNoResults(parts, sheets)) await editPart(parts, WORKBOOK, 'sheets>', askToBeCalculated);
  // The bridge calculates such a file.
  const isStale = /\bfullCalcOnLoad=["'](1|true)/.test(String(await parts.read(WORKBOOK)));
  const keepsAll = isStale || keepsFormulas(task);
  const settled: string[] = [];
  for (const name of sheets) {
    await editPart(parts, name, 'f>', (xml) => withoutFormulas(xml, keepsAll, settled));
  }
  if (settled.length > 0 && keepsFormulas(task)) {
    const message = `The formula in ${listed(settled)} cannot be carried over. Its stored result stands in its place.`;
    task.warn('content_omitted', message);
  }
}

/** A library that cannot calculate stores a zero or nothing for every formula, and may not say so. */
async function storesNoResults(parts: Parts, sheets: string[]): Promise<boolean> {
  let hasFormulas = false;
  for (const name of sheets) {
    for (const { groups = {} } of (await readPart(parts, name, 'f>')).matchAll(FORMULA_CELL)) {
      if (Number(groups.result ?? 0) !== 0) return false;
      hasFormulas = true;
    }
  }
  return hasFormulas;
}

function askToBeCalculated(workbook: string): string {
  if (!/<(\w+:)?calcPr\b/.test(workbook))
    return workbook.replace(/<\/(\w+:|)workbook>/, '<$1calcPr fullCalcOnLoad="1"/>$&');
  return workbook.replace(/\sfullCalcOnLoad=["']\w*["']/, '').replace(/<(\w+:)?calcPr\b/, '$& fullCalcOnLoad="1"');
}

/** `settled` gathers the cells that lose a formula which should have been kept. */
function withoutFormulas(xml: string, keepsAll: boolean, settled: string[]): string {
  // The first cell of a shared formula holds its text for the others.
  const needsShared =
    keepsAll ||
    xml
      .matchAll(FORMULA_CELL)
      .some(({ groups = {} }) => isShared(groups.formula) && !isStored(groups.start, groups.result));
  return xml.replaceAll(FORMULA_CELL, (cell, start: string, formula: string, value?: string, result?: string) => {
    if (!isStored(start, result) || (needsShared && isShared(formula))) return cell;
    if (!keepsAll && !/\bHYPERLINK\(/i.test(formula)) return start + value;
    // Libraries store 0 for a result that they do not know.
    if (result === '0' || !(ABOUT_THE_MACHINE.test(formula) || UNKNOWN_IN_ARRAY.test(formula))) return cell;
    settled.push(/\sr=["'](\w+)/.exec(start)?.[1] ?? 'a cell');
    return start + value;
  });
}

function isShared(formula = ''): boolean {
  return /^[^>]*\bt=["']shared/.test(formula);
}

/** Only a text can be empty. */
function isStored(start = '', result?: string): boolean {
  return result !== undefined && (result !== '' || /\bt=["']str["']/.test(start));
}
