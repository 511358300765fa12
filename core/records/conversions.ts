import type { ClientSession } from 'mongodb';
import { formatOfMime } from '../catalog/formats.ts';
import type { Plan } from '../catalog/plan.ts';
import type { Params } from '../catalog/types.ts';
import type { Destination } from '../outbound.ts';
import type { Keyring } from '../sealing.ts';
import { FILE_COUNT, type Resolved } from '../worker-protocol.ts';
import { type Database, WRITE_TIMEOUT_MS } from './database.ts';
import { factsOf } from './files.ts';
import { followUpsOf } from './follow-ups.ts';
import { apply, type ConversionEvent } from './lifecycle.ts';
import { type Account, type ConversionRecord, type ReadyFile, SCHEMA_VERSION } from './types.ts';

export interface Order extends Pick<
  ConversionRecord,
  'requestId' | 'preserveMetadata' | 'bulkId' | 'step' | 'retryOf' | 'reference'
> {
  id: string;
  account: Account;
  file: ReadyFile;
  /** The inputs after the first. */
  moreFiles?: ReadyFile[];
  assets?: { path: string; file: ReadyFile }[];
  plan: Plan;
  export?: Destination;
  shareJobs?: boolean;
}

export function newConversion(order: Order, keyring: Keyring): ConversionRecord {
  const { id, account, file, moreFiles = [], assets = [], plan, export: exportTo, ...rest } = order;
  const hasPassword = Object.keys(plan.secrets).length > 0;
  const others = [...moreFiles, ...assets.map((asset) => asset.file)];
  return {
    _id: id,
    schema: SCHEMA_VERSION,
    rev: 1,
    accountId: account._id,
    tier: account.tier,
    ...rest,
    workerType: plan.pair.worker,
    input: factsOf(file),
    ...(moreFiles.length > 0 && { moreInputs: moreFiles.map(factsOf) }),
    ...(assets.length > 0 && { assets: assets.map((asset) => ({ ...factsOf(asset.file), path: asset.path })) }),
    ...(others.length > 0 && { moreBytes: others.reduce((sum, { size }) => sum + size, 0) }),
    target: plan.pair.target,
    preset: plan.preset.id,
    options: { ...plan.options, ...(others.length > 0 && { [FILE_COUNT]: 1 + others.length }) },
    resolved: resolvedOf(plan),
    hasPassword,
    sealed: hasPassword ? keyring.seal(plan.secrets, id) : undefined,
    ...followUpsOf(id, exportTo, keyring),
    status: 'queued',
    active: true,
    progress: 0,
    backlog: false,
    falseStarts: 0,
    attempts: [],
    queuedAt: new Date(),
  };
}

function resolvedOf({ pair: { source, targetMime, program }, className, params, secrets }: Plan): Resolved {
  const open = Object.entries(params).filter(([key]) => !Object.hasOwn(secrets, key));
  return { className, source, targetMime, params: Object.fromEntries(open), program };
}

/** The ConverterClass whose Jobs do the work. */
export function classOfRecord({ resolved, workerType }: ConversionRecord): string {
  return resolved?.className ?? workerType;
}

/** As they were sent, less the passwords. */
export function optionsOfRecord({ options: { [FILE_COUNT]: _count, ...sent } }: ConversionRecord): Params {
  return sent;
}

export function sourceOfRecord({ resolved, input }: ConversionRecord): string | undefined {
  return resolved?.source ?? formatOfMime(input.mime);
}

/** One compare-and-set. Gives the record after the event, or nothing if someone else has written it since. */
export async function tryChange(
  database: Database,
  record: ConversionRecord,
  event: ConversionEvent,
  session?: ClientSession,
): Promise<ConversionRecord | undefined> {
  const next = apply(record, event, new Date());
  if (next === record) return record;
  const { matchedCount } = await database.conversions.replaceOne({ _id: record._id, rev: record.rev }, next, {
    session,
    maxTimeMS: WRITE_TIMEOUT_MS,
  });
  return matchedCount === 1 ? next : undefined;
}

/** Applies an event to whatever the record has become. Gives nothing if the record is gone. */
export async function change(
  database: Database,
  known: ConversionRecord,
  event: ConversionEvent,
): Promise<ConversionRecord | undefined> {
  for (
    let record: ConversionRecord | null = known;
    record;
    record = await database.conversions.findOne({ _id: known._id })
  ) {
    const changed = await tryChange(database, record, event);
    if (changed) return changed;
  }
  return undefined;
}
