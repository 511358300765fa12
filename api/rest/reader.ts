import { EventEmitter } from 'node:events';
import type { ConversionRecord } from '../../core/records/types.ts';
import type { Services } from '../services.ts';
import { batched } from './batch.ts';
import { notFound } from './errors.ts';
import type { Call } from './operation.ts';

export type Reading = Services & { reader: ConversionReader };

/** Reads the caller's conversions from MongoDB alone, at once or when they finish. */
export class ConversionReader {
  readonly #find: (id: string) => Promise<ConversionRecord | undefined>;
  /** Emits a conversion's id with its finished record, or with nothing when it should be read again. */
  readonly #news = new EventEmitter<Record<string, [ConversionRecord?]>>().setMaxListeners(0);
  readonly #draining: AbortSignal;

  constructor({ database, feed, draining }: Services) {
    this.#find = batched(
      (ids) => database.conversions.find({ _id: { $in: ids } }, { projection: { 'attempts.log': 0 } }).toArray(),
      (record) => record._id,
    );
    this.#draining = draining;
    const wakeAll = (): void => this.#news.eventNames().forEach((topic) => this.#news.emit(topic));
    feed.on('record', (record) => record.active || this.#news.emit(topicOf(record._id), record));
    feed.on('removed', (id) => this.#news.emit(topicOf(id))).on('gap', wakeAll);
    draining.addEventListener('abort', wakeAll);
  }

  async read({ caller, id }: Call): Promise<ConversionRecord> {
    const record = await this.#find(id);
    if (record?.accountId !== caller.account._id) throw notFound('conversion', id);
    return record;
  }

  async readWhenFinished(call: Call): Promise<ConversionRecord> {
    if (call.waitSeconds === 0) return this.read(call);
    let news = Promise.withResolvers<ConversionRecord | undefined>();
    let isOver = false;
    const wake = (finished?: ConversionRecord): void => news.resolve(finished);
    const giveUp = (): void => {
      isOver = true;
      wake();
    };
    const timer = setTimeout(giveUp, call.waitSeconds * 1000);
    call.onClose(giveUp);
    // Listening starts before the first read, so that no change falls between them.
    this.#news.on(topicOf(call.id), wake);
    try {
      for (;;) {
        const record = await this.read(call);
        if (!record.active || isOver || this.#draining.aborted) return record;
        const finished = await news.promise;
        if (finished) return finished;
        news = Promise.withResolvers();
      }
    } finally {
      clearTimeout(timer);
      this.#news.off(topicOf(call.id), wake);
    }
  }
}

/** An id comes from the client, and some event names, such as `newListener`, have a meaning of their own. */
function topicOf(id: string): string {
  return `conversion:${id}`;
}
