/** From workbooks and delimited text. */
import { readFile } from 'node:fs/promises';
import { SEPARATORS } from '../../../core/catalog/document.ts';
import { readTable, toCsv } from '../csv.ts';
import { embedPictures } from '../html/index.ts';
import { type OfficeFormat, saveAs } from '../office-formats.ts';
import { rewriteInput } from '../rewrites/index.ts';
import { toFlatSheet, toWebPage } from '../table-markup.ts';
import { readText } from '../text.ts';
import { type Route, write } from './route.ts';

export function isSheetWork({ task }: Route): boolean {
  return ['xlsx', 'xls', 'ods', 'csv', 'tsv'].includes(task.source);
}

export function fromSheets(route: Route): Promise<string> {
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
  if (target === 'html') return write(task, 'html', toWebPage(table));
  return saveAs(office, task, { path: await write(task, 'fods', toFlatSheet(table)), format: 'fods' }, target);
}

async function fromWorkbook({ office, task, target }: Route): Promise<string> {
  const file = { path: await rewriteInput(task), format: task.source as OfficeFormat };
  task.progress(0);
  const path = await saveAs(office, task, file, target);
  if (target !== 'html') return path;
  return write(task, 'html', embedPictures(await readFile(path, 'utf8'), task.directory, task.preserveMetadata));
}
