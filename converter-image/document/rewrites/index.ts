/** Where no setting of an engine gives the right result, the input is rewritten first. Each rewrite has a file here. */
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { FormatName } from '../../../core/catalog/formats.ts';
import { headOf } from '../../bytes.ts';
import type { Task } from '../../engine.ts';
import { BOOK_REWRITES } from './books/index.ts';
import { respellParts } from './part-names.ts';
import { Parts, type Rewrite } from './parts.ts';
import {
  keepDocResults,
  keepDocxResults,
  keepOdfResults,
  keepRtfResults,
  keepSlideResults,
  markEquationSigns,
} from './word/index.ts';
import { WORKBOOK_REWRITES } from './workbooks/index.ts';

const REWRITES: Partial<Record<FormatName, Rewrite[]>> = {
  docx: [respellParts, keepDocxResults, markEquationSigns],
  odt: [keepOdfResults],
  xlsx: [respellParts, ...WORKBOOK_REWRITES],
  pptx: [respellParts, keepSlideResults],
  odp: [keepOdfResults],
  epub: BOOK_REWRITES,
};

/** For the formats that are no zip archives. Each gives nothing if the file needs no mending. */
const BYTE_REWRITES: Partial<Record<FormatName, (bytes: Buffer, task: Task) => Buffer | undefined>> = {
  doc: keepDocResults,
  rtf: keepRtfResults,
};

/**
 * Gives the path of the file that an engine should open: the input itself, if it needs no mending.
 * `more` are rewrites that have something to tell their caller.
 */
export async function rewriteInput(task: Task, more: Rewrite[] = []): Promise<string> {
  const path = join(task.directory, `rewritten.${task.source}`);
  if (!headOf(task.input, 2).includes('PK')) {
    const bytes = BYTE_REWRITES[task.source]?.(await readFile(task.input), task);
    if (bytes) await writeFile(path, bytes);
    return bytes ? path : task.input;
  }
  const parts = await Parts.open(task);
  for (const rewrite of [...(REWRITES[task.source] ?? []), ...more]) await rewrite(parts, task);
  if (!parts.isChanged) return task.input;
  await parts.save(path);
  return path;
}
