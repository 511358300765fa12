import { type Collection, type Db, type IndexDescription, MongoClient, MongoServerError } from 'mongodb';
import { type SharedSettings, StartupError } from '../settings.ts';
import {
  type Account,
  type ApiKey,
  type AuditEntry,
  type ConversionRecord,
  type Delivery,
  type FileRecord,
  type IdempotencyRow,
  type PipelineRecord,
  SCHEMA_VERSION,
  type Webhook,
} from './types.ts';

interface Collections {
  accounts: Collection<Account>;
  apiKeys: Collection<ApiKey>;
  files: Collection<FileRecord>;
  conversions: Collection<ConversionRecord>;
  pipelines: Collection<PipelineRecord>;
  webhooks: Collection<Webhook>;
  deliveries: Collection<Delivery>;
  idempotency: Collection<IdempotencyRow>;
  audit: Collection<AuditEntry>;
}

export interface Database extends Collections {
  client: MongoClient;
  db: Db;
}

/**
 * A caller hears of an outage within 10 seconds. The driver's monitor notices a silent server within one heartbeat and
 * one connect timeout, and fails the operations in flight; their one retry then waits for a server for 2 seconds more.
 */
const TIMEOUTS = {
  heartbeatFrequencyMS: 2000,
  connectTimeoutMS: 3000,
  serverSelectionTimeoutMS: 2000,
  waitQueueTimeoutMS: 6000,
  socketTimeoutMS: 60_000,
};
/** How long a write waits for a majority, or for a transaction that holds its document. */
export const WRITE_TIMEOUT_MS = 5000;

const unfinished = { partialFilterExpression: { active: true } };
const newestFirst = { queuedAt: -1, _id: -1 } as const;
const lastFinishedFirst = { finishedAt: -1, _id: -1 } as const;
const finished = { partialFilterExpression: { finishedAt: { $exists: true } } };
const failed = { partialFilterExpression: { 'error.code': { $exists: true } } };

/** With these, a page of conversions reads no more than it shows, whatever its filter. */
export const LISTING_INDEXES = {
  all: newestFirst,
  account: { accountId: 1, ...newestFirst },
  status: { status: 1, workerType: 1, ...newestFirst },
  accountAndStatus: { accountId: 1, status: 1, workerType: 1, ...newestFirst },
  error: { 'error.code': 1, workerType: 1, ...newestFirst },
  accountAndError: { accountId: 1, 'error.code': 1, workerType: 1, ...newestFirst },
  bulk: { bulkId: 1, ...newestFirst },
  reference: { accountId: 1, reference: 1, status: 1, ...newestFirst },
  request: { requestId: 1, ...newestFirst },
  finished: { status: 1, workerType: 1, ...lastFinishedFirst, 'error.code': 1 },
  accountAndFinished: { accountId: 1, status: 1, workerType: 1, ...lastFinishedFirst, 'error.code': 1 },
} as const;

export const FILE_LISTING_INDEX = { accountId: 1, state: 1, _id: -1 } as const;

/** Holds every field that an account's usage needs. */
export const USAGE_INDEX = {
  accountId: 1,
  active: 1,
  status: 1,
  finishedAt: 1,
  startedAt: 1,
  'input.size': 1,
  moreBytes: 1,
  'output.size': 1,
} as const;

/** Counts the unfinished conversions without reading them. */
export const QUEUE_INDEX = { active: 1, backlog: 1, accountId: 1, workerType: 1 } as const;

/** Holds every field that the figures about finished conversions need. */
export const STATS_INDEX = {
  active: 1,
  status: 1,
  workerType: 1,
  finishedAt: 1,
  'error.code': 1,
  queuedAt: 1,
  startedAt: 1,
} as const;

/** Holds only the finished conversions whose follow-up is not done. */
export const FOLLOW_UP_INDEX = { accountId: 1, 'export.status': 1, 'followUp.dueAt': 1 } as const;

