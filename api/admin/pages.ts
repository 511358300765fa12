import type { Collection, Filter } from 'mongodb';
import { z } from 'zod';
import { checked, refusal } from './errors.ts';

export const MAX_PAGE_SIZE = 200;

const RANGE = `must be from 1 to ${MAX_PAGE_SIZE}`;
export const pageSize = z.int(RANGE).min(1, RANGE).max(MAX_PAGE_SIZE, RANGE);

export interface PageArgs {
  first: number;
  after?: string | null;
}

export interface Page<Item> {
  nodes: Item[];
  pageInfo: { hasNextPage: boolean; endCursor?: string };
}

/** `find` is asked for one item more than the page holds, which tells whether another follows. */
export async function readPage<Item>(
  args: PageArgs,
  find: (limit: number) => Promise<Item[]>,
  positionOf: (item: Item) => string,
): Promise<Page<Item>> {
  const { first } = checked(z.object({ first: pageSize }), args);
  const items = await find(first + 1);
  const nodes = items.slice(0, first);
  const last = nodes.at(-1);
  const endCursor = last && Buffer.from(positionOf(last)).toString('base64url');
  return { nodes, pageInfo: { hasNextPage: items.length > first, endCursor } };
}

/** The position that a cursor holds, if it has the shape of this list's. */
export function positionIn({ after }: PageArgs, shape: RegExp): string | undefined {
  if (!after) return undefined;
  const position = Buffer.from(after, 'base64url').toString();
  if (!shape.test(position)) throw refusal('BAD_USER_INPUT', 'after must be the endCursor of a page of this list.');
  return position;
}

/** Newest first, as ids of one kind sort by age. */
export function pageById<Item extends { _id: string }>(
  collection: Collection<Item>,
  filter: Filter<Item>,
  args: PageArgs,
  projection?: Record<string, number>,
): Promise<Page<Item>> {
  const last = positionIn(args, /^[a-z]{3}-[\w-]+$/);
  const rest = last ? { ...filter, _id: { $lt: last } } : filter;
  const find = (limit: number): Promise<Item[]> =>
    collection.find<Item>(rest as Filter<Item>, { sort: { _id: -1 }, limit, projection }).toArray();
  return readPage(args, find, (item) => item._id);
}
