import { EventEmitter } from 'node:events';
import type { Database } from '../../core/records/database.ts';
import type { PipelineState } from '../../core/records/pipeline-steps.ts';
import { readPipeline } from '../../core/records/pipelines.ts';
import type { ConversionRecord } from '../../core/records/types.ts';
import type { Services } from '../services.ts';
import { batched } from './batch.ts';
import { notFound } from './errors.ts';
import type { Call } from './operation.ts';

export type Reading = Services & { reader: ConversionReader };

/** Reads the caller's conversions and pipelines from MongoDB alone, at once or when they finish. */
export class ConversionReader {
  readonly #find: (id: string) => Promise<ConversionRecord | undefined>;
  /** Emits a conversion's id with its finished record, or any id with nothing when it should be read again. */
  readonly #news = new EventEmitter<Record<string, [ConversionRecord?]>>().setMaxListeners(0);
  readonly #database: Database;
  readonly #draining: AbortSignal;

  constructor({ database, feed, draining }: Services) {
    this.#find = batched(
      (ids) => database.conversions.find({ _id: { $in: ids } }, { projection: { 'attempts.log': 0 } }).toArray(),
      (record) => record._id,
    );
    this.#database = database;
    this.#draining = draining;
    const wakeAll = (): void => this.#news.eventNames().forEach((topic) => this.#news.emit(topic));
    feed.on('record', (record) => {
      if (record.active) return;
      this.#news.emit(topicOf(record._id), record);
      if (record.step) this.#news.emit(topicOf(record.step.pipelineId));
    });
    feed.on('removed', (id) => this.#news.emit(topicOf(id))).on('gap', wakeAll);
    draining.addEventListener('abort', wakeAll);
  }

  async read({ caller, id }: Call): Promise<ConversionRecord> {
    const record = await this.#find(id);
    if (record?.accountId !== caller.account._id) throw notFound('conversion', id);
    return record;
  }

  readWhenFinished(call: Call): Promise<ConversionRecord> {
    return this.#whenFinished(call, async (finished) => finished ?? this.read(call));
  }

  /** Waits for its end as long as the call asks. */
  readPipeline(call: Call): Promise<PipelineState> {
    return this.#whenFinished(call, async () => {
      const pipeline = await readPipeline(this.#database, { _id: call.id, accountId: call.caller.account._id });
      if (!pipeline) throw notFound('pipeline', call.id);
      return pipeline;
    });
  }

  async #whenFinished<Work extends { active: boolean }>(
    call: Call,
    read: (finished?: ConversionRecord) => Promise<Work>,
  ): Promise<Work> {
    if (call.waitSeconds === 0) return read();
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
      let work = await read();
      while (work.active && !isOver && !this.#draining.aborted) {
        const finished = await news.promise;
        news = Promise.withResolvers();
        work = await read(finished);
      }
      return work;
    } finally {
      clearTimeout(timer);
      this.#news.off(topicOf(call.id), wake);
    }
  }
}

/** An id comes from the client, and some event names, such as `newListener`, have a meaning of their own. */
function topicOf(id: string): string {
  return `id:${id}`;
}