const INDEXES: Record<keyof Collections, IndexDescription[]> = {
  accounts: [],
  apiKeys: [{ key: { hash: 1 }, unique: true }, { key: { accountId: 1 } }],
  files: [{ key: { sweepAt: 1 } }, { key: { accountId: 1, _id: -1 } }, { key: FILE_LISTING_INDEX }],
  conversions: [
    { key: QUEUE_INDEX, ...unfinished },
    { key: { 'input.fileId': 1 }, ...unfinished },
    { key: { 'moreInputs.fileId': 1 }, ...unfinished },
    { key: { 'assets.fileId': 1 }, ...unfinished },
    // A Job holds one unfinished conversion at a time, however many leaders there are.
    { key: { 'job.name': 1 }, unique: true, partialFilterExpression: { active: true, 'job.name': { $exists: true } } },
    { key: { finishedAt: 1 }, sparse: true },
    { key: LISTING_INDEXES.all },
    { key: LISTING_INDEXES.account },
    { key: LISTING_INDEXES.status },
    { key: LISTING_INDEXES.accountAndStatus },
    { key: LISTING_INDEXES.error, ...failed },
    { key: LISTING_INDEXES.accountAndError, ...failed },
    { key: LISTING_INDEXES.bulk, partialFilterExpression: { bulkId: { $exists: true } } },
    { key: LISTING_INDEXES.reference, partialFilterExpression: { reference: { $exists: true } } },
    { key: LISTING_INDEXES.request },
    { key: LISTING_INDEXES.finished, ...finished },
    { key: LISTING_INDEXES.accountAndFinished, ...finished },
    { key: { retryOf: 1 }, sparse: true },
    { key: USAGE_INDEX, partialFilterExpression: { active: false } },
    { key: STATS_INDEX, partialFilterExpression: { active: false } },
    { key: FOLLOW_UP_INDEX, partialFilterExpression: { active: false, followUp: { $exists: true } } },
    { key: { 'export.status': 1, _id: -1 }, partialFilterExpression: { 'export.status': { $exists: true } } },
  ],
  pipelines: [
    { key: { accountId: 1, _id: -1 } },
    { key: { status: 1, _id: -1 } },
    { key: { accountId: 1, waiting: 1 }, ...unfinished },
    { key: { holds: 1 }, ...unfinished },
    { key: { finishedAt: 1 }, sparse: true },
  ],
  webhooks: [{ key: { accountId: 1, place: 1 }, unique: true }, { key: { 'sealed.keyId': 1 } }],
  deliveries: [
    { key: { subject: 1, type: 1, webhookId: 1 }, unique: true },
    { key: { webhookId: 1, dueAt: 1 }, partialFilterExpression: { dueAt: { $exists: true } } },
    { key: { dueAt: 1, webhookId: 1 }, partialFilterExpression: { dueAt: { $exists: true } } },
    { key: { webhookId: 1, _id: -1 } },
    { key: { accountId: 1, _id: -1 } },
    { key: { status: 1, _id: -1 } },
    { key: { expiresAt: 1 }, expireAfterSeconds: 0 },
  ],
  idempotency: [{ key: { expiresAt: 1 }, expireAfterSeconds: 0 }, { key: { accountId: 1 } }],
  audit: [{ key: { accountId: 1, _id: -1 } }],
};

/** Connects on first use, and again after an outage. */
export function openDatabase(settings: Pick<SharedSettings, 'mongodbUrl' | 'mongodbDatabase'>): Database {
  const client = new MongoClient(settings.mongodbUrl, {
    appName: 'remold',
    ...TIMEOUTS,
    // Nobody is told of a write that a failover could take back.
    writeConcern: { w: 'majority', wtimeoutMS: WRITE_TIMEOUT_MS },
    readConcern: { level: 'majority' },
    readPreference: 'primary',
    ignoreUndefined: true,
  });
  const inUrl = /^[^/]+\/\/[^/]+\/[^?]/.test(settings.mongodbUrl);
  const db = client.db(settings.mongodbDatabase ?? (inUrl ? undefined : 'remold'));
  return {
    client,
    db,
    accounts: db.collection('accounts'),
    apiKeys: db.collection('apiKeys'),
    files: db.collection('files'),
    conversions: db.collection('conversions'),
    pipelines: db.collection('pipelines'),
    webhooks: db.collection('webhooks'),
    deliveries: db.collection('deliveries'),
    idempotency: db.collection('idempotency'),
    audit: db.collection('audit'),
  };
}

/** Refuses a database that this version cannot use, and makes the indexes. Safe to repeat. */
export async function prepareDatabase(database: Database): Promise<void> {
  await database.client.connect();
  const hello = await database.db.command({ hello: 1 });
  if (!hello.setName && hello.msg !== 'isdbgrid') {
    throw new StartupError('REMOLD_MONGODB_URL must name a replica set, even of one member: Remold uses transactions.');
  }
  const stored = await database.db
    .collection<{ _id: string; version: number }>('meta')
    .findOneAndUpdate({ _id: 'schema' }, { $max: { version: SCHEMA_VERSION } }, { upsert: true });
  if (stored && stored.version > SCHEMA_VERSION) {
    throw new StartupError(
      `The database has schema version ${stored.version}, and this Remold knows only up to ${SCHEMA_VERSION}. ` +
        'Run a newer Remold, or restore a backup from before the upgrade.',
    );
  }
  const wanted = Object.entries(INDEXES).filter(([, indexes]) => indexes.length > 0);
  await Promise.all(wanted.map(([name, indexes]) => database.db.collection(name).createIndexes(indexes)));
}

export function isDuplicate(error: unknown): boolean {
  return error instanceof MongoServerError && error.code === 11_000;
}
