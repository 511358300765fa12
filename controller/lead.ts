/** One term as the leader: fill the caches, then run the queues until it ends. */
import { once } from 'node:events';
import { publishCatalog } from '../core/records/catalog.ts';
import type { ConversionRecord } from '../core/records/types.ts';
import { admit } from './class/admit.ts';
import { reconcileClass } from './class/reconcile.ts';
import { reconcileConversion } from './conversion/reconcile.ts';
import { startFollowUps } from './follow-ups/index.ts';
import type { Term } from './runtime/election.ts';
import { type Requeue, WorkQueue } from './runtime/work-queue.ts';
import { sweepFiles, sweepPipelines, sweepRecords, sweepResources, sweepSeals } from './sweeps.ts';
import { afterPlacement, connectTriggers, type Queues } from './triggers.ts';
import { createWorld, type Services, type World } from './world.ts';

/** It reads only the cache, so it can run often enough to hold the bound on finished resources. */
const RESOURCE_SWEEP_SECONDS = 5;
/** The catalog is written when a class changes, and again this often, to mend a late write of an earlier leader. */
const CATALOG_REWRITE_MS = 60_000;

export async function lead(services: Services, term: Term): Promise<void> {
  const { log, metrics } = services;
  try {
    const world = await createWorld(services, term);
    const informers = [world.conversions, world.classes, world.jobs, world.pods];
    await Promise.all([followRecords(world), ...informers.map((informer) => informer.start(log, term.signal))]);
    if (term.signal.aborted) return;
    const queues: Queues = {
      conversions: createQueue(world, 'conversion', 8, (id) => reconcileConversion(id, world)),
      admission: createQueue(world, 'admission', 1, () => admit(world, afterPlacement(world, queues))),
      classes: createQueue(world, 'class', 5, (name) => reconcileClass(name, world)),
      catalog: createQueue(world, 'catalog', 1, () =>
        publishCatalog(world.database, world.review.offered).then(() => CATALOG_REWRITE_MS),
      ),
    };
    connectTriggers(world, queues);
    startSweeps(world);
    startFollowUps(world, (...queue) => createQueue(world, ...queue));
    metrics.ledger = world.ledger;
    await once(term.signal, 'abort');
    metrics.ledger = undefined;
    metrics.standbys.reset();
  } catch (error) {
    log.warn({ err: error }, 'could not start to lead');
    term.end();
  }
}

async function followRecords(world: World): Promise<void> {
  const { feed, ledger, database, term } = world;
  const loads = createQueue(world, 'load', 1, () => ledger.load(database).then(() => undefined));
  const put = (record: ConversionRecord): void => ledger.put(record);
  const remove = (id: string): void => ledger.remove(id);
  const reload = (): void => loads.add('records');
  if (term.signal.aborted) return;
  feed.on('record', put).on('removed', remove).on('gap', reload);
  term.signal.addEventListener('abort', () => feed.off('record', put).off('removed', remove).off('gap', reload));
  await ledger.load(database);
}

function startSweeps(world: World): void {
  const interval = world.settings.sweepIntervalSeconds;
  const sweeps = [
    { name: 'files', sweep: sweepFiles, seconds: interval },
    { name: 'pipelines', sweep: sweepPipelines, seconds: interval },
    { name: 'records', sweep: sweepRecords, seconds: interval },
    { name: 'seals', sweep: sweepSeals, seconds: interval },
    { name: 'resources', sweep: sweepResources, seconds: Math.min(interval, RESOURCE_SWEEP_SECONDS) },
  ];
  for (const { name, sweep, seconds } of sweeps) {
    createQueue(world, 'sweep', 1, async () => ((await sweep(world)) ? 0 : seconds * 1000)).add(name);
  }
}

function createQueue(
  world: World,
  queue: string,
  concurrency: number,
  work: (key: string) => Promise<Requeue>,
): WorkQueue {
  const { term, metrics, log } = world;
  return new WorkQueue({
    concurrency,
    signal: term.signal,
    async handle(key) {
      if (!term.isCurrent()) return undefined;
      const stopTimer = metrics.reconciles.startTimer({ queue, result: 'error' });
      try {
        const requeue = await work(key);
        stopTimer({ result: 'ok' });
        return requeue;
      } catch (error) {
        stopTimer();
        throw error;
      }
    },
    onError: (error, key) => log.warn({ err: error, queue, key }, 'will try again'),
  });
}
