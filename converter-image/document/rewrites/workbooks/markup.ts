/** A sheet may have millions of cells, too many for a DOM, so the rewrites of workbooks work on its text. */
import { constants } from 'node:buffer';
import type { Task } from '../../../engine.ts';
import type { Parts } from '../parts.ts';

/** Empty unless the part holds `sign`. Read as Latin-1, its bytes can be written back unchanged. */
export async function readPart(parts: Parts, name: string, sign: string): Promise<string> {
  const bytes = await parts.read(name);
  return bytes.includes(sign) && bytes.length <= constants.MAX_STRING_LENGTH / 2 ? bytes.toString('latin1') : '';
}

/** Rewrites a part that holds `sign`. */
export async function editPart(parts: Parts, name: string, sign: string, edit: (xml: string) => string): Promise<void> {
  const xml = await readPart(parts, name, sign);
  if (xml === '') return;
  const edited = edit(xml);
  if (edited !== xml) parts.write(name, Buffer.from(edited, 'latin1'));
}

/** A workbook goes on calculating, so it keeps its formulas. Other targets show only their results. */
export function keepsFormulas({ target }: Task): boolean {
  return target === 'xlsx' || target === 'ods';
}
