import type { Filter, FindCursor } from 'mongodb';
import { LISTING_INDEXES } from '../../core/records/database.ts';
import { type ConversionRecord, STATUSES } from '../../core/records/types.ts';
import type { Services } from '../services.ts';
import { type Page, type PageArgs, positionIn, readPage } from './pages.ts';
import type { QueryConversionsArgs } from './schema.generated.ts';
import { storedWorkerTypes } from './worker-types.ts';

type Search = QueryConversionsArgs & PageArgs;

export function searchConversions(services: Services, search: Search): Promise<Page<ConversionRecord>> {
  // Only failed conversions have a code. MongoDB would read all that have it to learn that.
  const isImpossible = search.errorCode && search.status && search.status !== 'failed';
  return readPage(
    search,
    async (limit) => (isImpossible ? [] : find(services, search).limit(limit).toArray()),
    (record) => `${record.queuedAt.getTime()} ${record._id}`,
  );
}

function find({ database, catalog }: Services, search: Search): FindCursor<ConversionRecord> {
  const { accountId, status, workerType, className, errorCode, bulkId } = search;
  const hint = indexFor(search);
  // Given every value of a field that is not filtered on, MongoDB merges one ordered scan for each, and sorts nothing.
  const filter: Filter<ConversionRecord> = {
    accountId: accountId || undefined,
    bulkId: bulkId || undefined,
    'error.code': errorCode ?? undefined,
    status: status ?? ('status' in hint ? { $in: STATUSES } : undefined),
    workerType: workerType || 'workerType' in hint ? { $in: storedWorkerTypes(catalog, workerType) } : undefined,
    $or: className
      ? [{ 'resolved.className': className }, { resolved: { $exists: false }, workerType: className }]
      : undefined,
    ...timeFilter(search),
  };
  return database.conversions.find(filter, { hint, sort: { queuedAt: -1, _id: -1 } });
}

function indexFor({ accountId, status, workerType, errorCode, bulkId }: Search): Record<string, 1 | -1> {
  if (bulkId) return LISTING_INDEXES.bulk;
  if (errorCode) return accountId ? LISTING_INDEXES.accountAndError : LISTING_INDEXES.error;
  if (status || workerType) return accountId ? LISTING_INDEXES.accountAndStatus : LISTING_INDEXES.status;
  return accountId ? LISTING_INDEXES.account : LISTING_INDEXES.all;
}

function timeFilter(search: Search): Filter<ConversionRecord> {
  const { since, until } = search;
  const [time, id] = positionIn(search, /^\d{1,15} [\w-]+$/)?.split(' ') ?? [];
  const last = time ? new Date(Number(time)) : undefined;
  if (!since && !until && !last) return {};
  return {
    queuedAt: { $gte: since ?? undefined, $lt: until ?? undefined, $lte: last },
    // The conversions of a bulk share their millisecond, so a page can end among them.
    ...(last && { $nor: [{ queuedAt: last, _id: { $gte: id } }] }),
  };
}
