import type { Task } from '../../engine.ts';
import { runQpdf } from '../../qpdf.ts';

export type Dictionary = Record<string, unknown>;

/**
 * The objects of a PDF that have one of these names as a key or a value, by qpdf's keys (`obj:4 0 R`). The dump is read
 * an object at a time. Poppler draws some files that qpdf cannot read, and those give no objects.
 */
export async function findObjects(task: Task, inputFile: string, names: string[]): Promise<Map<string, unknown>> {
  const found = new Map<string, unknown>();
  let lines: string[] = [];
  const onLine = (line: string): void => {
    if (line.startsWith('      "obj:')) lines = [];
    if (!/^ {6}\},?$/.test(line)) return void lines.push(line);
    const text = lines.splice(0).join('');
    if (!text.startsWith('      "obj:') || !names.some((name) => text.includes(`"${name}"`))) return;
    for (const [key, { value }] of Object.entries(JSON.parse(`{${text}}}`) as Record<string, Dictionary>)) {
      if (value !== undefined) found.set(key, value);
    }
  };
  await runQpdf(task, { inputFile, json: '2', jsonKey: ['qpdf'], decodeLevel: 'none' }, { onLine });
  return found;
}

/** A value and all the dictionaries inside it. */
export function dictionariesIn(value: unknown): Dictionary[] {
  if (typeof value !== 'object' || value === null) return [];
  const inner = Object.values(value).flatMap(dictionariesIn);
  return Array.isArray(value) ? inner : [value as Dictionary, ...inner];
}
