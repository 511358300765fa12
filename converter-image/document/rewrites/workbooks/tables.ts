import { posix } from 'node:path';
import type { Document } from '@xmldom/xmldom';
import type { Parts } from '../parts.ts';

const LETTERS = 26;

/** The definitions of the tables on a sheet. */
export async function tablePartsOf(parts: Parts, sheet: string): Promise<Document[]> {
  const links = String(await parts.read(`xl/worksheets/_rels/${posix.basename(sheet)}.rels`));
  const tables: Document[] = [];
  for (const [name] of links.matchAll(/(?<=Target=["'][^"']*\/)tables\/[^"']+/g)) {
    if ((await parts.read(`xl/${name}`)).length > 0) tables.push(await parts.readXml(`xl/${name}`));
  }
  return tables;
}

export function columnOf(letters: string): number {
  return letters.split('').reduce((column, letter) => column * LETTERS + Number.parseInt(letter, 36) - 9, 0);
}

export function lettersOf(column: number): string {
  if (column === 0) return '';
  return lettersOf(Math.floor((column - 1) / LETTERS)) + (((column - 1) % LETTERS) + 10).toString(36).toUpperCase();
}
