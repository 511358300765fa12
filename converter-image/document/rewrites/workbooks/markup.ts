/** A sheet may have millions of cells, too many for a DOM, so the rewrites of workbooks work on its text. */
import { constants } from 'node:buffer';
import type { Task } from '../../../engine.ts';
import type { Parts } from '../parts.ts';

/** Rewrites a part that holds `sign`. Read as Latin-1, its bytes come back unchanged. */
export async function editPart(parts: Parts, name: string, sign: string, edit: (xml: string) => string): Promise<void> {
  const bytes = await parts.read(name);
  if (!bytes.includes(sign) || bytes.length > constants.MAX_STRING_LENGTH / 2) return;
  const xml = bytes.toString('latin1');
  const edited = edit(xml);
  if (edited !== xml) parts.write(name, Buffer.from(edited, 'latin1'));
}

/** A workbook goes on calculating, so it keeps its formulas. Other targets show only their results. */
export function keepsFormulas({ target }: Task): boolean {
  return target === 'xlsx' || target === 'ods';
}
