import type { Collection, Filter } from 'mongodb';
import { ApiError } from './errors.ts';
import type { Call } from './operation.ts';

/** Newest first, as ids of one kind sort by age. The cursor is the last id of the page before. */
export async function pageById<Item extends { _id: string }>(
  collection: Collection<Item>,
  filter: Filter<Item>,
  { query: { cursor, limit = '20' } }: Call,
): Promise<{ data: Item[]; next_cursor: string | null }> {
  if (cursor && !/^[a-z]{3}-[a-z\d]{26}$/.test(cursor)) {
    const details = { field: 'cursor' };
    throw new ApiError('invalid_request', 'cursor must be the next_cursor of a page of this list.', { details });
  }
  const size = Number(limit);
  const rest = cursor ? { ...filter, _id: { $lt: cursor } } : filter;
  const items = await collection.find<Item>(rest as Filter<Item>, { sort: { _id: -1 }, limit: size + 1 }).toArray();
  return { data: items.slice(0, size), next_cursor: (items[size] && items[size - 1]?._id) ?? null };
}
