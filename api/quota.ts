import type { Database } from '../core/records/database.ts';
import type { ConversionRecord } from '../core/records/types.ts';
import type { SharedSettings } from '../core/settings.ts';

type Limits = Pick<SharedSettings, 'maxResources' | 'maxResourcesPerAccount'>;

/**
 * Decides which new conversions get a resource at once, and which wait in the backlog. It errs towards the backlog,
 * from which the controller promotes as soon as there is room.
 */
export class Quota {
  readonly #database: Database;
  readonly #limits: Limits;
  /** Given a resource, but perhaps not in MongoDB yet. */
  readonly #granted = new Set<ConversionRecord>();
  /** For each count under way, the grants that it may miss. */
  readonly #counts = new Set<Set<ConversionRecord>>();

  constructor(database: Database, limits: Limits) {
    this.#database = database;
    this.#limits = limits;
  }

  /** Sets `backlog` on the records of one account, and holds their places while `insert` runs. */
  async place(records: ConversionRecord[], insert: () => Promise<unknown>): Promise<void> {
    const missed = new Set(this.#granted);
    this.#counts.add(missed);
    try {
      const { total, byClass } = await this.#count(records);
      for (const record of records) {
        const alike = [...missed].filter(
          (other) => other.accountId === record.accountId && other.workerType === record.workerType,
        );
        const held = (byClass.get(record.workerType) ?? 0) + alike.length;
        const isFull = held >= this.#limits.maxResourcesPerAccount || total + missed.size >= this.#limits.maxResources;
        record.backlog = held > 0 && isFull;
        if (!record.backlog) for (const set of [this.#granted, ...this.#counts]) set.add(record);
      }
      await insert();
    } finally {
      this.#counts.delete(missed);
      for (const record of records) this.#granted.delete(record);
    }
  }

  async #count(records: ConversionRecord[]): Promise<{ total: number; byClass: Map<string, number> }> {
    const count = (filter: object): Promise<number> =>
      this.#database.conversions.countDocuments({ active: true, backlog: false, ...filter }, { readConcern: 'local' });
    const classes = new Map(records.map(({ workerType, accountId }) => [workerType, accountId]));
    const [total, ...byClass] = await Promise.all([
      count({}),
      ...[...classes].map(
        async ([workerType, accountId]) => [workerType, await count({ accountId, workerType })] as const,
      ),
    ]);
    return { total, byClass: new Map(byClass) };
  }
}
