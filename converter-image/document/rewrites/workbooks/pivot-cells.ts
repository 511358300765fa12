/** LibreOffice builds each pivot table anew, with labels of its own. Without its definition, the stored cells stay. */
import type { Task } from '../../../engine.ts';
import type { Parts } from '../parts.ts';
import { keepsFormulas } from './markup.ts';

export async function keepPivotCells(parts: Parts, task: Task): Promise<void> {
  if (keepsFormulas(task)) return;
  for (const name of parts.names(/^xl\/pivot(Tables|Cache)\//i)) parts.remove(name);
}
