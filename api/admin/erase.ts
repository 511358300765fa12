import type { Collection, Filter } from 'mongodb';
import pLimit from 'p-limit';
import { cancelAllOf } from '../../core/records/endings.ts';
import { removeFile } from '../../core/records/files.ts';
import type { Services } from '../services.ts';
import { audited } from './audited.ts';
import { found } from './errors.ts';

export const ERASURE_STARTED = 'account.erasure_started';
const BATCH_SIZE = 500;
const AT_ONCE = 8;

/** The account goes last, so that an erasure which was cut short can be seen and repeated. */
export async function eraseAccount(services: Services, accountId: string): Promise<void> {
  const { database } = services;
  const deed = { accountId, subject: accountId };
  await audited(database, async (session, note) => {
    const known =
      (await database.accounts.findOne({ _id: accountId }, { session })) ??
      (await database.audit.findOne({ accountId, action: ERASURE_STARTED }, { session }));
    found(known, 'account', accountId);
    await database.apiKeys.updateMany({ accountId }, { $min: { revokedAt: new Date() } }, { session });
    await note({ action: ERASURE_STARTED, ...deed });
  });
  await purge(services, accountId);
  await audited(database, async (session, note) => {
    await database.accounts.deleteOne({ _id: accountId }, { session });
    await note({ action: 'account.erased', ...deed });
  });
  // A call that was admitted before the revocation may have written since.
  await purge(services, accountId);
}

async function purge({ database, store }: Services, accountId: string): Promise<void> {
  const { conversions, files, idempotency, apiKeys, audit, webhooks, deliveries } = database;
  const limit = pLimit(AT_ONCE);
  // These go first, so that the cancels are not announced.
  await webhooks.deleteMany({ accountId });
  // And these, so that no step starts after the cancels.
  await untilNone(database.pipelines, { accountId }, (rows) => database.pipelines.deleteMany(among(rows)));
  await cancelAllOf(database, accountId);
  await untilNone(files, { accountId, $nor: [{ state: 'deleted', name: '' }] }, (batch) =>
    limit.map(batch, (file) => removeFile(database, store, file)),
  );
  await untilNone(conversions, { accountId }, (records) => conversions.deleteMany(among(records)));
  await untilNone(deliveries, { accountId }, (rows) => deliveries.deleteMany(among(rows)));
  await untilNone(idempotency, { accountId }, (rows) => idempotency.deleteMany(among(rows)));
  await apiKeys.deleteMany({ accountId });
  await audit.updateMany({ accountId }, { $set: { details: {} } });
}

/** In batches, as every operation has a deadline. `handle` must leave its items unmatched by the filter. */
async function untilNone<Item extends { _id: string }>(
  collection: Collection<Item>,
  filter: Filter<Item>,
  handle: (items: Item[]) => Promise<unknown>,
): Promise<void> {
  for (;;) {
    const items = await collection.find<Item>(filter, { limit: BATCH_SIZE }).toArray();
    if (items.length === 0) return;
    await handle(items);
  }
}

function among(items: { _id: string }[]): { _id: { $in: string[] } } {
  return { _id: { $in: items.map((item) => item._id) } };
}
