/** What follows a conversion once no export holds it up. Each step can be repeated, and the last ends the follow-up. */
import { FOLLOW_UP_INDEX } from '../../core/records/database.ts';
import { accountsWith } from '../../core/records/follow-ups.ts';
import type { ConversionRecord } from '../../core/records/types.ts';
import { newDelivery } from '../../core/records/webhooks.ts';
import type { World } from '../world.ts';
import { eventsOf } from './events.ts';
import type { LaneWork } from './lanes.ts';
import { startNextSteps } from './next-steps.ts';

const BATCH = 100;

const FINISHING = { active: false, followUp: { $exists: true }, 'export.status': { $ne: 'pending' } };

interface Batch {
  accountId: string;
  records: ConversionRecord[];
}

/** An account has one slot, so its records need no claim. */
export function finishWork(world: World, wakeWebhook: (id: string) => void): LaneWork<Batch> {
  const { conversions } = world.database;
  return {
    name: 'follow-up',
    limits: { perLane: 1, inAll: 8 },
    dueLanes: () => accountsWith(world.database, FINISHING),
    async take(accountId) {
      const options = { hint: FOLLOW_UP_INDEX, limit: BATCH, projection: { 'attempts.log': 0 } };
      const records = await conversions.find({ accountId, ...FINISHING }, options).toArray();
      return records.length > 0 ? { accountId, records } : null;
    },
    async handle(batch) {
      await startNextSteps(world, batch.records);
      for (const webhookId of await announce(world, batch)) wakeWebhook(webhookId);
      await conversions.updateMany(
        { _id: { $in: batch.records.map(({ _id }) => _id) } },
        { $unset: { followUp: true } },
      );
    },
  };
}

/** Stores a delivery for each event and each webhook that wants it, and gives the ids of those webhooks. */
async function announce({ database, settings }: World, { accountId, records }: Batch): Promise<Set<string>> {
  const webhooks = settings.allowWebhooks ? await database.webhooks.find({ accountId, enabled: true }).toArray() : [];
  const events = webhooks.length > 0 ? await eventsOf(database, records) : [];
  const deliveries = events.flatMap((event) =>
    webhooks
      .filter((webhook) => webhook.events.some((type) => type === event.type))
      .map((to) => newDelivery(to, event)),
  );
  const writes = deliveries.map(({ subject, type, webhookId, ...rest }) => ({
    updateOne: { filter: { subject, type, webhookId }, update: { $setOnInsert: rest }, upsert: true },
  }));
  if (writes.length > 0) await database.deliveries.bulkWrite(writes);
  return new Set(deliveries.map(({ webhookId }) => webhookId));
}
