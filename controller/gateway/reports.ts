/** What a worker says of its attempt. Once the attempt is no longer that pod's, everything it says is refused. */
import { knownMimeOf, outputName, UNKNOWN_MIME } from '../../core/catalog/formats.ts';
import { tryChange } from '../../core/records/conversions.ts';
import { readiness, reservation } from '../../core/records/files.ts';
import { fileIdsOf } from '../../core/records/inputs.ts';
import { type ConversionEvent, runningAttempt } from '../../core/records/lifecycle.ts';
import { inTransaction } from '../../core/records/transaction.ts';
import type { Attempt, ConversionRecord, FileFacts } from '../../core/records/types.ts';
import type { OutputAddress, OutputRequest, Progress, Report, Result } from '../../core/worker-protocol.ts';
import { changeRecord, publish } from '../records.ts';
import type { Services } from '../world.ts';
import type { Worker } from './identity.ts';

/** The worker must stop. */
export class Gone extends Error {}

interface Held {
  record: ConversionRecord;
  attempt: Attempt;
}

export async function takeProgress(services: Services, worker: Worker, progress: Progress): Promise<object> {
  const { record, attempt } = await find(services, worker, progress);
  const { status, percent } = progress;
  const heartbeatSeconds = services.settings.heartbeatTimeoutSeconds / 6;
  await changeRecord(services, record, {
    type: 'progress',
    attempt: attempt.number,
    status,
    percent,
    heartbeatSeconds,
  });
  return {};
}

/** The file's record comes before its address, so that the output of a lost attempt is swept. */
export async function reserveOutput(
  services: Services,
  worker: Worker,
  request: OutputRequest,
): Promise<OutputAddress> {
  const { database, store, settings } = services;
  const held = await find(services, worker, request);
  if (request.size > settings.maxOutputBytes) throw new Gone('The output is too large');
  const { fileId: _id, ...output } = outputOf(held, request.size);
  const owners = { accountId: held.record.accountId, conversionId: held.record._id };
  const file = reservation({ _id, ...output, ...owners }, settings, new Date());
  await database.files.replaceOne({ _id, state: { $ne: 'ready' } }, file, { upsert: true });
  return { url: await store.uploadAddress('worker', file, settings.uploadAddressSeconds), contentType: file.mime };
}

export async function takeResult(services: Services, worker: Worker, report: Report): Promise<object> {
  const held = await find(services, worker, report);
  const result = await verified(services, held, report.result);
  const about = { attempt: held.attempt.number, log: result.log };
  if (result.outcome === 'completed') {
    while (!(await complete(services, held, result))) Object.assign(held, await find(services, worker, report));
  } else if (result.outcome === 'failed') {
    await changeRecord(services, held.record, { type: 'fail', ...about, code: result.code, message: result.message });
  } else {
    const backoffSeconds = services.settings.retryBackoffSeconds;
    await changeRecord(services, held.record, { type: 'lose', ...about, reason: result.reason, backoffSeconds });
  }
  return {};
}

export async function find(
  { database }: Services,
  { pod }: Worker,
  about: Pick<Report, 'conversionId' | 'attempt'>,
): Promise<Held> {
  const record = await database.conversions.findOne({ _id: about.conversionId });
  const attempt = record && runningAttempt(record);
  if (!record || attempt?.number !== about.attempt || attempt.pod.uid !== pod.uid) throw new Gone();
  return { record, attempt };
}

/** What a worker says of the store is checked: a store that is starting may miss an object for a moment. */
async function verified({ database, store }: Services, held: Held, result: Result): Promise<Result> {
  const { log } = result;
  if (result.outcome === 'completed' && (await store.sizeOf(outputOf(held, result.size).key)) !== result.size) {
    return { outcome: 'interrupted', reason: 'Its output did not reach the object store.', log };
  }
  if (result.outcome === 'failed' && result.code === 'input_deleted') {
    const ids = fileIdsOf(held.record);
    const ready = await database.files.countDocuments({ _id: { $in: ids }, state: 'ready' });
    if (ready === ids.length)
      return { outcome: 'interrupted', reason: 'The object store did not find its input.', log };
  }
  return result;
}

/** One transaction completes the record, drops its password and makes the output a file. False if the record changed. */
async function complete(
  services: Services,
  held: Held,
  { size, sha256, findings, log }: Result & { outcome: 'completed' },
): Promise<boolean> {
  const { database, settings } = services;
  const retention = held.record.tier === 'free' ? settings.freeOutputRetentionSeconds : settings.outputRetentionSeconds;
  const ready = readiness(sha256, retention, new Date());
  const output = { ...outputOf(held, size), sha256, expiresAt: ready.expiresAt };
  const event: ConversionEvent = { type: 'complete', attempt: held.attempt.number, output, findings, log };
  const writing = inTransaction(database, async (session) => {
    const record = await tryChange(database, held.record, event, session);
    if (!record) return undefined;
    const reserved = { _id: output.fileId, state: 'reserved' as const };
    const { matchedCount } = await database.files.updateOne(reserved, { $set: ready }, { session });
    if (matchedCount === 0) throw new Gone('The output is no longer reserved');
    return record;
  });
  return (await publish(services, writing)) !== undefined;
}

/** The attempt is part of the key, so a worker that was given up cannot overwrite the output of its successor. */
function outputOf({ record, attempt }: Held, size: number): Omit<FileFacts, 'sha256'> {
  return {
    fileId: attempt.outputFileId,
    key: `${record.accountId}/outputs/${record._id}/${attempt.number}.${record.target}`,
    name: outputName(record.input.name, record.target, record.resolved?.program?.formats),
    mime: record.resolved?.targetMime ?? knownMimeOf(record.target) ?? UNKNOWN_MIME,
    size,
  };
}
