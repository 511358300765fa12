import { printTable } from '../terminal/table.ts';
import { printJson } from '../terminal/text.ts';

export interface Flags {
  json?: boolean;
  limit?: number;
}

/** The text of each column, by its heading. */
export type Columns<Item> = Record<string, (item: Item) => string | number | null>;

export function show<Item extends object>(found: Item | Item[], columns: Columns<Item>, { json }: Flags): void {
  if (json) return printJson(found);
  const items = Array.isArray(found) ? found : [found];
  const rows = items.map((item) => Object.values(columns).map((cellOf) => `${cellOf(item) ?? ''}`));
  printTable([Object.keys(columns), ...rows]);
}

export async function showList<Item extends object>(
  list: AsyncIterable<Item>,
  columns: Columns<Item>,
  flags: Flags,
): Promise<void> {
  const items = await Array.fromAsync(list);
  show(items, columns, flags);
  if (items.length === flags.limit && !flags.json) console.error('There may be more. Raise --limit to see them.');
}

export function toSecond(time: string | null): string {
  return time?.replace(/\.\d+/, '') ?? '';
}
