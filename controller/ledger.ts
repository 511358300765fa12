import { LRUCache } from 'lru-cache';
import { classOfRecord } from '../core/records/conversions.ts';
import type { Database } from '../core/records/database.ts';
import type { ConversionRecord } from '../core/records/types.ts';

/** The unfinished conversions of one account and class. The lists are oldest first. */
export interface Line {
  accountId: string;
  className: string;
  backlog: ConversionRecord[];
  waiting: ConversionRecord[];
  /** Those that have a Job, and so hold a slot. */
  running: ConversionRecord[];
  /** When it last gave up a slot, which sends it behind the accounts that were waiting by then. */
  yieldedAt?: number;
}

type Listener = (id: string, change: { before?: ConversionRecord; after?: ConversionRecord }) => void;

/** The leader's copy of the unfinished records, sorted so that admission costs no more behind a long queue. */
export class Ledger {
  readonly #active = new Map<string, ConversionRecord>();
  /** Also keeps an event that comes late from bringing a finished conversion back. */
  readonly #finished = new LRUCache<string, ConversionRecord>({ max: 1000 });
  readonly #lines = new Map<string, Line>();
  readonly #byJob = new Map<string, ConversionRecord>();
  #listener: Listener = () => {};

  get(id: string): ConversionRecord | undefined {
    return this.#active.get(id) ?? this.#finished.get(id);
  }

  /** The unfinished conversion that a Job is bound to. */
  boundTo(jobName: string): ConversionRecord | undefined {
    return this.#byJob.get(jobName);
  }

  ids(): string[] {
    return [...this.#active.keys()];
  }

  lines(className?: string): Line[] {
    return [...this.#lines.values()].filter((line) => !className || line.className === className);
  }

  lineOf(record: ConversionRecord): Line | undefined {
    return this.#lines.get(lineKey(record));
  }

  onChange(listener: Listener): void {
    this.#listener = listener;
  }

  /** Takes in a record unless a newer state of it is known. */
  put(record: ConversionRecord): void {
    const before = this.get(record._id);
    if (before && before.rev >= record.rev) return;
    this.#drop(record._id);
    if (record.active) this.#add(record);
    else this.#finished.set(record._id, record);
    const line = this.lineOf(record);
    if (line && holdsSlot(before) && !holdsSlot(record)) line.yieldedAt = Date.now();
    this.#listener(record._id, { before, after: record });
  }

  remove(id: string): void {
    const before = this.get(id);
    this.#drop(id);
    this.#listener(id, { before });
  }

  /** Catches up after changes may have been missed. */
  async load(database: Database): Promise<void> {
    const unseen = new Set(this.ids());
    for await (const record of database.conversions.find({ active: true }, { batchSize: 1000 })) {
      unseen.delete(record._id);
      this.put(record);
    }
    for (const id of unseen) await this.refresh(database, id);
  }

  async refresh(database: Database, id: string): Promise<ConversionRecord | undefined> {
    const record = await database.conversions.findOne({ _id: id });
    if (record) this.put(record);
    else if (this.get(id)) this.remove(id);
    return this.get(id);
  }

  #add(record: ConversionRecord): void {
    const [accountId, className] = [record.accountId, classOfRecord(record)];
    const line = this.lineOf(record) ?? { accountId, className, backlog: [], waiting: [], running: [] };
    const list = listOf(line, record);
    list.splice(placeOf(list, record), 0, record);
    this.#lines.set(lineKey(record), line);
    this.#active.set(record._id, record);
    if (record.job) this.#byJob.set(record.job.name, record);
  }

  #drop(id: string): void {
    this.#finished.delete(id);
    const record = this.#active.get(id);
    const line = record && this.lineOf(record);
    if (!line) return;
    const list = listOf(line, record);
    list.splice(placeOf(list, record), 1);
    if (line.backlog.length + line.waiting.length + line.running.length === 0) this.#lines.delete(lineKey(record));
    this.#active.delete(id);
    if (record.job && this.#byJob.get(record.job.name) === record) this.#byJob.delete(record.job.name);
  }
}

export function byAge(a: ConversionRecord, b: ConversionRecord): number {
  return a.queuedAt.getTime() - b.queuedAt.getTime() || Number(a._id > b._id) - Number(a._id < b._id);
}

function holdsSlot(record: ConversionRecord | undefined): boolean {
  return Boolean(record?.active && record.job);
}

function lineKey(record: ConversionRecord): string {
  return `${record.accountId}/${classOfRecord(record)}`;
}

function listOf(line: Line, record: ConversionRecord): ConversionRecord[] {
  if (record.job) return line.running;
  return record.backlog ? line.backlog : line.waiting;
}

function placeOf(sorted: ConversionRecord[], record: ConversionRecord): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (byAge(sorted[middle] ?? record, record) < 0) low = middle + 1;
    else high = middle;
  }
  return low;
}
