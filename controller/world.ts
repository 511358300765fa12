import { LRUCache } from 'lru-cache';
import { buildCatalog } from '../core/catalog/index.ts';
import type { Job, Kube, Pod } from '../core/kube/client.ts';
import { conversionIdOf } from '../core/kube/conversion-resource.ts';
import type { ObjectStore } from '../core/object-store.ts';
import type { Outbound } from '../core/outbound.ts';
import type { Logger } from '../core/program.ts';
import { readOfferedClasses } from '../core/records/catalog.ts';
import type { Database } from '../core/records/database.ts';
import type { ConversionFeed } from '../core/records/feed.ts';
import type { Keyring } from '../core/sealing.ts';
import type { ControllerSettings } from '../core/settings.ts';
import { type Conversion, type ConverterClass, LABELS, type Metadata } from '../crds/types.ts';
import type { Review } from './class/review.ts';
import { isFinished, type Outcome, readOutcome } from './job-outcome.ts';
import { WORKER_LABELS } from './job-template.ts';
import { Ledger } from './ledger.ts';
import type { Metrics } from './metrics.ts';
import type { Term } from './runtime/election.ts';
import { Informer } from './runtime/informer.ts';

const POD_OVERDUE_MS = 5000;

/** What every replica has. */
export interface Services {
  settings: ControllerSettings;
  log: Logger;
  database: Database;
  feed: ConversionFeed;
  store: ObjectStore;
  kube: Kube;
  keyring: Keyring;
  outbound: Outbound;
  metrics: Metrics;
}

/** A reusable Job that has completed a conversion and waits for the next of that account. */
export interface IdleJob {
  accountId: string;
  /** If it serves the items of one bulk alone. */
  bulkId?: string;
  served: number;
  since: number;
}

/** What the leader has seen lately of one class. Losing it costs a little time, and nothing else. */
export interface Pool {
  idle: Map<string, IdleJob>;
  /** Standbys whose claim is under way. */
  claiming: Set<string>;
  /** Since when each Job has had nothing to do. */
  strays: Map<string, number>;
  refillAt: number;
  /** Standbys that died in a row, and why the last one did. */
  deaths?: { count: number; reason: string };
  /** Why the last Job could not be made, and when to try again. */
  refusal?: { message: string; retryAt: number };
  /** When the class was last deleted. */
  goneAt?: Date;
}

/** What the leader has for one term. All of it is rebuilt from Kubernetes and MongoDB. */
export interface World extends Services {
  term: Term;
  startedAt: Date;
  namespaceUid: string;
  ledger: Ledger;
  /** Grouped by conversion id. */
  conversions: Informer<Conversion>;
  classes: Informer<ConverterClass>;
  /** Of the classes as they are now. */
  review: Review;
  /** Unfinished ones are grouped by class. */
  jobs: Informer<Job>;
  /** Grouped by the uid of their Job. */
  pods: Informer<Pod>;
  /** Conversions that were admitted, and whose Job is being made or claimed. */
  placing: Set<string>;
  poolOf(className: string): Pool;
  /** When the status of each resource was last written. */
  reflectedAt: LRUCache<string, number>;
}

export async function createWorld(services: Services, term: Term): Promise<World> {
  const { kube } = services;
  const labelSelector = Object.entries(WORKER_LABELS)
    .map((label) => label.join('='))
    .join(',');
  const pools = new Map<string, Pool>();
  const offered = await readOfferedClasses(services.database);
  return {
    ...services,
    term,
    startedAt: new Date(),
    namespaceUid: (await readNamespace(kube)).uid,
    ledger: new Ledger(),
    conversions: new Informer(kube.conversions, { groupOf: conversionIdOf }),
    classes: new Informer(kube.classes),
    review: { offered, catalog: buildCatalog(offered), faults: new Map() },
    jobs: new Informer(kube.jobs, {
      labelSelector,
      groupOf: (job) => (isFinished(job) ? undefined : classNameOf(job)),
    }),
    pods: new Informer(kube.pods, { labelSelector, groupOf: (pod) => pod.metadata.ownerReferences?.[0]?.uid }),
    placing: new Set(),
    poolOf(className) {
      const pool = pools.get(className) ?? { idle: new Map(), claiming: new Set(), strays: new Map(), refillAt: 0 };
      pools.set(className, pool);
      return pool;
    },
    reflectedAt: new LRUCache({ max: 2000 }),
  };
}

export async function readNamespace(kube: Kube): Promise<Metadata> {
  return (await kube.send<{ metadata: Metadata }>('GET', `/api/v1/namespaces/${kube.namespace}`)).metadata;
}

export function classNameOf({ metadata }: Job | Pod): string {
  return metadata.labels?.[LABELS.workerType] ?? '';
}

export function resourceOf(world: World, id: string): Conversion | undefined {
  return world.conversions.group(id)[0];
}

export function outcomeOf(world: World, job: Job | undefined): Outcome {
  return readOutcome(job, job && world.pods.group(job.metadata.uid)[0]);
}

export async function deleteJob(world: World, job: Job): Promise<void> {
  await world.kube.jobs.delete(job.metadata);
  world.jobs.remove(job);
}

/** A Job whose pod is refused, by a quota or by Pod Security, says so only in its events. */
export async function explainedOutcomeOf(world: World, job: Job | undefined): Promise<Outcome> {
  const outcome = outcomeOf(world, job);
  if (!job || outcome.state !== 'waiting' || world.pods.group(job.metadata.uid).length > 0) return outcome;
  if (Date.now() - Date.parse(job.metadata.creationTimestamp) < POD_OVERDUE_MS) return outcome;
  const { items } = await world.kube.events.list({
    fieldSelector: `involvedObject.uid=${job.metadata.uid},reason=FailedCreate`,
  });
  const message = items[0]?.message;
  return message ? { state: 'waiting', waiting: { reason: 'JOB_REFUSED', message } } : outcome;
}
