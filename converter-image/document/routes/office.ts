/** From the documents of word processors, and from slides. */
import { join } from 'node:path';
import { type OfficeFormat, saveAs } from '../office-formats.ts';
import type { Insert } from '../office.ts';
import { pandoc } from '../pandoc.ts';
import { rewriteInput } from '../rewrites/index.ts';
import { extractChunks } from '../rewrites/word/chunks.ts';
import { outlineOf } from './outline.ts';
import { isUnpaged, type Route } from './route.ts';

export async function fromOfficeDocument(route: Route): Promise<string> {
  const { office, task, target } = route;
  const inserts: Insert[] = [];
  const file = { path: await rewriteInput(task, [extractChunks(inserts)]), format: task.source as OfficeFormat };
  task.progress(0);
  if (!isUnpaged(target)) return saveAs(office, task, file, target, { inserts });
  if (['pptx', 'ppt', 'odp'].includes(file.format)) return outlineOf(route, file);
  const path = await saveAs(office, task, file, 'docx', { flatten: true, inserts });
  return pandoc(task, { path, format: 'docx', properties: join(task.directory, 'properties.json') }, target);
}
