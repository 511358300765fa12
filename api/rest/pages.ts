/** Lists, a page at a time. A cursor holds the position of the last item of the page before. */
import type { Collection, Filter, FindOptions } from 'mongodb';
import { invalidField } from './errors.ts';
import type { Call } from './operation.ts';

const DEFAULT_LIMIT = 20;

export interface Page<Item> {
  data: Item[];
  next_cursor: string | null;
}

interface List<Item> {
  /** What every position in this list looks like. */
  shape: RegExp;
  positionOf: (item: Item) => string;
  find: (limit: number, after: string | undefined) => Promise<Item[]>;
}

export async function readPage<Item>({ query }: Call, { shape, positionOf, find }: List<Item>): Promise<Page<Item>> {
  const after = query.cursor || undefined;
  if (after && !shape.test(after)) throw invalidField('cursor', 'must be the next_cursor of a page of this list');
  const limit = Number(query.limit ?? DEFAULT_LIMIT);
  // One more than the page holds tells whether another follows.
  const items = await find(limit + 1, after);
  const last = items.length > limit ? items[limit - 1] : undefined;
  return { data: items.slice(0, limit), next_cursor: last ? positionOf(last) : null };
}

/** Newest first, as ids of one kind sort by age. */
export function pageById<Item extends { _id: string }>(
  collection: Collection<Item>,
  filter: Filter<Item>,
  call: Call,
  options?: Pick<FindOptions, 'hint' | 'projection'>,
): Promise<Page<Item>> {
  return readPage(call, {
    shape: /^[a-z]{3}-[a-z\d]{26}$/,
    positionOf: (item) => item._id,
    find(limit, after) {
      const rest = after ? { ...filter, _id: { $lt: after } } : filter;
      return collection.find<Item>(rest as Filter<Item>, { sort: { _id: -1 }, limit, ...options }).toArray();
    },
  });
}
