import { type Job, tolerate } from '../../core/kube/client.ts';
import { resourceFor } from '../../core/kube/conversion-resource.ts';
import { classOfRecord, tryChange } from '../../core/records/conversions.ts';
import type { ConversionEvent } from '../../core/records/lifecycle.ts';
import type { ConversionRecord } from '../../core/records/types.ts';
import { type Conversion, LABELS } from '../../crds/types.ts';
import { templateHash } from '../job-template.ts';
import { publish } from '../records.ts';
import type { Requeue } from '../runtime/work-queue.ts';
import { deleteJob, explainedOutcomeOf, outcomeOf, readNamespace, resourceOf, type World } from '../world.ts';
import { adopt } from './adopt.ts';
import { decide, type Seen, type Step } from './decide.ts';
import { reflect } from './reflect.ts';

const AT_ONCE = 0;

export async function reconcileConversion(id: string, world: World): Promise<Requeue> {
  // The end of a placement brings the conversion back here.
  if (world.placing.has(id)) return undefined;
  const seen = await observe(id, world);
  const step = decide(seen, world.settings, new Date());
  return world.term.isCurrent() ? perform(step, seen, world) : undefined;
}

export async function writeResource(world: World, record: ConversionRecord): Promise<void> {
  const created = await world.kube.conversions.create(resourceFor(record)).catch(tolerate(409));
  const resource = created ?? (await world.kube.conversions.get(record._id));
  if (resource) world.conversions.put(resource);
}

async function observe(id: string, world: World): Promise<Seen> {
  const { ledger, database, namespaceUid, feed, startedAt } = world;
  const record = ledger.get(id) ?? (resourceOf(world, id) && (await ledger.refresh(database, id)));
  const resource = resourceOf(world, id) ?? (record && (await confirmResource(world, record)));
  return {
    record,
    resource,
    namespaceUid,
    converterClass: record && world.classes.get(classOfRecord(record)),
    classGoneAt: record && (world.poolOf(classOfRecord(record)).goneAt ?? startedAt),
    job: record && (await observeJob(world, record)),
    refusal: record && world.poolOf(classOfRecord(record)).refusal?.message,
    lineMovedAt: record && ledger.lineOf(record)?.yieldedAt,
    listeningSince: feed.unbrokenSince > startedAt ? feed.unbrokenSince : startedAt,
  };
}

/** A missing resource cancels its conversion, so the cache is not trusted with that. */
async function confirmResource(
  world: World,
  { active, resource: noted }: ConversionRecord,
): Promise<Conversion | undefined> {
  if (!active || noted?.namespaceUid !== world.namespaceUid) return undefined;
  const live = await world.kube.conversions.get(noted.name);
  if (live?.metadata.uid === noted.uid) return world.conversions.put(live);
  const { uid, deletionTimestamp } = await readNamespace(world.kube);
  if (uid === world.namespaceUid && !deletionTimestamp) return undefined;
  world.term.end();
  throw new Error('The namespace is going or gone, and its resources with it');
}

async function observeJob(world: World, record: ConversionRecord): Promise<Seen['job']> {
  if (!record.job) return undefined;
  const { name } = record.job;
  const job = world.jobs.get(name) ?? (record.active ? await world.kube.jobs.get(name) : undefined);
  const outcome = record.status === 'queued' ? await explainedOutcomeOf(world, job) : outcomeOf(world, job);
  return { ...outcome, isStale: outcome.state === 'waiting' && isStale(world, job, classOfRecord(record)) };
}

function isStale(world: World, job: Job | undefined, className: string): boolean {
  const converterClass = world.classes.get(className);
  return !converterClass || job?.metadata.labels?.[LABELS.template] !== templateHash(converterClass, world.settings);
}

async function perform(step: Step, { record, resource }: Seen, world: World): Promise<Requeue> {
  switch (step.action) {
    case 'adopt':
      return adopt(world, step.resource);
    case 'delete-resource':
      await world.kube.conversions.delete(step.resource.metadata);
      return undefined;
    case 'write-resource':
      await writeResource(world, step.record);
      return 1000;
    case 'stop-job':
      await stopJob(world, step.record);
      return AT_ONCE;
    case 'record':
      await writeRecord(world, step.record, step.event);
      return AT_ONCE;
    case 'rest': {
      const again = record && resource && !step.isQuiet ? await reflect(world, record, resource) : undefined;
      return step.until ? Math.min(step.until.getTime() - Date.now(), again ?? Infinity) : again;
    }
  }
}

/** The event was decided on this very state of the record. If that has changed, it is decided again. */
async function writeRecord(world: World, record: ConversionRecord, event: ConversionEvent): Promise<void> {
  const changed = await publish(world, tryChange(world.database, record, event));
  if (!changed) await world.ledger.refresh(world.database, record._id);
  else if (!changed.job || !changed.active) await stopJob(world, record);
}

/** A Job that has ended stays, for its log. */
async function stopJob(world: World, record: ConversionRecord): Promise<void> {
  const job = record.job && world.jobs.get(record.job.name);
  if (job && outcomeOf(world, job).state !== 'ended') await deleteJob(world, job);
}
