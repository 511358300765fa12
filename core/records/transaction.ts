import { setTimeout as sleep } from 'node:timers/promises';
import { type ClientSession, MongoServerError } from 'mongodb';
import { type Database, WRITE_TIMEOUT_MS } from './database.ts';

const WRITE_CONFLICT = 112;

/**
 * Runs `work` in a transaction, again if another write got in its way. The driver's `withTransaction` would also sit
 * out an outage, for two minutes, where a caller must get its 503.
 */
export async function inTransaction<Result>(
  { client }: Database,
  work: (session: ClientSession) => Promise<Result>,
): Promise<Result> {
  const giveUpAt = Date.now() + WRITE_TIMEOUT_MS;
  for (let pauseMs = 2; ; pauseMs = Math.min(pauseMs * 2, 200)) {
    const session = client.startSession();
    try {
      session.startTransaction();
      const result = await work(session);
      await session.commitTransaction();
      return result;
    } catch (error) {
      const isConflict = error instanceof MongoServerError && error.code === WRITE_CONFLICT;
      if (!isConflict || Date.now() > giveUpAt) throw error;
    } finally {
      // This aborts what was not committed, which during an outage is not worth waiting for.
      session.endSession().catch(() => {});
    }
    await sleep(pauseMs);
  }
}
