import { cancelAllIn } from '../../core/records/endings.ts';
import type { ConversionRecord } from '../../core/records/types.ts';
import { type BulkSnapshot, bulkSnapshotOf, findBulk } from '../../core/snapshots.ts';
import { notFound } from './errors.ts';
import type { Call, Reply } from './operation.ts';
import type { Reading } from './reader.ts';

export async function getBulk(services: Reading, call: Call): Promise<Reply<BulkSnapshot>> {
  let items = await itemsOf(services, call);
  const unfinished = items.filter((item) => item.active);
  if (call.waitSeconds > 0 && unfinished.length > 0) {
    await Promise.all(unfinished.map((item) => services.reader.readWhenFinished({ ...call, id: item._id })));
    items = await itemsOf(services, call);
  }
  return { status: 200, body: await bulkSnapshotOf(services.store, call.id, items) };
}

export async function cancelBulk(services: Reading, call: Call): Promise<Reply<BulkSnapshot>> {
  await cancelAllIn(services.database, await itemsOf(services, call));
  return getBulk(services, call);
}

async function itemsOf({ database }: Reading, { caller, id }: Call): Promise<ConversionRecord[]> {
  const items = await findBulk(database, caller.account._id, id);
  if (items.length === 0) throw notFound('bulk', id);
  return items;
}
