/** Which change brings what back to be reconciled. */
import { conversionIdOf } from '../core/kube/conversion-resource.ts';
import { classOfRecord } from '../core/records/conversions.ts';
import type { ConversionRecord } from '../core/records/types.ts';
import type { OnPlaced } from './class/admit.ts';
import { isStandby } from './class/placement.ts';
import { noteStandbyDeath } from './class/reconcile.ts';
import { reviewClasses } from './class/review.ts';
import { isTerminal } from './conversion/status.ts';
import { readOutcome } from './job-outcome.ts';
import type { WorkQueue } from './runtime/work-queue.ts';
import { classNameOf, outcomeOf, type World } from './world.ts';

/** Admission has one key, as the room for resources is shared by all classes. */
const EVERYTHING = 'everything';
/** A small file is converted in less, and writing its passing phases would only slow it. */
const SETTLE_MS = 500;
/** Counts in a class's status may be this late. */
const CLASS_SETTLE_MS = 1000;

export interface Queues {
  conversions: WorkQueue;
  admission: WorkQueue;
  classes: WorkQueue;
  catalog: WorkQueue;
}

/** Looks at everything once, and from then on at what changes. */
export function connectTriggers(world: World, queues: Queues): void {
  onRecords(world, queues);
  onResources(world, queues);
  onWorkers(world, queues);
  queues.admission.add(EVERYTHING);
  review(world, queues);
  for (const job of world.jobs.all()) queues.classes.add(classNameOf(job));
  for (const id of world.ledger.ids()) queues.conversions.addWhenIdle(id);
  for (const resource of world.conversions.all()) {
    if (!isTerminal(resource.status)) queues.conversions.addWhenIdle(conversionIdOf(resource));
  }
}

export function afterPlacement(world: World, queues: Queues): OnPlaced {
  return (record, { retryInMs, refusalChanged }) => {
    const className = classOfRecord(record);
    if (retryInMs > 0) queues.admission.addAfter(EVERYTHING, retryInMs);
    else queues.admission.add(EVERYTHING);
    queues.conversions.addAfter(record._id, SETTLE_MS);
    queues.classes.addAfter(className, world.settings.standbyRefillSeconds * 1000);
    if (refusalChanged) revisitQueued(world, queues, className);
  };
}

function onRecords(world: World, queues: Queues): void {
  world.ledger.onChange((id, { before, after }) => {
    if (before && after) noteTransition(world, before, after);
    if (before?.job?.name !== after?.job?.name || before?.active !== after?.active || before?.backlog || !before) {
      queues.admission.add(EVERYTHING);
    }
    if (after?.active) queues.conversions.addAfter(id, SETTLE_MS);
    else queues.conversions.add(id);
    const record = after ?? before;
    if (record) queues.classes.addAfter(classOfRecord(record), CLASS_SETTLE_MS);
  });
}

function noteTransition(world: World, before: ConversionRecord, after: ConversionRecord): void {
  world.metrics.observe(before, after);
  if (before.status === after.status) return;
  const { _id: conversionId, requestId, accountId, status, job, error, waiting } = after;
  const fields = { conversionId, requestId, job: job?.name, errorCode: error?.code, reason: waiting?.message };
  world.log.info(fields, `conversion ${status}`);
  if (status !== 'completed' || !job) return;
  const pool = world.poolOf(classOfRecord(after));
  pool.strays.delete(job.name);
  if (job.reusable) pool.idle.set(job.name, { accountId, bulkId: job.bulkId, served: job.ordinal, since: Date.now() });
}

function onResources(world: World, queues: Queues): void {
  world.conversions.onChange((resource, { before, after }) => {
    if (!before) queues.admission.add(EVERYTHING);
    const id = conversionIdOf(resource);
    // A change of status alone is our own write.
    if (before?.metadata.generation === after?.metadata.generation) queues.conversions.addAfter(id, SETTLE_MS);
    else queues.conversions.add(id);
  });
  world.classes.onChange(({ metadata: { name } }, { before, after }) => {
    queues.classes.addAfter(name, CLASS_SETTLE_MS);
    if (before?.metadata.generation === after?.metadata.generation) return;
    Object.assign(world.poolOf(name), { refusal: undefined, deaths: undefined, refillAt: 0 });
    if (!after) world.poolOf(name).goneAt = new Date();
    review(world, queues);
    queues.admission.add(EVERYTHING);
    queues.classes.add(name);
    revisitQueued(world, queues, name);
  });
}

/** One class's change may free a pair that another was refused, so each is looked at again. */
function review(world: World, queues: Queues): void {
  const classes = world.classes.all();
  world.review = reviewClasses(classes, world.review.offered);
  queues.catalog.add(EVERYTHING);
  for (const { metadata } of classes) queues.classes.add(metadata.name);
}

function onWorkers(world: World, queues: Queues): void {
  const revisit = (jobName: string | undefined, className: string): void => {
    const record = world.ledger.boundTo(jobName ?? '');
    const hasEnded = record && outcomeOf(world, world.jobs.get(jobName ?? '')).state === 'ended';
    if (record) queues.conversions.addAfter(record._id, hasEnded ? 0 : SETTLE_MS);
    queues.classes.addAfter(className, CLASS_SETTLE_MS);
  };
  world.jobs.onChange((job) => revisit(job.metadata.name, classNameOf(job)));
  world.pods.onChange((pod, { before, after }) => {
    const jobName = pod.metadata.ownerReferences?.[0]?.name;
    revisit(jobName, classNameOf(pod));
    const job = world.jobs.get(jobName ?? '');
    if (!job || !isStandby(job) || !after) return;
    const outcome = readOutcome(job, after);
    if (outcome.state !== 'ended' || (before && readOutcome(job, before).state === 'ended')) return;
    noteStandbyDeath(world.poolOf(classNameOf(pod)), outcome.reason);
    queues.classes.add(classNameOf(pod));
  });
}

/** Their reason for waiting may have changed. */
function revisitQueued(world: World, queues: Queues, className: string): void {
  for (const { waiting, running } of world.ledger.lines(className)) {
    for (const record of [...running, ...waiting]) queues.conversions.addWhenIdle(record._id);
  }
}
