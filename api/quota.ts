import { type Database, LISTING_INDEXES, QUEUE_INDEX } from '../core/records/database.ts';
import type { ConversionRecord } from '../core/records/types.ts';
import type { ApiSettings } from '../core/settings.ts';

type Limits = Pick<ApiSettings, 'maxResources' | 'maxResourcesPerAccount' | 'maxUnfinishedPerAccount'>;

/** The account has too many unfinished conversions to get these as well. */
export class QueueFull extends Error {
  readonly limit: number;

  constructor(limit: number) {
    super(`The account may have no more than ${limit} unfinished conversions.`);
    this.limit = limit;
  }
}

/**
 * Sets `backlog` on the new records of one account, or throws `QueueFull` if there is no room for them and for `later`
 * steps. Creates that run at the same moment do not count each other, so together they may pass a limit by what they hold.
 */
export async function place(database: Database, limits: Limits, records: ConversionRecord[], later = 0): Promise<void> {
  const { total, byClass, unfinished } = await count(database, records[0]?.accountId);
  if (unfinished + records.length + later > limits.maxUnfinishedPerAccount)
    throw new QueueFull(limits.maxUnfinishedPerAccount);
  let room = limits.maxResources - total;
  for (const record of records) {
    const held = byClass.get(record.workerType) ?? 0;
    record.backlog = held > 0 && (held >= limits.maxResourcesPerAccount || room <= 0);
    if (record.backlog) continue;
    byClass.set(record.workerType, held + 1);
    room -= 1;
  }
}

/** The resources of all accounts, and this one's resources and unfinished work. No other's backlog is read. */
async function count(
  { conversions, pipelines }: Database,
  accountId: string | undefined,
): Promise<{ total: number; byClass: Map<string, number>; unfinished: number }> {
  const options = { hint: QUEUE_INDEX, readConcern: 'local' } as const;
  const ownByClass = [
    { $match: { active: true, backlog: false, accountId } },
    { $group: { _id: '$workerType', held: { $sum: 1 } } },
  ];
  const waitingSteps = [
    { $match: { active: true, accountId } },
    { $group: { _id: null, waiting: { $sum: '$waiting' } } },
  ];
  const [total, groups, unfinished, [steps]] = await Promise.all([
    conversions.countDocuments({ active: true, backlog: false }, options),
    conversions.aggregate<{ _id: string; held: number }>(ownByClass, options).toArray(),
    // Not the sum of resources and backlog, which would count twice what is promoted between the two.
    conversions.countDocuments(
      { accountId, status: { $in: ['queued', 'scanning', 'processing'] } },
      { ...options, hint: LISTING_INDEXES.accountAndStatus },
    ),
    pipelines.aggregate<{ waiting: number }>(waitingSteps, { readConcern: 'local' }).toArray(),
  ]);
  return {
    total,
    byClass: new Map(groups.map(({ _id, held }) => [_id, held])),
    unfinished: unfinished + (steps?.waiting ?? 0),
  };
}
