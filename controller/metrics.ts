import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import { WORKER_TYPES } from '../core/catalog/types.ts';
import { classOfRecord } from '../core/records/conversions.ts';
import type { ConversionRecord } from '../core/records/types.ts';
import { ERROR_CODES } from '../core/worker-protocol.ts';
import type { Ledger, Line } from './ledger.ts';

const SECONDS = [0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60, 300, 1800, 7200];

/** Only the leader reports on conversions, so a sum over the replicas counts each once. */
export class Metrics {
  readonly registry = new Registry();
  /** The leader's, for the length of its term. */
  ledger: Ledger | undefined;
  /** The values of the label `worker_type`, which names the class that does the work. */
  readonly #classes = new Set<string>();

  readonly standbys = new Gauge(this.#named('standby_jobs', 'Standby Jobs whose pod runs.', 'worker_type'));
  readonly placements = new Counter(
    this.#named(
      'placements_total',
      'Conversions given a Job, by its origin: new, standby or reused.',
      'worker_type',
      'origin',
    ),
  );
  readonly reconciles = new Histogram({
    ...this.#named(
      'reconcile_duration_seconds',
      'Reconciles and sweeps, by queue and result: ok or error.',
      'queue',
      'result',
    ),
    buckets: [0.001, 0.01, 0.05, 0.25, 1, 5],
  });
  readonly followUpTries = new Counter(
    this.#named(
      'follow_up_tries_total',
      'Tries by kind, export or delivery, and result: done, retrying or failed.',
      'kind',
      'result',
    ),
  );
  readonly followUpBacklog = new Gauge(
    this.#named('follow_up_backlog', 'Exports and deliveries to webhooks that are pending.', 'kind'),
  );
  readonly #finished = new Counter(
    this.#named('conversions_finished_total', 'Conversions that have ended.', 'worker_type', 'status', 'error_code'),
  );
  readonly #lost = new Counter(this.#named('attempts_lost_total', 'Attempts that were interrupted.', 'worker_type'));
  readonly #wait = new Histogram({
    ...this.#named('conversion_wait_seconds', 'From accepted to the start of the first attempt.', 'worker_type'),
    buckets: SECONDS,
  });
  readonly #run = new Histogram({
    ...this.#named('conversion_run_seconds', 'From the start of the first attempt to completed.', 'worker_type'),
    buckets: SECONDS,
  });

  constructor() {
    // The event loop's delay is sampled by a timer, which at the default 10 ms keeps an idle process busy.
    collectDefaultMetrics({ register: this.registry, eventLoopMonitoringPrecision: 1000 });
    const leader: Gauge = new Gauge({
      ...this.#named('controller_leader', 'Whether this replica leads.'),
      collect: () => leader.set(Number(this.ledger !== undefined)),
    });
    this.#gauge('conversions_queued', 'Conversions that wait for a slot, the backlog included.', (lines) =>
      sum(lines.map((line) => line.waiting.length + line.backlog.length)),
    );
    this.#gauge('conversions_backlog', 'Conversions that wait in MongoDB alone.', (lines) =>
      sum(lines.map((line) => line.backlog.length)),
    );
    this.#gauge('conversions_running', 'Conversions that hold a slot.', (lines) =>
      sum(lines.map((line) => line.running.length)),
    );
    this.#gauge('queue_oldest_age_seconds', 'The age of the oldest conversion that no worker has.', oldestAge);
    for (const kind of ['export', 'delivery'])
      for (const result of ['done', 'retrying', 'failed']) this.followUpTries.inc({ kind, result }, 0);
    for (const name of WORKER_TYPES) this.addClass(name);
  }

  /** A counter that first appears at 1 shows no increase. */
  addClass(worker_type: string): void {
    if (this.#classes.has(worker_type)) return;
    this.#classes.add(worker_type);
    this.#lost.inc({ worker_type }, 0);
    for (const status of ['completed', 'cancelled']) this.#finished.inc({ worker_type, status, error_code: 'none' }, 0);
    for (const error_code of ERROR_CODES) this.#finished.inc({ worker_type, status: 'failed', error_code }, 0);
  }

  observe(before: ConversionRecord, after: ConversionRecord): void {
    const labels = { worker_type: classOfRecord(after) };
    const { queuedAt, startedAt, finishedAt, status, error } = after;
    if (startedAt && !before.startedAt) this.#wait.observe(labels, (Number(startedAt) - Number(queuedAt)) / 1000);
    this.#lost.inc(labels, lostAttempts(after) - lostAttempts(before));
    if (!before.active || after.active) return;
    this.#finished.inc({ ...labels, status, error_code: error?.code ?? 'none' });
    if (status === 'completed') this.#run.observe(labels, (Number(finishedAt) - Number(startedAt)) / 1000);
  }

  #gauge(name: string, help: string, measure: (lines: Line[]) => number): void {
    const gauge: Gauge = new Gauge({
      ...this.#named(name, help, 'worker_type'),
      collect: () => {
        gauge.reset();
        for (const worker_type of this.#classes)
          if (this.ledger) gauge.set({ worker_type }, measure(this.ledger.lines(worker_type)));
      },
    });
  }

  #named<Label extends string>(
    name: string,
    help: string,
    ...labelNames: Label[]
  ): { name: string; help: string; labelNames: Label[]; registers: Registry[] } {
    return { name: `remold_${name}`, help, labelNames, registers: [this.registry] };
  }
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}

function lostAttempts({ attempts }: ConversionRecord): number {
  return attempts.filter(({ outcome }) => outcome === 'lost').length;
}

function oldestAge(lines: Line[]): number {
  const heads = lines.flatMap((line) => [
    line.backlog[0],
    line.waiting[0],
    line.running.find(({ status }) => status === 'queued'),
  ]);
  return heads.reduce((age, record) => Math.max(age, record ? (Date.now() - Number(record.queuedAt)) / 1000 : 0), 0);
}
