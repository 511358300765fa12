/** Which programs a pair goes through. Each step gives the path of what it wrote. */
import { createWriteStream } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { SEPARATORS } from '../../core/catalog/document.ts';
import type { FormatName } from '../../core/catalog/formats.ts';
import type { Task } from '../engine.ts';
import { readTable, toCsv } from './csv.ts';
import { repackBook } from './epub.ts';
import { declaredEncoding, embedPictures, isolatePage, recodePage } from './html.ts';
import { isOfficeFormat, type OfficeFile, saveAs } from './office-formats.ts';
import type { Office } from './office.ts';
import { checkPackage } from './package-limits.ts';
import { pandoc, type PandocFile } from './pandoc.ts';
import { isOddlySpelt, respellParts } from './part-names.ts';
import { toFlatSheet, toWebPage } from './table-markup.ts';
import { readText } from './text.ts';

interface Route {
  office: Office;
  task: Task;
  target: FormatName;
}

/** Converts any source but PDF. */
export async function convertDocument(office: Office, task: Task, target: FormatName): Promise<string> {
  const route = { office, task, target };
  const { source, input } = task;
  if (source === 'csv' || source === 'tsv') return fromDelimited(route);
  if (source === 'txt' || source === 'md') return fromText(route, source);
  if (source === 'html') return fromHtml(route);
  const parts = await checkPackage(task);
  task.progress(0);
  if (!isOfficeFormat(source)) return throughPandoc(route, { path: await repackBook(task), format: 'epub' });
  return throughOffice(route, { path: parts.some(isOddlySpelt) ? await respellParts(task) : input, format: source });
}

async function fromDelimited({ office, task, target }: Route): Promise<string> {
  const chosen = Object.entries(SEPARATORS).find(([name]) => name === task.params.input_separator)?.[1];
  const table = readTable(await readText(task), task.source === 'tsv' ? SEPARATORS.tab : SEPARATORS.comma, chosen);
  task.progress(0);
  if (target === 'csv') return write(task, 'csv', toCsv(table));
  if (target === 'html') return write(task, 'html', toWebPage(table));
  return saveAs(office, task, { path: await write(task, 'fods', toFlatSheet(table)), format: 'fods' }, target);
}

async function fromText(route: Route, format: 'txt' | 'md'): Promise<string> {
  const { office, task, target } = route;
  const path = await write(task, format, await readText(task));
  task.progress(0);
  if (target === format) return path;
  if (format === 'md' || isUnpaged(target)) return throughPandoc(route, { path, format });
  return saveAs(office, task, { path, format }, target);
}

async function fromHtml(route: Route): Promise<string> {
  const { office, task, target } = route;
  const source = await readText(task, declaredEncoding);
  task.progress(0);
  if (target === 'html') return write(task, 'html', recodePage(source, task.preserveMetadata));
  const path = await write(
    task,
    'html',
    isolatePage(source, task.preserveMetadata, { keepImageLinks: target === 'md' }),
  );
  const file = { path, format: 'html' } as const;
  return isUnpaged(target) ? throughPandoc(route, file) : saveAs(office, task, file, target);
}

async function throughOffice({ office, task, target }: Route, file: OfficeFile): Promise<string> {
  if (!isUnpaged(target)) return saveAs(office, task, file, target);
  if (['xlsx', 'xls', 'ods'].includes(file.format)) {
    const page = await readFile(await saveAs(office, task, file, 'html'), 'utf8');
    return write(task, 'html', embedPictures(page, task.directory, task.preserveMetadata));
  }
  const path = await saveAs(office, task, file, 'docx', { flatten: true });
  return pandoc(task, { path, format: 'docx', properties: join(task.directory, 'properties.json') }, target);
}

async function throughPandoc({ office, task, target }: Route, file: PandocFile): Promise<string> {
  if (isUnpaged(target)) return pandoc(task, file, target);
  const path = await pandoc(task, file, 'docx');
  return target === 'docx' ? path : saveAs(office, task, { path, format: 'docx' }, target);
}

function isUnpaged(target: FormatName): target is 'txt' | 'md' | 'html' | 'epub' {
  return ['txt', 'md', 'html', 'epub'].includes(target);
}

async function write(task: Task, ending: string, text: string | AsyncIterable<string>): Promise<string> {
  const path = join(task.directory, `text.${ending}`);
  await pipeline(typeof text === 'string' ? [text] : text, createWriteStream(path), { signal: task.signal });
  return path;
}
