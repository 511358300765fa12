/** Which change brings what back to be reconciled. */
import { WORKER_TYPES } from '../core/catalog/types.ts';
import { conversionIdOf } from '../core/kube/conversion-resource.ts';
import type { ConversionRecord } from '../core/records/types.ts';
import type { OnPlaced } from './class/admit.ts';
import { isStandby } from './class/placement.ts';
import { noteStandbyDeath } from './class/reconcile.ts';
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
}

/** Looks at everything once, and from then on at what changes. */
export function connectTriggers(world: World, queues: Queues): void {
  onRecords(world, queues);
  onResources(world, queues);
  onWorkers(world, queues);
  queues.admission.add(EVERYTHING);
  for (const name of WORKER_TYPES) queues.classes.add(name);
  for (const id of world.ledger.ids()) queues.conversions.addWhenIdle(id);
  for (const resource of world.conversions.all()) {
    if (!isTerminal(resource.status)) queues.conversions.addWhenIdle(conversionIdOf(resource));
  }
}

export function afterPlacement(world: World, queues: Queues): OnPlaced {
  return ({ _id, workerType }, { retryInMs, refusalChanged }) => {
    if (retryInMs > 0) queues.admission.addAfter(EVERYTHING, retryInMs);
    else queues.admission.add(EVERYTHING);
    queues.conversions.addAfter(_id, SETTLE_MS);
    queues.classes.addAfter(workerType, world.settings.standbyRefillSeconds * 1000);
    if (refusalChanged) revisitQueued(world, queues, workerType);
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
    const className = (after ?? before)?.workerType;
    if (className) queues.classes.addAfter(className, CLASS_SETTLE_MS);
  });
}

function noteTransition(world: World, before: ConversionRecord, after: ConversionRecord): void {
  world.metrics.observe(before, after);
  if (before.status === after.status) return;
  const { _id: conversionId, requestId, accountId, status, job, error, waiting } = after;
  const fields = { conversionId, requestId, job: job?.name, errorCode: error?.code, reason: waiting?.message };
  world.log.info(fields, `conversion ${status}`);
  if (status !== 'completed' || !job) return;
  const pool = world.poolOf(after.workerType);
  pool.strays.delete(job.name);
  if (job.reusable) pool.idle.set(job.name, { accountId, served: job.ordinal, since: Date.now() });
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
    queues.admission.add(EVERYTHING);
    queues.classes.add(name);
    revisitQueued(world, queues, name);
  });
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
