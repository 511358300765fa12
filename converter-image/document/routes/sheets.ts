/** From workbooks, delimited text and the tables of a web page. */
import { readFile } from 'node:fs/promises';
import { SEPARATORS } from '../../../core/catalog/document.ts';
import { ConversionFailure, type Task } from '../../engine.ts';
import { listed } from '../../findings.ts';
import { toMarkdown } from '../blocks.ts';
import { readTable, toCsv } from '../csv.ts';
import { embedPictures, readPage } from '../html/index.ts';
import { saveAs } from '../office-formats.ts';
import { rewriteWorkbook } from '../rewrites/workbooks/open.ts';
import { type Sheet, toFlatSheets, toWebPage } from '../table-markup.ts';
import { readText } from '../text.ts';
import { readWebTables } from '../web-tables.ts';
import { outlineOf, rowsOf } from './outline.ts';
import { type Route, write } from './route.ts';

/** LibreOffice writes a cell's note into the page, whatever the sheet says. */
const NOTE = /<a class="comment-indicator"><\/a>\s*|<comment>.*?<\/comment>/gs;
/** It resolves a relative link against its own directory. */
const WORKER_DIRECTORY = /(?<=href=")file:\/\/\/[^"]*\/office-\w{6}\/(desk\/)?/g;

export function isSheetWork({ task, target }: Route): boolean {
  if (task.source === 'html') return ['csv', 'xlsx', 'ods'].includes(target);
  return ['xlsx', 'xls', 'ods', 'csv', 'tsv'].includes(task.source);
}

export function fromSheets(route: Route): Promise<string> {
  if (route.task.source === 'html') return fromWebTables(route);
  return ['csv', 'tsv'].includes(route.task.source) ? fromDelimited(route) : fromWorkbook(route);
}

async function fromDelimited({ office, task, target }: Route): Promise<string> {
  const chosen = Object.entries(SEPARATORS).find(([name]) => name === task.params.input_separator)?.[1];
  const table = readTable(await readText(task), task.source === 'tsv' ? SEPARATORS.tab : SEPARATORS.comma, chosen);
  if (table.isUnsure) {
    const [name] = Object.entries(SEPARATORS).find(([, separator]) => separator === table.separator) ?? [];
    const advice = 'If the columns look wrong, set input_separator.';
    task.warn('encoding_guessed', `The cells were split at each ${name}, but another separator fits too. ${advice}`);
  }
  task.progress(0);
  if (target === 'csv') return write(task, 'csv', toCsv(table));
  if (target === 'md') return write(task, 'md', toMarkdown(rowsOf(table)));
  if (target === 'html') return write(task, 'html', toWebPage(table));
  const path = await write(task, 'fods', toFlatSheets([{ ...table, name: 'Sheet1' }]));
  return saveAs(office, task, { path, format: 'fods' }, target);
}

async function fromWebTables({ office, task, target }: Route): Promise<string> {
  const tables = readWebTables(await readPage(task));
  const [first] = tables;
  if (!first) {
    throw new ConversionFailure('invalid_input', 'The page has no table. For its text, convert it to txt or md.');
  }
  task.progress(0);
  if (target === 'csv') return write(task, 'csv', toCsv(chooseTable(task, first, tables)));
  const pictured = tables.filter(({ hasPictures }) => hasPictures).map(({ name }) => `"${name}"`);
  if (pictured.length > 0) task.warn('content_omitted', `The pictures in ${listed(pictured)} are left out.`);
  return saveAs(office, task, { path: await write(task, 'fods', toFlatSheets(tables)), format: 'fods' }, target);
}

function chooseTable(task: Task, first: Sheet, tables: Sheet[]): Sheet {
  const wanted = task.params.sheet?.toString().toLowerCase();
  const names = tables.map(({ name }) => `"${name}"`);
  if (wanted === undefined) {
    const message = `The csv holds ${names[0]}, and not ${listed(names.slice(1))}. Choose another with the option sheet.`;
    if (tables.length > 1) task.warn('content_omitted', message);
    return first;
  }
  const table = tables.find(({ name }) => name.toLowerCase() === wanted) ?? tables[Number(wanted) - 1];
  if (table) return table;
  throw new ConversionFailure('invalid_option', `sheet names no table of this page. It has ${listed(names)}.`);
}

async function fromWorkbook(route: Route): Promise<string> {
  const { office, task, target } = route;
  const file = await rewriteWorkbook(task);
  task.progress(0);
  if (target === 'md') return outlineOf(route, file);
  const path = await saveAs(office, task, file, target);
  if (target !== 'html') return path;
  const page = (await readFile(path, 'utf8')).replaceAll(NOTE, '').replaceAll(WORKER_DIRECTORY, '');
  return write(task, 'html', embedPictures(page, task.directory, task.preserveMetadata));
}
