import { setMaxListeners } from 'node:events';
import { hostname } from 'node:os';
import express from 'express';
import { Kube } from '../core/kube/client.ts';
import { ObjectStore } from '../core/object-store.ts';
import { Outbound } from '../core/outbound.ts';
import { drain, listen, patiently, runProgram } from '../core/program.ts';
import { openDatabase, prepareDatabase } from '../core/records/database.ts';
import { ConversionFeed } from '../core/records/feed.ts';
import { Keyring } from '../core/sealing.ts';
import { ControllerSettings, readSettings } from '../core/settings.ts';
import { createGateway } from './gateway/app.ts';
import { lead } from './lead.ts';
import { Metrics } from './metrics.ts';
import { Election } from './runtime/election.ts';
import type { Services } from './world.ts';

const DRAIN_SECONDS = 8;

// Every waiting worker listens to the signal of the drain, and every queue to that of its term.
setMaxListeners(0);

await runProgram('controller', async (log) => {
  const settings = readSettings(ControllerSettings, process.env);
  log.level = settings.logLevel;
  const draining = new AbortController();
  const services: Services = {
    settings,
    log,
    database: openDatabase(settings),
    feed: new ConversionFeed(),
    store: new ObjectStore(settings),
    kube: new Kube(settings.namespace),
    keyring: new Keyring(settings.sealingKeys),
    outbound: new Outbound(settings),
    metrics: new Metrics(),
  };

  let hasStarted = false;
  const { registry } = services.metrics;
  const probes = express()
    .get('/healthz', (_request, response) => void response.sendStatus(200))
    .get(
      '/readyz',
      (_request, response) => void response.sendStatus(hasStarted && !draining.signal.aborted ? 200 : 503),
    )
    .get(
      '/metrics',
      async (_request, response) => void response.type(registry.contentType).send(await registry.metrics()),
    );
  await listen(probes, settings.host, settings.metricsPort);

  await patiently(log, () => prepareDatabase(services.database));
  void services.feed.follow(services.database, log, draining.signal);
  const gateway = await listen(createGateway(services, draining.signal), settings.host, settings.gatewayPort);
  const identity = settings.podName ?? `${hostname()}:${settings.gatewayPort}`;
  const election = new Election(services.kube, identity, settings.leaseSeconds, log);
  // A leader that is cut off from MongoDB can do nothing, and another replica may not be.
  const isFit = (): boolean => services.feed.isInTouch;
  const elections = election.run((term) => void lead(services, term), isFit, draining.signal);
  hasStarted = true;

  return async () => {
    draining.abort();
    await Promise.all([elections, drain(gateway, DRAIN_SECONDS)]);
  };
});
