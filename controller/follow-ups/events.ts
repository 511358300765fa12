/** Which events the end of a conversion brings about, and what each says. */
import { type Database, LISTING_INDEXES } from '../../core/records/database.ts';
import { readPipeline } from '../../core/records/pipelines.ts';
import type { ConversionRecord, Delivery } from '../../core/records/types.ts';
import type { Event } from '../../core/records/webhooks.ts';
import { bulkSnapshotOf, findBulk, pipelineSnapshotOf, snapshotOf } from '../../core/snapshots.ts';
import type { Services } from '../world.ts';

/** Two records may bring about the same event of their bulk or pipeline. It is stored once. */
export async function eventsOf(database: Database, records: ConversionRecord[]): Promise<Event[]> {
  const bulkIds = new Set(records.flatMap(({ bulkId }) => bulkId ?? []));
  const ofBulks = await Promise.all([...bulkIds].map((bulkId) => bulkEvents(database, bulkId)));
  const pipelineIds = new Set(records.flatMap(({ step }) => step?.pipelineId ?? []));
  const ofPipelines = await Promise.all([...pipelineIds].map((id) => pipelineEvents(database, id)));
  return [...records.flatMap(conversionEvents), ...ofBulks.flat(), ...ofPipelines.flat()];
}

function conversionEvents({ _id, status, finishedAt }: ConversionRecord): Event[] {
  const hasEnded = status === 'completed' || status === 'failed' || status === 'cancelled';
  return hasEnded && finishedAt ? [{ type: `conversion.${status}`, subject: _id, occurredAt: finishedAt }] : [];
}

/** Each item asks after its own end is stored, so the last to end finds none open. */
async function bulkEvents({ conversions }: Database, bulkId: string): Promise<Event[]> {
  const isOpen = { bulkId, $or: [{ active: true }, { 'export.status': 'pending' }] };
  const open = await conversions.findOne(isOpen, { projection: { _id: 1 }, hint: LISTING_INDEXES.bulk });
  return open ? [] : [{ type: 'bulk.finished', subject: bulkId, occurredAt: new Date() }];
}

async function pipelineEvents(database: Database, _id: string): Promise<Event[]> {
  const { finishedAt, steps = [] } = (await readPipeline(database, { _id })) ?? {};
  const isExporting = steps.some(({ conversion }) => conversion?.export?.status === 'pending');
  return finishedAt && !isExporting ? [{ type: 'pipeline.finished', subject: _id, occurredAt: finishedAt }] : [];
}

/** Made anew for each try, so that its download addresses are alive. Gives nothing once the subject has expired. */
export async function dataOf(
  { database, store }: Services,
  { type, subject, accountId, webhookId }: Delivery,
): Promise<object | undefined> {
  if (type === 'webhook.test') return { webhook_id: webhookId };
  if (type === 'bulk.finished') {
    const items = await findBulk(database, accountId, subject);
    return items.length > 0 ? bulkSnapshotOf(store, subject, items) : undefined;
  }
  if (type === 'pipeline.finished') {
    const pipeline = await readPipeline(database, { _id: subject });
    return pipeline && pipelineSnapshotOf(store, pipeline);
  }
  const record = await database.conversions.findOne({ _id: subject });
  return record ? snapshotOf(store, record) : undefined;
}
