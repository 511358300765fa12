import { type Database, USAGE_INDEX } from '../../core/records/database.ts';
import type { Services } from '../services.ts';
import { invalidField } from './errors.ts';
import type { Call, Reply, Schemas } from './operation.ts';
import { TIERS } from '../../core/tiers.ts';
import { timeIn } from './times.ts';

const DAY_MS = 86_400_000;
const DEFAULT_DAYS = 30;
export const MAX_DAYS = 366;
const IDLE = { completed: 0, failed: 0, input_bytes: 0, output_bytes: 0, duration_ms: 0 };

type Usage = Schemas['Usage'];

export async function getUsage(services: Services, call: Call): Promise<Reply<Usage>> {
  const last = dayOf(timeIn(call, 'to') ?? new Date());
  const from = timeIn(call, 'from');
  const first = from ? dayOf(from) : last - DEFAULT_DAYS + 1;
  if (first > last) throw invalidField('from', 'must not be later than to, which is today by default');
  if (last - first >= MAX_DAYS) throw invalidField('from', `and to may span at most ${MAX_DAYS} days`);

  const days = await usageByDay(services.database, call.caller.account._id, first, last);
  return { status: 200, body: { limits: limitsOf(services, call), days } };
}

/** The number of a time's UTC day. */
export function dayOf(time: Date): number {
  return Math.floor(time.getTime() / DAY_MS);
}

/** Every day from `first` to `last`, idle ones too. */
export async function usageByDay(
  database: Database,
  accountId: string,
  first: number,
  last: number,
): Promise<Usage['days']> {
  const period = { $gte: new Date(first * DAY_MS), $lt: new Date((last + 1) * DAY_MS) };
  const sums = await sumByDay(database, accountId, period);
  return Array.from({ length: last - first + 1 }, (_, index) => {
    const date = new Date((first + index) * DAY_MS).toISOString().slice(0, 10);
    return { date, ...(sums.get(date) ?? IDLE) };
  });
}

function limitsOf({ settings }: Services, { caller: { account, key } }: Call): Usage['limits'] {
  const { maxFileBytes, bulkMax, conversionsPerDay } = TIERS[account.tier];
  return {
    tier: account.tier,
    max_file_bytes: maxFileBytes,
    bulk_max: Math.min(bulkMax, settings.maxUnfinishedPerAccount),
    max_unfinished: settings.maxUnfinishedPerAccount,
    conversions_per_day: Number.isFinite(conversionsPerDay) ? conversionsPerDay : null,
    conversions_per_minute: key.conversionsPerMinute ?? settings.conversionsPerMinute,
    requests_per_minute: key.requestsPerMinute ?? settings.requestsPerMinute,
  };
}

/** Reads the index alone. */
async function sumByDay(
  { conversions }: Database,
  accountId: string,
  finishedAt: { $gte: Date; $lt: Date },
): Promise<Map<string, typeof IDLE>> {
  const count = (status: string): object => ({ $sum: { $toInt: { $eq: ['$status', status] } } });
  const stages = [
    { $match: { accountId, active: false, status: { $in: ['completed', 'failed'] }, finishedAt } },
    {
      $group: {
        _id: { $dateToString: { date: '$finishedAt', format: '%Y-%m-%d' } },
        completed: count('completed'),
        failed: count('failed'),
        input_bytes: { $sum: { $sum: ['$input.size', '$moreBytes'] } },
        output_bytes: { $sum: '$output.size' },
        duration_ms: { $sum: { $max: [0, { $subtract: ['$finishedAt', '$startedAt'] }] } },
      },
    },
  ];
  const days = await conversions.aggregate<typeof IDLE & { _id: string }>(stages, { hint: USAGE_INDEX }).toArray();
  return new Map(days.map(({ _id, ...sums }) => [_id, sums]));
}
