import { setTimeout as sleep } from 'node:timers/promises';
import { collectDefaultMetrics, Registry } from 'prom-client';
import { Kube } from '../core/kube/client.ts';
import { ObjectStore, STORE } from '../core/object-store.ts';
import { FairQueue } from '../core/fair-queue.ts';
import { Outbound } from '../core/outbound.ts';
import { drain, listen, patiently, runProgram } from '../core/program.ts';
import { PublishedCatalog } from '../core/records/catalog.ts';
import { openDatabase, prepareDatabase } from '../core/records/database.ts';
import { ConversionFeed } from '../core/records/feed.ts';
import { Keyring } from '../core/sealing.ts';
import { ApiSettings, readSettings } from '../core/settings.ts';
import { createAdminApp } from './admin/app.ts';
import { Intake } from './intake.ts';
import { createPublicApp } from './rest/app.ts';
import { SCANNER, Scanner } from './scanner.ts';
import type { Services } from './services.ts';

await runProgram('api', async (log) => {
  const settings = readSettings(ApiSettings, process.env);
  log.level = settings.logLevel;
  const draining = new AbortController();
  const database = openDatabase(settings);
  const kube = new Kube(settings.namespace);
  const services: Services = {
    settings,
    log,
    database,
    kube,
    catalog: new PublishedCatalog(),
    feed: new ConversionFeed(),
    store: new ObjectStore(settings),
    keyring: new Keyring(settings.sealingKeys),
    outbound: new Outbound(settings),
    scanner: new Scanner(settings.clamdHost, settings.clamdPort),
    scans: new FairQueue({ server: SCANNER, slots: settings.scanSlots }),
    transfers: new FairQueue({ server: STORE, slots: settings.transferSlots }),
    intake: new Intake(database, kube, settings, log),
    registry: new Registry(),
    draining: draining.signal,
  };
  // The event loop's delay is sampled by a timer, which at the default 10 ms keeps an idle process busy.
  collectDefaultMetrics({ register: services.registry, eventLoopMonitoringPrecision: 1000 });

  const started = Promise.withResolvers<void>();
  const publicApp = await createPublicApp(services, started.promise);
  const publicServer = await listen(publicApp, settings.host, settings.port, { takesFiles: true });
  const bucket = settings.s3CreateBucket ? patiently(log, () => services.store.createBucket()) : undefined;
  await patiently(log, () => prepareDatabase(database));
  await patiently(log, () => services.catalog.refresh(database));
  void services.catalog.follow(database, draining.signal);
  void services.feed.follow(database, log, draining.signal);
  const adminServer = await listen(createAdminApp(services), settings.host, settings.adminPort);
  // Polls and creates work without the store, so it is not waited for long.
  await Promise.race([bucket, sleep(5000)]);
  started.resolve();

  return async () => {
    draining.abort();
    await Promise.all([publicServer, adminServer].map((server) => drain(server, settings.drainSeconds)));
  };
});
