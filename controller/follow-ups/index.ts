/**
 * What follows a terminal status: a pipeline's next steps, the export, and the events for webhooks, in that order. It is
 * written into a record when that is made, so whoever ends the conversion makes it due, and MongoDB alone says what is
 * left to do.
 */
import { FOLLOW_UP_INDEX } from '../../core/records/database.ts';
import type { ConversionRecord } from '../../core/records/types.ts';
import type { World } from '../world.ts';
import { deliveryWork } from './deliveries.ts';
import { EXPORTING, exportWork } from './exports.ts';
import { finishWork } from './finish.ts';
import { type QueueMaker, runLanes } from './lanes.ts';

const COUNT_SECONDS = 15;

export function startFollowUps(world: World, makeQueue: QueueMaker): void {
  const { feed, term, metrics, settings } = world;
  const wakeWebhook = runLanes(makeQueue, deliveryWork(world));
  const wakeFinish = runLanes(makeQueue, finishWork(world, wakeWebhook));
  const wakeExports = runLanes(makeQueue, exportWork(world));
  const onRecord = (record: ConversionRecord): void => {
    if (record.active || !record.followUp) return;
    if (record.export?.status !== 'pending') wakeFinish(record.accountId);
    else if (record.followUp.dueAt <= new Date()) wakeExports(record.accountId);
  };
  feed.on('record', onRecord);
  makeQueue('sweep', 1, async () => {
    await countBacklog(world);
    return Math.min(settings.sweepIntervalSeconds, COUNT_SECONDS) * 1000;
  }).add('backlog');
  term.signal.addEventListener('abort', () => {
    feed.off('record', onRecord);
    metrics.followUpBacklog.reset();
  });
}

async function countBacklog({ database, metrics, term }: World): Promise<void> {
  const counts = {
    export: await database.conversions.countDocuments(EXPORTING, { hint: FOLLOW_UP_INDEX }),
    delivery: await database.deliveries.countDocuments({ status: 'pending' }),
  };
  if (term.signal.aborted) return;
  for (const [kind, count] of Object.entries(counts)) metrics.followUpBacklog.set({ kind }, count);
}
