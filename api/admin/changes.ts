import { Repeater } from 'graphql-yoga';
import { LRUCache } from 'lru-cache';
import type { ConversionRecord } from '../../core/records/types.ts';
import type { Services } from '../services.ts';
import { found, refusal } from './errors.ts';
import type { SubscriptionConversionChangedArgs } from './schema.generated.ts';

/** How many conversions a reader may be behind. */
const MAX_PENDING = 5000;

/** The changes that match, never an older state after a newer, and only the latest of each for a slow reader. */
export function changesOf(
  { feed, database, draining }: Pick<Services, 'feed' | 'database' | 'draining'>,
  { id, accountId }: SubscriptionConversionChangedArgs,
): AsyncIterable<ConversionRecord> {
  return new Repeater(async (push, stop) => {
    const pending = new Map<string, ConversionRecord>();
    const revisions = new LRUCache<string, number>({ max: MAX_PENDING });
    let isSending = false;

    async function send(): Promise<void> {
      isSending = true;
      for (const record of pending.values()) {
        pending.delete(record._id);
        await push(record);
      }
      isSending = false;
    }
    function offer(record: ConversionRecord): void {
      if ((id && record._id !== id) || (accountId && record.accountId !== accountId)) return;
      if (record.rev <= (revisions.get(record._id) ?? 0)) return;
      revisions.set(record._id, record.rev);
      if (pending.set(record._id, record).size > MAX_PENDING) giveUp();
      else if (!isSending) void send();
    }
    function giveUp(): void {
      stop(refusal('UNAVAILABLE', 'Changes may have been missed. Query again, and subscribe again.'));
    }
    function catchUp(): void {
      if (!id) return giveUp();
      database.conversions
        .findOne({ _id: id })
        .then((record) => offer(found(record, 'conversion', id)))
        .catch(stop);
    }
    const onRemoved = (removed: string): void => (removed === id ? catchUp() : undefined);

    feed.on('record', offer).on('gap', catchUp).on('removed', onRemoved);
    draining.addEventListener('abort', giveUp);
    if (draining.aborted) giveUp();
    else if (id) catchUp();
    await stop;
    feed.off('record', offer).off('gap', catchUp).off('removed', onRemoved);
    draining.removeEventListener('abort', giveUp);
  });
}
