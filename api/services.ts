import type { Registry } from 'prom-client';
import type { Kube } from '../core/kube/client.ts';
import type { ObjectStore } from '../core/object-store.ts';
import type { FairQueue } from '../core/fair-queue.ts';
import type { Outbound } from '../core/outbound.ts';
import type { Logger } from '../core/program.ts';
import type { PublishedCatalog } from '../core/records/catalog.ts';
import type { Database } from '../core/records/database.ts';
import type { ConversionFeed } from '../core/records/feed.ts';
import type { Keyring } from '../core/sealing.ts';
import type { ApiSettings } from '../core/settings.ts';
import type { Intake } from './intake.ts';
import type { Scanner } from './scanner.ts';

/** What the REST facade and the admin port are both given. */
export interface Services {
  settings: ApiSettings;
  log: Logger;
  database: Database;
  catalog: PublishedCatalog;
  feed: ConversionFeed;
  store: ObjectStore;
  kube: Kube;
  keyring: Keyring;
  outbound: Outbound;
  scanner: Scanner;
  scans: FairQueue;
  /** Uploads and imports that stream through this replica. */
  transfers: FairQueue;
  intake: Intake;
  registry: Registry;
  /** Aborts on SIGTERM, so that long polls and subscriptions end. */
  draining: AbortSignal;
}
