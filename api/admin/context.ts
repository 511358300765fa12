import { type Database, LISTING_INDEXES } from '../../core/records/database.ts';
import type { Account, ApiKey, ConversionRecord, FileRecord, Webhook } from '../../core/records/types.ts';
import { batched } from '../rest/batch.ts';
import type { Services } from '../services.ts';
import { ERASURE_STARTED } from './erase.ts';

type Loader<Item> = (key: string) => Promise<Item | undefined>;

/** Each reads for all the items of a list in one query. */
export interface Loaders {
  account: Loader<Account>;
  apiKey: Loader<ApiKey>;
  conversion: Loader<ConversionRecord>;
  retriesOfConversion: Loader<{ retries: ConversionRecord[] }>;
  erasureOfAccount: Loader<{ startedAt: Date }>;
  file: Loader<FileRecord>;
  webhook: Loader<Webhook>;
  keysOfAccount: Loader<{ keys: ApiKey[] }>;
  conversionsOfAccount: Loader<{ conversions: number; unfinished: number; failed: number }>;
  filesOfAccount: Loader<{ files: number; storedBytes: number }>;
}

export interface Context extends Services {
  load: Loaders;
  canMutate: boolean;
  requestId: string;
}

export function createLoaders({ accounts, apiKeys, audit, conversions, files, webhooks }: Database): Loaders {
  const byId = <Item>(find: (ids: string[]) => { toArray(): Promise<(Item & { _id: string })[]> }): Loader<Item> =>
    batched(
      (ids) => find(ids).toArray(),
      (item) => item._id,
    );
  const countOf = (...statuses: string[]): object => ({ $sum: { $cond: [{ $in: ['$status', statuses] }, 1, 0] } });
  return {
    account: byId<Account>((ids) => accounts.find({ _id: { $in: ids } })),
    apiKey: byId<ApiKey>((ids) => apiKeys.find({ _id: { $in: ids } })),
    conversion: byId<ConversionRecord>((ids) => conversions.find({ _id: { $in: ids } })),
    file: byId<FileRecord>((ids) => files.find({ _id: { $in: ids } })),
    webhook: byId<Webhook>((ids) => webhooks.find({ _id: { $in: ids } })),
    retriesOfConversion: byId((ids) =>
      conversions.aggregate([
        { $match: { retryOf: { $in: ids } } },
        { $sort: { queuedAt: 1 } },
        { $group: { _id: '$retryOf', retries: { $push: '$$ROOT' } } },
      ]),
    ),
    erasureOfAccount: byId((ids) =>
      audit.aggregate([
        { $match: { accountId: { $in: ids }, action: ERASURE_STARTED } },
        { $group: { _id: '$accountId', startedAt: { $min: '$at' } } },
      ]),
    ),
    keysOfAccount: byId((ids) =>
      apiKeys.aggregate([
        { $match: { accountId: { $in: ids } } },
        { $sort: { _id: -1 } },
        { $group: { _id: '$accountId', keys: { $push: '$$ROOT' } } },
      ]),
    ),
    conversionsOfAccount: byId((ids) => {
      const unfinished = countOf('queued', 'scanning', 'processing');
      const group = { _id: '$accountId', conversions: { $sum: 1 }, unfinished, failed: countOf('failed') };
      const hint = LISTING_INDEXES.accountAndStatus;
      return conversions.aggregate([{ $match: { accountId: { $in: ids } } }, { $group: group }], { hint });
    }),
    filesOfAccount: byId((ids) =>
      files.aggregate([
        { $match: { accountId: { $in: ids }, state: 'ready' } },
        { $group: { _id: '$accountId', files: { $sum: 1 }, storedBytes: { $sum: '$size' } } },
      ]),
    ),
  };
}
