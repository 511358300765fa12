/** Slides and sheets to Markdown. */
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { type Block, toMarkdown } from '../blocks.ts';
import type { Table } from '../csv.ts';
import { type OfficeFile, saveAs } from '../office-formats.ts';
import { type Route, write } from './route.ts';

/** LibreOffice writes no Markdown, so `bridge/outline.py` lists the blocks. */
export async function outlineOf({ office, task }: Route, file: OfficeFile): Promise<string> {
  await saveAs(office, task, file, 'md');
  return write(task, 'md', toMarkdown(blocksIn(join(task.directory, 'outline.jsonl'))));
}

async function* blocksIn(path: string): AsyncGenerator<Block> {
  await using file = await open(path);
  for await (const line of file.readLines()) yield JSON.parse(line) as Block;
}

/** Delimited text has no name to head it, and its rows may differ in length. */
export async function* rowsOf(table: Table): AsyncGenerator<Block> {
  let [width, isFirst] = [0, true];
  for await (const { length } of table.rows()) width = Math.max(width, length);
  for await (const row of table.rows()) {
    if (row.every((cell) => cell.trim() === '')) continue;
    yield { kind: 'row', isFirst, cells: Array.from({ length: width }, (_, column) => row[column] ?? '') };
    isFirst = false;
  }
}
