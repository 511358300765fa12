/** Hands a worker the conversion that its Job is bound to. It reads MongoDB alone, so any replica can. */
import { newId } from '../../core/ids.ts';
import { runningAttempt } from '../../core/records/lifecycle.ts';
import type { Attempt, ConversionRecord, FileFacts } from '../../core/records/types.ts';
import type { Assignment, Orders, Readiness } from '../../core/worker-protocol.ts';
import { changeRecord } from '../records.ts';
import type { Services } from '../world.ts';
import type { Worker } from './identity.ts';

const LONG_POLL_SECONDS = 25;
/** For how long a worker's call shows that it is alive. */
export const FRESH_MS = 150;
/** A worker lingers a little longer than the leader counts on it. */
const LINGER_MARGIN_SECONDS = 1;
const MAX_ADDRESS_SECONDS = 7 * 24 * 3600;

/**
 * An attempt must count only when a live worker takes it, and one that asked long ago may have frozen or lost its node
 * since. So only a fresh poll gets an assignment, and an older one is told to ask again.
 */
export async function giveOrders(
  services: Services,
  worker: Worker,
  { hasServed }: Readiness,
  signal: AbortSignal,
): Promise<Orders> {
  const { feed, database, settings } = services;
  const askedAt = performance.now();
  const woken = Promise.withResolvers<ConversionRecord | 'wait' | 'retire'>();
  const wake = (): void => woken.resolve('wait');
  const onRecord = (record: ConversionRecord): void => {
    if (record.status !== 'queued' || record.job?.name !== worker.jobName) return;
    woken.resolve(performance.now() - askedAt < FRESH_MS ? record : 'wait');
  };
  const timer = hasServed
    ? setTimeout(() => woken.resolve('retire'), (settings.reuseLingerSeconds + LINGER_MARGIN_SECONDS) * 1000)
    : setTimeout(wake, LONG_POLL_SECONDS * 1000);
  feed.on('record', onRecord).on('gap', wake);
  signal.addEventListener('abort', wake);
  try {
    const bound = await database.conversions.findOne({ active: true, 'job.name': worker.jobName });
    const news = bound ?? (await woken.promise);
    if (signal.aborted) return { action: 'wait' };
    if (typeof news === 'string') return { action: news };
    // The feed may bring, late, the binding of a conversion that this Job has finished already.
    return (await assign(services, worker, news)) ?? { action: bound ? 'retire' : 'wait' };
  } finally {
    clearTimeout(timer);
    feed.off('record', onRecord).off('gap', wake);
    signal.removeEventListener('abort', wake);
  }
}

/** Asking twice gives the same attempt, as the first answer may have been lost. Gives nothing if it is not this pod's. */
async function assign(
  services: Services,
  { pod, jobName }: Worker,
  bound: ConversionRecord,
): Promise<Orders | undefined> {
  const { keyring } = services;
  const seconds = Math.min(bound.job?.timeoutSeconds ?? Infinity, MAX_ADDRESS_SECONDS);
  const files = await addressFiles(services, bound, seconds);
  const record = await changeRecord(services, bound, { type: 'take', jobName, pod, outputFileId: newId('file') });
  const attempt = record && runningAttempt(record);
  if (!record || attempt?.pod.uid !== pod.uid) return undefined;

  const secrets = record.sealed ? keyring.open(record.sealed, record._id) : undefined;
  if (record.hasPassword && !secrets) {
    const message = 'The password can no longer be read. Ask for the conversion again.';
    const log = `The sealing key ${record.sealed?.keyId} is not in REMOLD_SEALING_KEYS, or has changed.`;
    await changeRecord(services, record, {
      type: 'fail',
      attempt: attempt.number,
      code: 'internal_error',
      message,
      log,
    });
    return { action: 'retire' };
  }
  return { action: 'convert', assignment: toAssignment(services, record, attempt, files, secrets) };
}

type Files = Pick<Assignment, 'input' | 'moreInputs' | 'assets'>;

async function addressFiles({ store }: Services, record: ConversionRecord, seconds: number): Promise<Files> {
  const { input, moreInputs, assets } = record;
  async function address(file: FileFacts): Promise<Files['input']> {
    const { name, mime, size, sha256 } = file;
    return { url: await store.downloadAddress('worker', file, seconds), name, mime, size, sha256 };
  }
  return {
    input: await address(input),
    moreInputs: moreInputs && (await Promise.all(moreInputs.map(address))),
    assets: assets && (await Promise.all(assets.map(async (file) => ({ ...(await address(file)), path: file.path })))),
  };
}

function toAssignment(
  { settings }: Services,
  record: ConversionRecord,
  attempt: Attempt,
  files: Files,
  secrets?: Record<string, string>,
): Assignment {
  return {
    conversionId: record._id,
    attempt: attempt.number,
    requestId: record.requestId,
    ...files,
    target: record.target,
    preset: record.preset,
    options: { ...record.options, ...secrets },
    resolved: record.resolved,
    preserveMetadata: record.preserveMetadata,
    limits: {
      pixels: settings.maxPixels,
      pages: settings.maxPages,
      archiveEntries: settings.maxArchiveEntries,
      unpackedBytes: settings.maxUnpackedBytes,
      outputBytes: settings.maxOutputBytes,
    },
    timeoutSeconds: Math.max(0, (attempt.deadline.getTime() - Date.now()) / 1000),
    heartbeatSeconds: Math.min(1, settings.heartbeatTimeoutSeconds / 6),
    patienceSeconds: settings.storePatienceSeconds,
    reusable: record.job?.reusable ?? false,
  };
}
