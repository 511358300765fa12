import { change } from '../../core/records/conversions.ts';
import type { ConversionRecord } from '../../core/records/types.ts';
import { wholeSeconds } from '../../core/time.ts';
import type { Facts } from '../../core/worker-protocol.ts';
import type { Services } from '../services.ts';
import { ApiError, notFound } from './errors.ts';
import type { Call, Reply, Schemas } from './operation.ts';
import type { ConversionReader } from './reader.ts';

const DOWNLOAD_ADDRESS_SECONDS = 300;

type Reading = Services & { reader: ConversionReader };
type Snapshot = Schemas['Snapshot'];

export async function getConversion(services: Reading, call: Call): Promise<Reply<Snapshot>> {
  return { status: 200, body: await snapshotOf(services, await services.reader.readWhenFinished(call)) };
}

export async function getOutput(services: Reading, call: Call): Promise<Reply> {
  const record = await services.reader.read(call);
  if (record.status !== 'completed') {
    const message = `The conversion is ${record.status}, and only a completed one has an output.`;
    throw new ApiError('not_ready', message, { details: { status: record.status } });
  }
  const output = await outputOf(services, record);
  if (!output) throw new ApiError('output_expired', 'The output has expired or was deleted. Convert the file again.');
  return { status: 302, body: undefined, headers: { Location: output.download_url } };
}

export async function cancelConversion(services: Reading, call: Call): Promise<Reply<Snapshot>> {
  const known = await services.database.conversions.findOne({ _id: call.id, accountId: call.caller.account._id });
  const record = known && (await change(services.database, known, { type: 'cancel' }));
  if (!record) throw notFound('conversion', call.id);
  if (record.status !== 'cancelled') {
    const message = `The conversion has ${record.status} already.`;
    throw new ApiError('not_cancellable', message, { details: { status: record.status } });
  }
  return { status: 200, body: await snapshotOf(services, record) };
}

async function snapshotOf(services: Services, record: ConversionRecord): Promise<Snapshot> {
  const { startedAt, finishedAt, findings } = record;
  return {
    id: record._id,
    status: record.status,
    progress_pct: record.progress,
    worker_type: record.workerType,
    source_format: record.input.mime,
    target_format: record.target,
    attempt_count: record.attempts.length,
    error_code: record.error?.code ?? null,
    error_message: record.error?.message ?? null,
    queued_at: wholeSeconds(record.queuedAt),
    started_at: startedAt ? wholeSeconds(startedAt) : null,
    completed_at: finishedAt ? wholeSeconds(finishedAt) : null,
    duration_ms: startedAt && finishedAt ? Math.max(0, finishedAt.getTime() - startedAt.getTime()) : null,
    warnings: findings?.warnings ?? [],
    input_facts: factsOf(findings?.input),
    output: await outputOf(services, record),
  };
}

async function outputOf({ store }: Services, { output, findings }: ConversionRecord): Promise<Snapshot['output']> {
  if (!output || output.expiresAt <= new Date()) return null;
  return {
    file_id: output.fileId,
    download_url: await store.downloadAddress('client', output, DOWNLOAD_ADDRESS_SECONDS),
    expires_in: DOWNLOAD_ADDRESS_SECONDS,
    filename: output.name,
    mime_type: output.mime,
    size_bytes: output.size,
    sha256: output.sha256,
    facts: factsOf(findings?.output),
  };
}

function factsOf(facts: Facts | undefined): Schemas['Facts'] {
  if (!facts) return null;
  const { durationSeconds, ...others } = facts;
  return { ...others, duration_seconds: durationSeconds };
}
