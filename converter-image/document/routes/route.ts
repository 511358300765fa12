import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { FormatName } from '../../../core/catalog/formats.ts';
import type { Task } from '../../engine.ts';
import type { Office } from '../office.ts';

export interface Route {
  office: Office;
  task: Task;
  /** The task's target, or pdf on the way to page images. */
  target: FormatName;
}

/** These have structure but no layout, and Pandoc writes them. */
export function isUnpaged(target: FormatName): target is 'txt' | 'md' | 'html' | 'epub' {
  return ['txt', 'md', 'html', 'epub'].includes(target);
}

export async function write(task: Task, ending: string, text: string | AsyncIterable<string>): Promise<string> {
  const path = join(task.directory, `text.${ending}`);
  await pipeline(typeof text === 'string' ? [text] : text, createWriteStream(path), { signal: task.signal });
  return path;
}
