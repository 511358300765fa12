/** Removes what has expired. Each step can be repeated, so a sweep that is killed goes on at the next. */
import pLimit from 'p-limit';
import { isHandWritten } from '../core/kube/conversion-resource.ts';
import type { Database } from '../core/records/database.ts';
import { removeFile } from '../core/records/files.ts';
import { advancePipeline, isAwaited } from '../core/records/pipelines.ts';
import { resealed } from '../core/records/follow-ups.ts';
import type { FileRecord } from '../core/records/types.ts';
import type { ControllerSettings } from '../core/settings.ts';
import { plusSeconds } from '../core/time.ts';
import type { Conversion } from '../crds/types.ts';
import { isTerminal } from './conversion/status.ts';
import type { Services, World } from './world.ts';

const BATCH = 200;

type Sweeping = Pick<Services, 'database' | 'store' | 'settings'>;

/** Each sweep does one batch, and says whether there may be more. */
export async function sweepFiles(services: Sweeping): Promise<boolean> {
  const due = await services.database.files
    .find({ sweepAt: { $lte: new Date() } }, { sort: { sweepAt: 1 }, limit: BATCH })
    .toArray();
  await sweepEach(due, (file) => sweepFile(services, file));
  return due.length === BATCH;
}

async function sweepFile({ database, store, settings }: Sweeping, file: FileRecord): Promise<void> {
  const isNeeded =
    file.state === 'ready' && ((await isAwaited(database, file)) || (await awaitsFollowUp(database, file)));
  // It goes to the back in any case, so that an object which cannot be removed holds up no other.
  const sweepAt = plusSeconds(new Date(), settings.sweepIntervalSeconds);
  // Guarded by what was read, as a reservation may just have been finalized or renewed.
  const { matchedCount } = await database.files.updateOne(
    { _id: file._id, state: file.state, sweepAt: file.sweepAt },
    { $set: { sweepAt, ...(!isNeeded && { state: 'deleted' as const }) } },
  );
  if (matchedCount === 1 && !isNeeded) await removeFile(database, store, file);
}

async function awaitsFollowUp({ conversions }: Database, { conversionId }: FileRecord): Promise<boolean> {
  return !!conversionId && (await conversions.findOne({ _id: conversionId, followUp: { $exists: true } })) !== null;
}

/**
 * An event is made from its records at each try, so they stay while a follow-up or a delivery is pending. A step stays
 * as long as its pipeline.
 */
export async function sweepRecords({ database, settings }: Sweeping): Promise<boolean> {
  const due = await database.conversions
    .aggregate<{ _id: string }>([
      { $match: { finishedAt: { $lte: cutoffOf(settings) }, followUp: { $exists: false } } },
      { $project: { subjects: ['$_id', '$bulkId'], pipelineId: '$step.pipelineId' } },
      ...unless('deliveries', 'subjects', 'subject', { status: 'pending' }),
      ...unless('pipelines', 'pipelineId', '_id', {}),
      { $limit: BATCH },
    ])
    .toArray();
  if (due.length > 0) await database.conversions.deleteMany({ _id: { $in: due.map(({ _id }) => _id) } });
  return due.length === BATCH;
}

export async function sweepPipelines({ database, settings }: Sweeping): Promise<boolean> {
  // If an older release has removed a pipeline's conversions, no follow-up is left to end it.
  const old = { status: 'processing', createdAt: { $lte: cutoffOf(settings) } } as const;
  for (const id of await database.pipelines.distinct('_id', old)) await advancePipeline(database, id);
  const due = await database.pipelines
    .aggregate<{ _id: string }>([
      { $match: { finishedAt: { $lte: cutoffOf(settings) } } },
      { $project: { conversionIds: '$steps.conversionId' } },
      ...unless('conversions', 'conversionIds', '_id', { followUp: { $exists: true } }),
      ...unless('deliveries', '_id', 'subject', { status: 'pending' }),
      { $limit: BATCH },
    ])
    .toArray();
  if (due.length > 0) await database.pipelines.deleteMany({ _id: { $in: due.map(({ _id }) => _id) } });
  return due.length === BATCH;
}

function cutoffOf({ recordRetentionSeconds }: Sweeping['settings']): Date {
  return plusSeconds(new Date(), -recordRetentionSeconds);
}

/** Stages that drop a document if one of another collection belongs to it and matches the filter. */
function unless(from: string, localField: string, foreignField: string, filter: object): object[] {
  const pipeline = [{ $match: filter }, { $limit: 1 }, { $project: { _id: 1 } }];
  return [{ $lookup: { from, localField, foreignField, pipeline, as: 'found' } }, { $match: { found: [] } }];
}

/** A webhook's secret outlives any sealing key, and so may those of a step that waits. They move to the current one. */
export async function sweepSeals({ database, keyring }: Pick<Services, 'database' | 'keyring'>): Promise<boolean> {
  for await (const { _id, sealed } of database.webhooks.find({ 'sealed.keyId': { $ne: keyring.currentId } })) {
    const unchanged = { _id, 'sealed.value': sealed.value };
    await database.webhooks.updateOne(unchanged, { $set: { sealed: keyring.reseal(sealed, _id) } });
  }
  const isOld = { $exists: true, $ne: keyring.currentId };
  const stale = { $elemMatch: { $or: [{ 'draft.sealed.keyId': isOld }, { 'draft.export.sealed.keyId': isOld }] } };
  for await (const { _id, rev, steps } of database.pipelines.find({ status: 'processing', steps: stale })) {
    const moved = steps.map((step) => ({ ...step, draft: step.draft && resealed(step.draft, keyring) }));
    await database.pipelines.updateOne({ _id, rev }, { $set: { steps: moved }, $inc: { rev: 1 } });
  }
  return false;
}

/** A Job that a Conversion owns goes with it. */
export async function sweepResources(world: World): Promise<boolean> {
  const due = collectable(world.conversions.all(), world.settings, new Date()).slice(0, BATCH);
  await sweepEach(due, async (resource) => {
    await world.kube.conversions.delete(resource.metadata);
    world.conversions.remove(resource);
  });
  return due.length === BATCH;
}

/** The first failure ends the batch, or an outage would pile each retry on the batches before it. */
async function sweepEach<Item>(items: Item[], sweep: (item: Item) => Promise<void>): Promise<void> {
  const limit = pLimit(4);
  await limit.map(items, sweep).finally(() => limit.clearQueue());
}

/** The finished Conversions that are too old or too many, oldest first. Hand-written ones are their author's. */
export function collectable(
  resources: Conversion[],
  settings: Pick<ControllerSettings, 'resourceRetentionSeconds' | 'maxFinishedResources'>,
  now: Date,
): Conversion[] {
  const finished = resources
    .filter(
      (resource) => isTerminal(resource.status) && !isHandWritten(resource) && !resource.metadata.deletionTimestamp,
    )
    .map((resource) => ({
      resource,
      at: Date.parse(resource.status.completedAt ?? resource.metadata.creationTimestamp),
    }))
    .sort((a, b) => a.at - b.at);
  const cutoff = plusSeconds(now, -settings.resourceRetentionSeconds).getTime();
  const surplus = finished.length - settings.maxFinishedResources;
  return finished.filter(({ at }, index) => index < surplus || at <= cutoff).map(({ resource }) => resource);
}
