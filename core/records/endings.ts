/** Ends many conversions at once. One write for each would take minutes under a long queue. */
import type { Filter } from 'mongodb';
import type { ErrorCode } from '../worker-protocol.ts';
import { type Database, WRITE_TIMEOUT_MS } from './database.ts';
import { readersOf } from './inputs.ts';
import { apply, type ConversionEvent } from './lifecycle.ts';
import type { ConversionRecord } from './types.ts';

const BATCH_SIZE = 500;

export function cancelAllOf(database: Database, accountId: string): Promise<void> {
  return endAll(database, { accountId }, { type: 'cancel' });
}

export function cancelAllIn(database: Database, records: ConversionRecord[]): Promise<void> {
  return endAll(database, { _id: { $in: records.map(({ _id }) => _id) } }, { type: 'cancel' });
}

/** Fails the conversions of a file that no worker has. */
export function abandonAllOf(
  database: Database,
  fileId: string,
  failure: { code: ErrorCode; message: string },
): Promise<void> {
  return endAll(database, { ...readersOf(fileId), status: 'queued' }, { type: 'abandon', ...failure });
}

/**
 * The event must end every unfinished record that the filter matches. Each write is the usual compare-and-set, and a
 * record that someone else wrote meanwhile is found again by the next batch.
 */
async function endAll(
  { conversions }: Database,
  filter: Filter<ConversionRecord>,
  event: ConversionEvent,
): Promise<void> {
  // The backlog goes first, or the controller would promote it into the room that the others leave.
  for (const part of [{ backlog: true }, { backlog: { $in: [true, false] } }]) {
    for (;;) {
      const records = await conversions.find({ ...filter, ...part, active: true }, { limit: BATCH_SIZE }).toArray();
      if (records.length === 0) break;
      const writes = records.map((record) => ({
        replaceOne: { filter: { _id: record._id, rev: record.rev }, replacement: apply(record, event, new Date()) },
      }));
      await conversions.bulkWrite(writes, { ordered: false, maxTimeMS: WRITE_TIMEOUT_MS });
    }
  }
}
