/** Which programs a pair goes through. Each step gives the path of what it wrote. */
import type { FormatName } from '../../../core/catalog/formats.ts';
import type { Task } from '../../engine.ts';
import type { Office } from '../office.ts';
import { fromMarkup, isMarkup } from './markup.ts';
import { fromOfficeDocument } from './office.ts';
import { fromSheets, isSheetWork } from './sheets.ts';

/** Converts any source but PDF. */
export function convertDocument(office: Office, task: Task, target: FormatName): Promise<string> {
  const route = { office, task, target };
  if (isSheetWork(route)) return fromSheets(route);
  return isMarkup(task.source) ? fromMarkup(route) : fromOfficeDocument(route);
}
