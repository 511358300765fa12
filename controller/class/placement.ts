/** Gives an admitted conversion a Job: an idle one of its account, else a standby, else a new one. */
import { type Job, tolerate } from '../../core/kube/client.ts';
import type { Binding, ConversionRecord } from '../../core/records/types.ts';
import { type Conversion, type ConverterClass, LABELS } from '../../crds/types.ts';
import { isFinished } from '../job-outcome.ts';
import { buildClaimPatch, buildJob, type Claim, templateHash } from '../job-template.ts';
import { changeRecord } from '../records.ts';
import { deleteJob, outcomeOf, type Pool, type World } from '../world.ts';
import { type Sharing, sharingOf } from './sharing.ts';

interface Search {
  world: World;
  converterClass: ConverterClass;
  pool: Pool;
  claim: Claim;
  /** The class's Jobs that are up to date and have not ended. */
  jobs: Job[];
}

interface Found {
  job: Job;
  origin: Binding['origin'];
  served: number;
}

export function isStandby(job: Job): boolean {
  return job.metadata.labels?.[LABELS.account] === undefined;
}

/** The Job comes first and the record second: a Job that nothing is bound to gets no work, and is removed. */
export async function place(
  world: World,
  converterClass: ConverterClass,
  record: ConversionRecord,
  resource: Conversion,
): Promise<void> {
  const className = converterClass.metadata.name;
  const hash = templateHash(converterClass, world.settings);
  const sharing = sharingOf(record, converterClass.spec);
  const search: Search = {
    world,
    converterClass,
    pool: world.poolOf(className),
    claim: { resource, id: record._id, accountId: record.accountId, attempt: record.attempts.length + 1, sharing },
    jobs: world.jobs
      .group(className)
      .filter((job) => job.metadata.labels?.[LABELS.template] === hash && outcomeOf(world, job).state !== 'ended'),
  };
  const found =
    takeIdle(search) ?? findLeftover(search, record) ?? (await claimStandby(search)) ?? (await createJob(search));
  const { name, uid } = resource.metadata;
  const bound = await changeRecord(world, world.ledger.get(record._id) ?? record, {
    type: 'bind',
    job: toBinding(found, converterClass, sharing),
    resource: { name, uid, namespaceUid: world.namespaceUid },
  });
  if (bound?.job?.name !== found.job.metadata.name) await world.ledger.refresh(world.database, record._id);
  world.metrics.placements.inc({ worker_type: className, origin: found.origin });
}

function toBinding(
  { job, origin, served }: Found,
  { spec }: ConverterClass,
  { most, bulkId }: Sharing,
): Omit<Binding, 'boundAt'> {
  const ordinal = served + 1;
  // A Job that a Conversion owns goes when that is collected, so it must not serve another.
  const reusable = ordinal < most && job.metadata.ownerReferences?.[0]?.kind === 'ConverterClass';
  return { name: job.metadata.name, origin, ordinal, reusable, bulkId, timeoutSeconds: spec.timeoutSeconds };
}

function takeIdle({ world, pool, claim, jobs }: Search): Found | undefined {
  for (const job of jobs) {
    const idle = pool.idle.get(job.metadata.name);
    if (idle?.accountId !== claim.accountId || idle.bulkId !== claim.sharing.bulkId) continue;
    if (idle.served >= claim.sharing.most) continue;
    if (Date.now() - idle.since > world.settings.reuseLingerSeconds * 1000) continue;
    pool.idle.delete(job.metadata.name);
    return { job, origin: 'reused', served: idle.served };
  }
  return undefined;
}

/** A Job that was made or claimed for this conversion by a placement that was cut short. */
function findLeftover({ jobs }: Search, record: ConversionRecord): Found | undefined {
  if (record.attempts.length > 0 || record.falseStarts > 0) return undefined;
  const job = jobs.find(({ metadata }) => metadata.labels?.[LABELS.conversion] === record._id);
  return job && { job, origin: job.metadata.name.startsWith(record._id) ? 'new' : 'standby', served: 0 };
}

async function claimStandby(search: Search): Promise<Found | undefined> {
  const { world, pool, jobs } = search;
  // The oldest has had the most time to load its engine.
  const standbys = jobs
    .filter(isStandby)
    .sort((a, b) => a.metadata.creationTimestamp.localeCompare(b.metadata.creationTimestamp));
  for (const standby of standbys) {
    const { name } = standby.metadata;
    if (pool.claiming.has(name)) continue;
    pool.claiming.add(name);
    pool.refillAt = Math.max(pool.refillAt, Date.now() + world.settings.standbyRefillSeconds * 1000);
    try {
      // Its status may have been written since the cache saw it.
      const job = (await tryClaim(search, standby)) ?? (await tryClaim(search, await world.kube.jobs.get(name)));
      if (job) return { job: world.jobs.put(job), origin: 'standby', served: 0 };
    } finally {
      pool.claiming.delete(name);
    }
  }
  return undefined;
}

async function tryClaim({ world, converterClass, claim }: Search, job: Job | undefined): Promise<Job | undefined> {
  if (!job || !isStandby(job) || isFinished(job)) return undefined;
  const patch = buildClaimPatch(converterClass, claim, job.metadata.resourceVersion);
  return world.kube.jobs.patch(job.metadata.name, patch).catch(tolerate(404, 409));
}

async function createJob({ world, converterClass, claim }: Search): Promise<Found> {
  const wanted = buildJob(converterClass, world.settings, claim);
  const created =
    (await world.kube.jobs.create(wanted).catch(tolerate(409))) ?? (await replaceJob(world, claim, wanted));
  return { job: world.jobs.put(created), origin: 'new', served: 0 };
}

/** A false start costs no attempt, so its Job has the name that the next one needs. */
async function replaceJob(world: World, claim: Claim, wanted: object): Promise<Job> {
  const name = `${claim.id}-${claim.attempt}`;
  const [old, record] = await Promise.all([world.kube.jobs.get(name), world.ledger.refresh(world.database, claim.id)]);
  if (!record?.active || record.job || !world.term.isCurrent())
    throw new Error(`${claim.id} was placed by another leader`);
  if (old) await deleteJob(world, old);
  return world.kube.jobs.create(wanted);
}
