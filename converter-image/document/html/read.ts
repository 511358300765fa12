import type { Task } from '../../engine.ts';
import { readText } from '../text.ts';

/** The input's HTML, decoded. */
export function readPage(task: Task): Promise<string> {
  return readText(task, declaredEncoding);
}

export function declaredEncoding(head: string): string | undefined {
  return /<(?:meta[^>]{0,200}?charset|\?xml[^>]{0,200}?encoding)\s*=\s*["']?\s*([\w-]+)/i.exec(head)?.[1];
}
