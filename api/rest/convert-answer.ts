/** The second half of `POST /convert`: waits for the conversion, answers with its output, and tidies up. */
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { attachmentNamed, chunksOf } from '../../core/object-store.ts';
import { change } from '../../core/records/conversions.ts';
import { removeFile } from '../../core/records/files.ts';
import { exportOf } from '../../core/records/follow-ups.ts';
import { cancelPipeline } from '../../core/records/pipelines.ts';
import type { ConversionRecord } from '../../core/records/types.ts';
import { ApiError, outputGone, quote, toApiError } from './errors.ts';
import type { Call, Reply } from './operation.ts';
import type { Reading } from './reader.ts';

const DRAINING_POLL_MS = 250;

/** What a call has created: a conversion, or a pipeline whose last step is to be that conversion. */
export interface Made {
  conversionId: string;
  pipelineId?: string;
  /** Of its uploads and imports. */
  fileIds: string[];
}

/** How that stands, with the conversions that it has so far. */
interface Work {
  active: boolean;
  records: ConversionRecord[];
}

export function headersNaming({ conversionId, pipelineId }: Made): Record<string, string> {
  return { 'Remold-Conversion-Id': conversionId, ...(pipelineId && { 'Remold-Pipeline-Id': pipelineId }) };
}

/** Every error from here on names what was made, so that the client can still find it. */
export async function deliver(
  services: Reading,
  call: Call,
  made: Made,
  { keep, deadline }: { keep: boolean; deadline: number },
): Promise<Reply<Readable>> {
  const { conversionId, pipelineId } = made;
  const named = headersNaming(made);
  let ending: Ending = 'left';
  call.onClose(() => {
    tidyUp(services, call, made, ending, keep).catch((error: unknown) =>
      services.log.warn({ err: error, conversionId }, 'could not tidy up after a call'),
    );
  });
  try {
    const work = await waitForEnd(services, call, made, deadline);
    const { body, headers } = await outputOf(services, work, made, () => (ending = 'sent'));
    return { status: 200, body, headers: { ...headers, ...named } };
  } catch (error) {
    const { code, status, message, details, headers } = toApiError(error);
    if (status === 500 && !(error instanceof ApiError)) throw error;
    ending = ['still_running', 'unavailable'].includes(code) ? 'postponed' : 'sent';
    const ids = { conversion_id: conversionId, pipeline_id: pipelineId };
    throw new ApiError(code, message, { details: { ...ids, ...details }, headers: { ...headers, ...named } });
  }
}

/** The client has the outcome, was told to come back for it, or left before it had either. */
type Ending = 'sent' | 'postponed' | 'left';

/** A draining replica hears no news. It polls for most of the time that it has left, since most conversions are short. */
async function waitForEnd(services: Reading, call: Call, made: Made, deadline: number): Promise<Work> {
  const { draining, settings } = services;
  let work = await read(services, { ...call, waitSeconds: Math.max(0, deadline - Date.now()) / 1000 }, made);
  const end = Math.min(deadline, Date.now() + settings.drainSeconds * 800);
  while (work.active && draining.aborted && Date.now() < end) {
    await sleep(DRAINING_POLL_MS);
    work = await read(services, call, made);
  }
  return work;
}

async function read({ reader }: Reading, call: Call, { conversionId, pipelineId }: Made): Promise<Work> {
  if (pipelineId) {
    const { active, steps } = await reader.readPipeline({ ...call, id: pipelineId });
    return { active, records: steps.flatMap(({ conversion }) => conversion ?? []) };
  }
  const record = await reader.readWhenFinished({ ...call, id: conversionId });
  return { active: record.active, records: [record] };
}

async function outputOf(
  { store }: Reading,
  work: Work,
  made: Made,
  onSent: () => void,
): Promise<Pick<Reply<Readable>, 'body' | 'headers'>> {
  const record = work.records.find(({ _id }) => _id === made.conversionId);
  if (record?.status !== 'completed') throw failureOf(work, made);
  const { output } = record;
  const object = output && output.expiresAt > new Date() && (await store.read(output.key));
  if (!object) throw outputGone();

  async function* counted(chunks: AsyncIterable<Buffer>, left: number): AsyncIterable<Buffer> {
    for await (const chunk of chunks) {
      // A client may close the connection as soon as it has the last byte.
      if ((left -= chunk.length) === 0) onSent();
      yield chunk;
    }
  }
  if (object.size === 0) onSent();
  const body = Readable.from(counted(chunksOf(object), object.size), { objectMode: false });
  const codes = work.records.flatMap(({ findings }) => findings?.warnings ?? []).map(({ code }) => code);
  const warnings = [...new Set(codes)].join(',');
  const headers = {
    'Content-Type': output.mime,
    'Content-Length': String(object.size),
    'Content-Disposition': attachmentNamed(output.name),
    ...(warnings && { 'Remold-Warnings': warnings }),
  };
  return { body: body.once('close', () => object.body.destroy()), headers };
}

function failureOf({ active, records }: Work, { conversionId, pipelineId }: Made): ApiError {
  const path = pipelineId ? `pipelines/${pipelineId}` : `conversions/${conversionId}`;
  if (active) return new ApiError('still_running', `The conversion goes on. Poll /v2/${path} for it.`);
  const failed = records.find(({ error }) => error);
  if (!failed?.error) return new ApiError('cancelled', 'The conversion was cancelled.');
  const { _id, error, input, step } = failed;
  const message = _id === conversionId ? error.message : `${quote(input.name)}: ${error.message}`;
  const headers = error.code === 'converter_unavailable' ? { 'Retry-After': '60' } : undefined;
  return new ApiError(error.code, message, { details: { conversion_id: _id, step: step?.name }, headers });
}

async function tidyUp(services: Reading, call: Call, made: Made, ending: Ending, keep: boolean): Promise<void> {
  // With a key the client may come back, and a draining replica may itself have closed the connection.
  const isAbandoned = ending === 'left' && call.idempotencyKey === undefined && !services.draining.aborted;
  if (isAbandoned) await cancel(services, call, made);
  if (!keep && (isAbandoned || ending === 'sent'))
    await removeFilesOf(services, await read(services, call, made), made);
}

async function cancel({ database, reader }: Reading, call: Call, { conversionId, pipelineId }: Made): Promise<void> {
  if (pipelineId) await cancelPipeline(database, pipelineId);
  else await change(database, await reader.read({ ...call, id: conversionId }), { type: 'cancel' });
}

/** An output that has yet to be exported only expires, and the sweep removes it after the export. */
async function removeFilesOf({ database, store }: Reading, { records }: Work, { fileIds }: Made): Promise<void> {
  const ids = [...fileIds, ...records.flatMap(({ output }) => output?.fileId ?? [])];
  const now = new Date();
  for (const file of await database.files.find({ _id: { $in: ids }, state: 'ready' }).toArray()) {
    const isNeeded = records.some(
      (record) => record._id === file.conversionId && exportOf(record)?.status === 'pending',
    );
    if (isNeeded) await database.files.updateOne({ _id: file._id }, { $set: { expiresAt: now, sweepAt: now } });
    else await removeFile(database, store, file);
  }
}
