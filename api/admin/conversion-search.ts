import type { Filter, FindCursor } from 'mongodb';
import { LISTING_INDEXES } from '../../core/records/database.ts';
import { type ConversionRecord, type Status, STATUSES } from '../../core/records/types.ts';
import type { Services } from '../services.ts';
import { type Page, type PageArgs, positionIn, readPage } from './pages.ts';
import type { QueryConversionsArgs } from './schema.generated.ts';
import { storedWorkerTypes } from './worker-types.ts';

type Search = QueryConversionsArgs & PageArgs;
type TimeField = 'queuedAt' | 'finishedAt';

export function searchConversions(services: Services, search: Search): Promise<Page<ConversionRecord>> {
  return readPage(
    search,
    async (limit) => (statusesOf(search).length > 0 ? find(services, search).limit(limit).toArray() : []),
    (record) => `${record[orderOf(search)]?.getTime()} ${record._id}`,
  );
}

function find({ database, catalog }: Services, search: Search): FindCursor<ConversionRecord> {
  const { accountId, workerType, className, errorCode, bulkId, requestId } = search;
  const hint = indexFor(search);
  // Given every value of a field that is not filtered on, MongoDB merges one ordered scan for each, and sorts nothing.
  const filter: Filter<ConversionRecord> = {
    accountId: accountId || undefined,
    bulkId: bulkId || undefined,
    requestId: requestId ? { $in: [requestId, requestId.toLowerCase()] } : undefined,
    'error.code': errorCode ?? undefined,
    status: { $in: statusesOf(search) },
    workerType: workerType || 'workerType' in hint ? { $in: storedWorkerTypes(catalog, workerType) } : undefined,
    $or: className
      ? [{ 'resolved.className': className }, { resolved: { $exists: false }, workerType: className }]
      : undefined,
    $and: [
      within('queuedAt', search.since, search.until),
      within('finishedAt', search.finishedSince, search.finishedUntil),
      pastCursor(search),
    ],
  };
  return database.conversions.find(filter, { hint, sort: { [orderOf(search)]: -1, _id: -1 } });
}

/** Only failed conversions have a code. MongoDB would read all that have it to learn that. */
function statusesOf({ status, statuses, errorCode }: Search): Status[] {
  return (statuses ?? STATUSES).filter((each) => each === (status ?? each) && (!errorCode || each === 'failed'));
}

function orderOf({ finishedSince, finishedUntil }: Search): TimeField {
  return finishedSince || finishedUntil ? 'finishedAt' : 'queuedAt';
}

function indexFor(search: Search): Record<string, 1 | -1> {
  const { accountId, status, statuses, workerType, errorCode, bulkId, requestId } = search;
  if (bulkId) return LISTING_INDEXES.bulk;
  if (requestId) return LISTING_INDEXES.request;
  if (orderOf(search) === 'finishedAt')
    return accountId ? LISTING_INDEXES.accountAndFinished : LISTING_INDEXES.finished;
  if (errorCode) return accountId ? LISTING_INDEXES.accountAndError : LISTING_INDEXES.error;
  if (status || statuses || workerType) return accountId ? LISTING_INDEXES.accountAndStatus : LISTING_INDEXES.status;
  return accountId ? LISTING_INDEXES.account : LISTING_INDEXES.all;
}

function within(field: TimeField, since?: Date | null, until?: Date | null): Filter<ConversionRecord> {
  return since || until ? { [field]: { $gte: since ?? undefined, $lt: until ?? undefined } } : {};
}

function pastCursor(search: Search): Filter<ConversionRecord> {
  const [time, id] = positionIn(search, /^\d{1,15} [\w-]+$/)?.split(' ') ?? [];
  if (!time) return {};
  const [field, last] = [orderOf(search), new Date(Number(time))];
  // The conversions of a bulk share their millisecond, so a page can end among them.
  return { [field]: { $lte: last }, $nor: [{ [field]: last, _id: { $gte: id } }] };
}
