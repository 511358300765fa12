import { join } from 'node:path';
import { headOf } from '../../../bytes.ts';
import type { Task } from '../../../engine.ts';
import type { OfficeFile } from '../../office-formats.ts';
import { rewriteInput } from '../index.ts';
import { Parts } from '../parts.ts';
import { keepStoredOdsResults } from './stored-results-ods.ts';
import { keepStoredXlsResults } from './stored-results-xls.ts';
import { rewriteXmlSpreadsheet } from './xml-spreadsheet.ts';

/** Gives the file that LibreOffice should open for a workbook of any kind, and the format to read it as. */
export async function rewriteWorkbook(task: Task): Promise<OfficeFile> {
  const head = headOf(task.input, 1024).toString('latin1');
  if (task.source === 'xlsx') return { path: await rewriteInput(task), format: 'xlsx' };
  if (task.source === 'ods')
    return { path: head.startsWith('PK') ? await rewriteOds(task) : task.input, format: 'ods' };
  // It may have a byte order mark, and be UTF-16.
  if (/^[\s\0\xef\xbb\xbf\xfe\xff]*</.test(head)) return { path: await rewriteXmlSpreadsheet(task), format: 'xml2003' };
  return { path: await keepStoredXlsResults(task), format: 'xls' };
}

async function rewriteOds(task: Task): Promise<string> {
  const parts = await Parts.open(task);
  await keepStoredOdsResults(parts, task);
  if (!parts.isChanged) return task.input;
  const path = join(task.directory, 'rewritten.ods');
  await parts.save(path);
  return path;
}
