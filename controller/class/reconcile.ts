/** Keeps a class's standbys at their number, removes its Jobs that nothing needs, and writes its status. */
import { type Job, KubeError, tolerate } from '../../core/kube/client.ts';
import { type ConverterClass, LABELS } from '../../crds/types.ts';
import { isSameJson } from '../conditions.ts';
import type { Outcome } from '../job-outcome.ts';
import { buildJob, templateHash } from '../job-template.ts';
import type { Requeue } from '../runtime/work-queue.ts';
import { deleteJob, explainedOutcomeOf, outcomeOf, type Pool, type World } from '../world.ts';
import { standbysWanted } from './admission.ts';
import { isStandby } from './placement.ts';
import { classStatusOf } from './status.ts';

/** Time for a worker that has reported to exit by itself, and for a placement to bind its Job. */
const STRAY_GRACE_MS = 15_000;
const LOOK_AGAIN_MS = 5000;
const MAX_REFILL_DELAY_MS = 60_000;

export async function reconcileClass(name: string, world: World): Promise<Requeue> {
  const converterClass = world.classes.get(name);
  const pool = world.poolOf(name);
  await removeStrays(world, name, pool);
  if (!converterClass || converterClass.metadata.deletionTimestamp) {
    world.metrics.standbys.remove({ worker_type: name });
    return undefined;
  }
  world.metrics.addClass(name);
  const standbys = await trimStandbys(world, converterClass, pool);
  const missing = standbysWanted(converterClass.spec, world.ledger.lines(name)) - standbys.length;
  const isShort = missing > 0 && !world.review.faults.has(name);
  if (isShort && Date.now() >= pool.refillAt) await addStandbys(world, converterClass, pool, missing);

  const outcomes = await Promise.all(standbys.map((job) => explainedOutcomeOf(world, job)));
  await writeStatus(world, converterClass, pool, outcomes);
  if (isShort) return Math.max(pool.refillAt - Date.now(), 100);
  return pool.strays.size > 0 || outcomes.some(({ state }) => state !== 'running') ? LOOK_AGAIN_MS : undefined;
}

/** A standby that dies is replaced at once, and more slowly if its successors die too. */
export function noteStandbyDeath(pool: Pool, reason: string): void {
  const count = pool.deaths && Date.now() - pool.refillAt < MAX_REFILL_DELAY_MS ? pool.deaths.count + 1 : 1;
  pool.deaths = { count, reason };
  pool.refillAt = Date.now() + Math.min(250 * (2 ** (count - 1) - 1), MAX_REFILL_DELAY_MS);
}

/** Deletes those that are stale or too many, and gives the others. */
async function trimStandbys(world: World, converterClass: ConverterClass, pool: Pool): Promise<Job[]> {
  const hash = templateHash(converterClass, world.settings);
  const standbys = world.jobs
    .group(converterClass.metadata.name)
    .filter(
      (job) => isStandby(job) && !pool.claiming.has(job.metadata.name) && outcomeOf(world, job).state !== 'ended',
    );
  const kept = standbys
    .filter((job) => job.metadata.labels?.[LABELS.template] === hash)
    .slice(0, converterClass.spec.standby);
  for (const job of standbys.filter((standby) => !kept.includes(standby))) {
    // Only if unchanged: it may just have been claimed.
    if (world.term.isCurrent()) await world.kube.jobs.delete(job.metadata, { ifUnchanged: true });
  }
  return kept;
}

async function addStandbys(world: World, converterClass: ConverterClass, pool: Pool, missing: number): Promise<void> {
  try {
    for (let count = 0; count < missing && world.term.isCurrent(); count += 1) {
      world.jobs.put(await world.kube.jobs.create(buildJob(converterClass, world.settings)));
    }
  } catch (error) {
    if (!(error instanceof KubeError)) throw error;
    noteStandbyDeath(pool, `Kubernetes refuses the Job: ${error.message}`);
  }
}

/** Deletes the Jobs that have been of no use for a while, and will not end by themselves. */
async function removeStrays(world: World, className: string, pool: Pool): Promise<void> {
  const now = Date.now();
  const lingerMs = world.settings.reuseLingerSeconds * 1000;
  for (const [name, { since }] of pool.idle) if (now - since > lingerMs) pool.idle.delete(name);
  const unbound = world.jobs.group(className).filter((job) => isStray(world, pool, job));
  pool.strays = new Map(unbound.map(({ metadata: { name } }) => [name, pool.strays.get(name) ?? now]));
  for (const job of unbound) {
    if (now - (pool.strays.get(job.metadata.name) ?? now) < STRAY_GRACE_MS) continue;
    const isBound = await world.database.conversions.findOne({ active: true, 'job.name': job.metadata.name });
    if (!isBound && world.term.isCurrent()) await deleteJob(world, job);
  }
}

/** Its worker hangs, or never got a conversion, or has left a sidecar behind. */
function isStray(world: World, pool: Pool, job: Job): boolean {
  const { name } = job.metadata;
  if (world.ledger.boundTo(name)) return false;
  const outcome = outcomeOf(world, job);
  return outcome.state === 'ended' ? outcome.lingers === true : !isStandby(job) && !pool.idle.has(name);
}

async function writeStatus(
  world: World,
  converterClass: ConverterClass,
  pool: Pool,
  standbys: Outcome[],
): Promise<void> {
  const lines = world.ledger.lines(converterClass.metadata.name);
  const fault = world.review.faults.get(converterClass.metadata.name);
  const status = classStatusOf(converterClass, { lines, standbys, pool, fault }, new Date());
  world.metrics.standbys.set({ worker_type: converterClass.metadata.name }, status.standby);
  if (isSameJson(status, converterClass.status) || !world.term.isCurrent()) return;
  const written = await world.kube.classes.setStatus(converterClass.metadata, status).catch(tolerate(404, 409));
  if (written) world.classes.put(written);
}
