/** In a table's total row, `[Price]` may stand for `Stock[Price]`. LibreOffice knows only the longer form. */
import type { Parts } from '../parts.ts';
import { editPart } from './markup.ts';
import { named } from './table-looks.ts';
import { columnOf, tablePartsOf } from './tables.ts';

const SHORT_TOTAL = /\sr=["']([A-Z]{1,3})(\d+)["'][^<>]*>\s*<(?:\w+:)?f>SUBTOTAL\(\d+,(?=\[)/g;

export async function nameTotalledTables(parts: Parts): Promise<void> {
  for (const sheet of parts.names(/^xl\/worksheets\/[^/]+\.xml$/)) {
    for (const table of (await tablePartsOf(parts, sheet)).flatMap((part) => named(part, 'table'))) {
      const [, from = '', to = '', bottom] = /^([A-Z]+)\d+:([A-Z]+)(\d+)$/.exec(table.getAttribute('ref') ?? '') ?? [];
      const name = table.getAttribute('displayName')?.replaceAll(/\W/gu, (sign) => `&#${sign.codePointAt(0)};`) ?? '';
      const withName = (start: string, letters: string, row: string): string =>
        row === bottom && columnOf(from) <= columnOf(letters) && columnOf(letters) <= columnOf(to)
          ? start + name
          : start;
      await editPart(parts, sheet, 'SUBTOTAL(', (xml) => xml.replaceAll(SHORT_TOTAL, withName));
    }
  }
}
