/** LibreOffice calculates today's date, the file's name and other programs' formulas again, unless they are gone. */
import type { Task } from '../../../engine.ts';
import type { Parts } from '../parts.ts';
import { editPart, keepsFormulas } from './markup.ts';

const CELL = /<table:(?:covered-)?table-cell(?:\s+[\w:-]+=(?:"[^"]*"|'[^']*'))+\s*>/g;
const FORMULA = /\stable:formula=(?:"[^"]*"|'[^']*')/;
/** An error's text is not its value, and a link is made by its formula. */
const NEEDS_FORMULA = /calcext:value-type="error"|\bHYPERLINK\(/i;

export async function keepStoredOdsResults(parts: Parts, task: Task): Promise<void> {
  if (keepsFormulas(task)) return;
  const settle = (cell: string): string =>
    cell.includes('office:value-type=') && !NEEDS_FORMULA.test(cell) ? cell.replace(FORMULA, '') : cell;
  await editPart(parts, 'content.xml', 'table:formula=', (xml) => xml.replaceAll(CELL, settle));
}
