import { setTimeout as sleep } from 'node:timers/promises';
import type { ClientSession } from 'mongodb';
import pLimit from 'p-limit';
import { type Kube, tolerate } from '../core/kube/client.ts';
import { resourceFor } from '../core/kube/conversion-resource.ts';
import type { Logger } from '../core/program.ts';
import type { Database } from '../core/records/database.ts';
import { inTransaction } from '../core/records/transaction.ts';
import type { ConversionRecord } from '../core/records/types.ts';
import type { ApiSettings } from '../core/settings.ts';
import { place } from './quota.ts';

/** How long a 202 waits for its resources, so that `kubectl get` finds them. The record alone is the promise. */
const RESOURCE_WAIT_MS = 1000;
/** After a failed write, resources are left to the controller for this long. */
const HANDS_OFF_MS = 2000;

/** Accepts conversions: first the records, then their resources. */
export class Intake {
  readonly #database: Database;
  readonly #kube: Kube;
  readonly #log: Logger;
  readonly #settings: ApiSettings;
  readonly #limit = pLimit(8);
  #failedAt = -Infinity;

  constructor(database: Database, kube: Kube, settings: ApiSettings, log: Logger) {
    this.#database = database;
    this.#kube = kube;
    this.#log = log;
    this.#settings = settings;
  }

  /**
   * Stores all records of one account or none, in one transaction with whatever `alongside` writes. `later` counts the
   * steps that will follow them. Throws `QueueFull`.
   */
  async accept(
    records: ConversionRecord[],
    alongside?: (session: ClientSession) => Promise<unknown>,
    later = 0,
  ): Promise<void> {
    await place(this.#database, this.#settings, records, later);
    await this.#insert(records, alongside);
    for (const { _id, requestId, accountId, workerType, backlog } of records) {
      this.#log.info({ conversionId: _id, requestId, accountId, workerType, backlog }, 'conversion accepted');
    }
    const written = this.#limit.map(
      records.filter((record) => !record.backlog),
      (record) => this.#writeResource(record),
    );
    await Promise.race([written, sleep(RESOURCE_WAIT_MS, undefined, { ref: false })]);
  }

  #insert(records: ConversionRecord[], alongside?: (session: ClientSession) => Promise<unknown>): Promise<unknown> {
    const { conversions } = this.#database;
    if (records.length === 1 && !alongside) return conversions.insertMany(records);
    return inTransaction(this.#database, async (session) => {
      await alongside?.(session);
      await conversions.insertMany(records, { session });
    });
  }

  async #writeResource(record: ConversionRecord): Promise<void> {
    if (performance.now() - this.#failedAt < HANDS_OFF_MS) return;
    try {
      await this.#kube.conversions.create(resourceFor(record)).catch(tolerate(409));
    } catch (error) {
      this.#failedAt = performance.now();
      const { _id: conversionId, requestId } = record;
      this.#log.warn({ err: error, conversionId, requestId }, 'the controller will have to write the resource');
    }
  }
}
