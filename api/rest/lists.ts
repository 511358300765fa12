/** An account's conversions and files, newest first. A page reads hardly more than it shows, however many there are. */
import type { Filter } from 'mongodb';
import { type Database, FILE_LISTING_INDEX, LISTING_INDEXES } from '../../core/records/database.ts';
import { type ConversionRecord, type ReadyFile, type Status, STATUSES } from '../../core/records/types.ts';
import { type Snapshot, snapshotOf } from '../../core/snapshots.ts';
import type { Services } from '../services.ts';
import { presentFile } from './files.ts';
import type { Call, Reply, Schemas } from './operation.ts';
import { type Page, pageById, readPage } from './pages.ts';
import { timeIn } from './times.ts';

interface Search {
  hint: Record<string, 1 | -1>;
  filter: Filter<ConversionRecord>;
}

export async function listConversions({ database, store }: Services, call: Call): Promise<Reply<Page<Snapshot>>> {
  const page = await readPage(call, {
    shape: /^\d{1,15}\.cnv-\w+$/,
    positionOf: (record: ConversionRecord) => `${record.queuedAt.getTime()}.${record._id}`,
    async find(limit, after) {
      const times = timeFilter(call, after);
      const { hint, filter } = await searchFor(database, call);
      const sort = { queuedAt: -1, _id: -1 } as const;
      return database.conversions
        .find({ ...filter, ...times }, { hint, sort, limit, projection: { 'attempts.log': 0 } })
        .toArray();
    },
  });
  const data = await Promise.all(page.data.map((record) => snapshotOf(store, record)));
  return { status: 200, body: { ...page, data } };
}

/** Given every value of an index's field that is not filtered on, MongoDB merges one ordered scan for each. */
async function searchFor({ conversions }: Database, { caller, query }: Call): Promise<Search> {
  const { reference, bulk_id: bulkId } = query;
  const status = query.status as Status | undefined;
  const filter = { accountId: caller.account._id, status, reference, bulkId };
  if (bulkId !== undefined) return { hint: LISTING_INDEXES.bulk, filter };
  if (reference !== undefined) {
    return { hint: LISTING_INDEXES.reference, filter: { ...filter, status: status ?? { $in: STATUSES } } };
  }
  if (!status) return { hint: LISTING_INDEXES.account, filter };
  const workerTypes = await conversions.distinct('workerType', filter);
  return { hint: LISTING_INDEXES.accountAndStatus, filter: { ...filter, workerType: { $in: workerTypes } } };
}

function timeFilter(call: Call, after: string | undefined): Filter<ConversionRecord> {
  const [since, until] = [timeIn(call, 'created_after'), timeIn(call, 'created_before')];
  const [time, id] = after?.split('.') ?? [];
  const last = time ? new Date(Number(time)) : undefined;
  return {
    queuedAt: { $gte: since ?? new Date(0), $lt: until, $lte: last },
    // The conversions of a bulk share their millisecond, so a page can end among them.
    ...(last && { $nor: [{ queuedAt: last, _id: { $gte: id } }] }),
  };
}

export async function listFiles({ database }: Services, call: Call): Promise<Reply<Page<Schemas['File']>>> {
  const usable = { accountId: call.caller.account._id, state: 'ready', expiresAt: { $gt: new Date() } } as const;
  const page = await pageById(database.files, usable, call, { hint: FILE_LISTING_INDEX });
  return { status: 200, body: { ...page, data: (page.data as ReadyFile[]).map(presentFile) } };
}
