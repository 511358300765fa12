/** The figures of `stats`. They come from indexes alone, as a day may hold more records than a refresh could read. */
import { type Database, LISTING_INDEXES, STATS_INDEX } from '../../core/records/database.ts';
import type { Status } from '../../core/records/types.ts';
import type { FailureCount, Percentiles, Period, Queue } from './schema.generated.ts';
import type { Window } from './window.ts';

const FINAL: Status[] = ['completed', 'failed', 'cancelled'];

type Quantiles = [number, number, number] | [null, null, null];
type Group = Pick<Period, 'completed' | 'failed' | 'cancelled'> & { _id: number; wait: Quantiles; run: Quantiles };

export async function periodsOf(database: Database, window: Window, count: number): Promise<Period[]> {
  const { since, until } = window;
  const length = (until.getTime() - since.getTime()) / count;
  const countOf = (status: string): object => ({ $sum: { $cond: [{ $eq: ['$status', status] }, 1, 0] } });
  const quantilesOf = (from: string, to: string): object => ({
    $percentile: { input: { $subtract: [to, from] }, p: [0.5, 0.95, 0.99], method: 'approximate' },
  });
  const groups = await groupFinished<Group>(database, window, FINAL, {
    _id: count === 1 ? 0 : { $floor: { $divide: [{ $subtract: ['$finishedAt', since] }, length] } },
    completed: countOf('completed'),
    failed: countOf('failed'),
    cancelled: countOf('cancelled'),
    wait: quantilesOf('$queuedAt', '$startedAt'),
    run: quantilesOf('$startedAt', '$finishedAt'),
  });
  return Array.from({ length: count }, (_, index) => {
    const { completed = 0, failed = 0, cancelled = 0, wait, run } = groups.find((group) => group._id === index) ?? {};
    const start = new Date(since.getTime() + index * length);
    return { since: start, completed, failed, cancelled, waitSeconds: inSeconds(wait), runSeconds: inSeconds(run) };
  });
}

export async function failuresOf(database: Database, window: Window): Promise<FailureCount[]> {
  const group = { _id: '$error.code', code: { $first: '$error.code' }, count: { $sum: 1 } };
  const counts = await groupFinished<FailureCount>(database, window, ['failed'], group);
  return counts.sort((a, b) => b.count - a.count || a.code.localeCompare(b.code));
}

export async function queueOf({ conversions }: Database, window: Window): Promise<Queue> {
  const workerType = { $in: window.workerTypes };
  const hint = LISTING_INDEXES.status;
  const [queued, running, backlog, oldest] = await Promise.all([
    conversions.countDocuments({ status: 'queued', workerType }, { hint }),
    conversions.countDocuments({ status: { $in: ['scanning', 'processing'] }, workerType }, { hint }),
    conversions.countDocuments({ active: true, backlog: true, workerType }),
    conversions.findOne(
      { status: 'queued', workerType },
      { hint, sort: { queuedAt: 1 }, projection: { _id: 0, queuedAt: 1 } },
    ),
  ]);
  return { queued, running, backlog, oldestQueuedAt: oldest?.queuedAt };
}

function groupFinished<Row extends object>(
  { conversions }: Database,
  { since, until, workerTypes }: Window,
  statuses: Status[],
  group: object,
): Promise<Row[]> {
  const match = {
    active: false,
    status: { $in: statuses },
    workerType: { $in: workerTypes },
    finishedAt: { $gte: since, $lt: until },
  };
  return conversions.aggregate<Row>([{ $match: match }, { $group: group }], { hint: STATS_INDEX }).toArray();
}

/** The API and the controller stamp the times, and their clocks may differ a little. */
function inSeconds(quantiles: Quantiles | undefined): Percentiles | undefined {
  if (!quantiles || quantiles[0] === null) return undefined;
  const seconds = (milliseconds: number): number => Math.max(0, Math.round(milliseconds)) / 1000;
  return { p50: seconds(quantiles[0]), p95: seconds(quantiles[1]), p99: seconds(quantiles[2]) };
}
