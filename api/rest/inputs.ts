/** Files whose bytes pass through the API: the parts of a form, and imports. */
import { newId } from '../../core/ids.ts';
import { Busy } from '../../core/fair-queue.ts';
import { STORE } from '../../core/object-store.ts';
import { removeFile, reservation, uploadKey } from '../../core/records/files.ts';
import type { FileRecord, ReadyFile } from '../../core/records/types.ts';
import { absentServer, DATABASE } from '../../core/unavailable.ts';
import type { Services } from '../services.ts';
import type { Caller } from './auth.ts';
import { ApiError, notFound } from './errors.ts';
import { ingest } from './ingest.ts';
import { TIERS } from '../../core/tiers.ts';

const MAX_NAME_LENGTH = 255;

export interface Incoming {
  name: string;
  /** The Content-Type that it came with. */
  mime: string;
  body: AsyncIterable<Buffer>;
}

/** The inputs of one call. It remembers them, so that a call which fails can leave none behind. */
export class Inputs {
  readonly #services: Services;
  readonly #caller: Caller;
  readonly #files = new Map<string, FileRecord>();
  #bytes = 0;

  constructor(services: Services, caller: Caller) {
    this.#services = services;
    this.#caller = caller;
  }

  /** Streams it into the store. The tier's size bounds all together. `open` is called once a transfer slot is free. */
  receive(open: () => Incoming | Promise<Incoming>): Promise<FileRecord> {
    const { database, store, settings, transfers } = this.#services;
    const accountId = this.#caller.account._id;
    return transfers.take(accountId, async () => {
      const { name, mime, body } = await open();
      const now = new Date();
      const described = { _id: newId('file'), accountId, name, mime, size: 0 };
      const file = { ...reservation({ ...described, key: uploadKey(described, now) }, settings, now), streaming: true };
      await database.files.insertOne(file);
      this.#files.set(file._id, file);
      await store.write(file.key, this.#measured(body, file));
      return file;
    });
  }

  async ingest(file: FileRecord): Promise<ReadyFile> {
    const ready = await ingest(this.#services, this.#caller, file, { name: file.name, mime: file.mime, isHint: true });
    if (!ready) throw notFound('reservation', file._id);
    this.#files.set(file._id, ready);
    return ready;
  }

  /**
   * After an outage of the store or the database, the files are left to the sweep: the client need not wait for more of
   * it, and a create that was not confirmed may exist all the same.
   */
  async discard(cause?: unknown): Promise<void> {
    if (!(cause instanceof Busy) && [STORE, DATABASE].includes(absentServer(cause) ?? '')) return;
    const { database, store } = this.#services;
    await Promise.allSettled(this.#files.values().map((file) => removeFile(database, store, file)));
  }

  async *#measured(body: AsyncIterable<Buffer>, file: FileRecord): AsyncIterable<Buffer> {
    for await (const chunk of body) {
      file.size += chunk.length;
      this.#bytes += chunk.length;
      if (this.#bytes > TIERS[this.#caller.account.tier].maxFileBytes) throw tooLarge(this.#caller);
      yield chunk;
    }
  }
}

export function tooLarge({ account: { tier } }: Caller): ApiError {
  const { maxFileBytes } = TIERS[tier];
  const message = `The input is over the ${maxFileBytes} bytes that the ${tier} tier allows, for all its files together.`;
  return new ApiError('file_too_large', message, { details: { max_bytes: maxFileBytes } });
}

/** Without the folders that some clients and servers send. One that is too long keeps its end, with the extension. */
export function nameFrom(path: string): string {
  const name = path.split(/[/\\]/).at(-1) ?? '';
  return name.slice(-MAX_NAME_LENGTH).toWellFormed() || 'file';
}
