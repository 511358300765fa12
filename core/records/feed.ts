import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Timestamp } from 'mongodb';
import type { Logger } from '../program.ts';
import type { Database } from './database.ts';
import type { ConversionRecord } from './types.ts';

const AWAIT_MS = 2000;
/** Longer than a hiccup of the stream. */
const OUT_OF_TOUCH_MS = 10_000;
/** Every conversion has one such write. It leaves `rev` as it is, so no listener would act on it. */
const WITHOUT_ENDS_OF_FOLLOW_UPS = { $match: { 'updateDescription.removedFields': { $ne: 'followUp' } } };

interface FeedEvents {
  /** A record was written. The same or an older state may come again: compare `rev`. */
  record: [ConversionRecord];
  removed: [id: string];
  /** The stream has started, or started again. Whatever was written before now may have been missed. */
  gap: [];
}

/** The one change stream of a process, over the conversions. */
export class ConversionFeed extends EventEmitter<FeedEvents> {
  #unbrokenSince = new Date();
  #heardAt = 0;

  /** Since when this process has been awake and in touch with MongoDB. Silence before then proves nothing. */
  get unbrokenSince(): Date {
    return Date.now() - this.#heardAt > 3 * AWAIT_MS ? new Date() : this.#unbrokenSince;
  }

  /** Whether this process has heard from MongoDB lately. */
  get isInTouch(): boolean {
    return Date.now() - this.#heardAt < OUT_OF_TOUCH_MS;
  }

  /** Runs until the signal aborts, through any outage. */
  async follow(database: Database, log: Logger, signal: AbortSignal): Promise<void> {
    this.setMaxListeners(0);
    // A quiet stream says nothing for a while, and is not out of touch for that.
    this.#hear();
    while (!signal.aborted) {
      try {
        await this.#stream(database, signal);
      } catch (error) {
        if (!signal.aborted) log.warn({ err: error }, 'the change stream broke');
        await sleep(500);
      }
    }
  }

  #hear(): void {
    this.#unbrokenSince = this.unbrokenSince;
    this.#heardAt = Date.now();
  }

  async #stream(database: Database, signal: AbortSignal): Promise<void> {
    // A majority read gives a time that later majority reads include, so nothing falls between them and the stream.
    const { operationTime } = await database.db.command({ find: 'meta', limit: 1, readConcern: { level: 'majority' } });
    const stream = database.conversions.watch([WITHOUT_ENDS_OF_FOLLOW_UPS], {
      startAtOperationTime: operationTime as Timestamp,
      fullDocument: 'updateLookup',
      maxAwaitTimeMS: AWAIT_MS,
    });
    try {
      this.emit('gap');
      while (!signal.aborted) {
        const event = await stream.tryNext();
        this.#hear();
        if (event?.operationType === 'invalidate') return;
        if (event?.operationType === 'delete') this.emit('removed', event.documentKey._id);
        if (event && 'fullDocument' in event && event.fullDocument) this.emit('record', event.fullDocument);
      }
    } finally {
      stream.close().catch(() => {});
    }
  }
}
