/** Excel's XML Spreadsheet 2003. LibreOffice drops its booleans and errors, and calculates all its formulas again. */
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Task } from '../../../engine.ts';
import { damaged } from '../../failures.ts';
import { declaredEncoding } from '../../html/index.ts';
import { readText } from '../../text.ts';
import { keepsFormulas } from './markup.ts';

const BOOLEAN = /(:Type=["'])Boolean(["'][^<>]*>)\s*([01])/g;
const ERROR = /(:Type=["'])Error(?=["'])/g;
/** Templates leave spaces around a number, or no number at all. Either would show as NaN. */
const NUMBER = /(<(?:\w+:)?Data\s[^<>]*:Type=["'](?:Number|DateTime)["'][^<>/]*)(?:\/>|>([^<]*)(<\/[\w:]+>))/g;
const RESULT = /:Formula="[^"]*"[^<>]*>\s*<(?:\w+:)?Data\b[^<>]*>([^<]+)/g;
const FORMULA_WITH_RESULT =
  /\s\w+:(?:Formula|ArrayRange)="[^"]*"(?=(?:\s+[\w:]+="[^"]*")*\s*>\s*<(?:\w+:)?Data\b[^<>]*>[^<])/g;

export async function rewriteXmlSpreadsheet(task: Task): Promise<string> {
  const source = await readText(task, declaredEncoding);
  // The reader takes a file that is cut short for a whole one.
  if (!/<\/(\w+:)?Workbook\s*>/.test(source)) throw damaged(task);
  const xml = source
    .replace(/^\s*(<\?xml\s[^>]*>)?/, '<?xml version="1.0" encoding="UTF-8"?>')
    .replaceAll(BOOLEAN, (_, start, end, value) => `${start}String${end}${value === '1' ? 'TRUE' : 'FALSE'}`)
    .replaceAll(NUMBER, (_, start, value = '', end) => (value.trim() ? `${start}>${value.trim()}${end}` : ''))
    .replaceAll(ERROR, '$1String');
  const path = join(task.directory, 'rewritten.xml');
  // A library that cannot calculate stores a zero for every formula.
  const hasResults = xml.matchAll(RESULT).some(([, result]) => Number(result) !== 0);
  await writeFile(path, keepsFormulas(task) || !hasResults ? xml : xml.replaceAll(FORMULA_WITH_RESULT, ''));
  return path;
}
