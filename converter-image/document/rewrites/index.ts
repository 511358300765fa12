/** Where no setting of an engine gives the right result, the input is rewritten first. Each rewrite has a file here. */
import { join } from 'node:path';
import type { FormatName } from '../../../core/catalog/formats.ts';
import type { Task } from '../../engine.ts';
import { readEnds } from '../file-ends.ts';
import { BOOK_REWRITES } from './books/index.ts';
import { respellParts } from './part-names.ts';
import { Parts, type Rewrite } from './parts.ts';
import { WORD_REWRITES } from './word/index.ts';
import { WORKBOOK_REWRITES } from './workbooks/index.ts';

const REWRITES: Partial<Record<FormatName, Rewrite[]>> = {
  docx: [respellParts, ...WORD_REWRITES],
  xlsx: [respellParts, ...WORKBOOK_REWRITES],
  pptx: [respellParts],
  epub: BOOK_REWRITES,
};

/** Gives the path of the file that an engine should open: the input itself, if it needs no mending. */
export async function rewriteInput(task: Task): Promise<string> {
  if (!(await readEnds(task.input, 2)).head.startsWith('PK')) return task.input;
  const parts = await Parts.open(task);
  for (const rewrite of REWRITES[task.source] ?? []) await rewrite(parts, task);
  if (!parts.isChanged) return task.input;
  const path = join(task.directory, `rewritten.${task.source}`);
  await parts.save(path);
  return path;
}
