/** The second half of `POST /convert`: waits for the conversion, answers with its output, and tidies up. */
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { attachmentNamed, chunksOf } from '../../core/object-store.ts';
import { change } from '../../core/records/conversions.ts';
import { removeFile } from '../../core/records/files.ts';
import { exportOf } from '../../core/records/follow-ups.ts';
import type { ConversionRecord } from '../../core/records/types.ts';
import { ApiError, outputGone, toApiError } from './errors.ts';
import type { Call, Reply } from './operation.ts';
import type { Reading } from './reader.ts';

const DRAINING_POLL_MS = 250;

/** `call.id` is the conversion's. Every error from here on names it, so that the client can still find it. */
export async function deliver(
  services: Reading,
  call: Call,
  { keep, deadline }: { keep: boolean; deadline: number },
): Promise<Reply<Readable>> {
  const named = { 'Remold-Conversion-Id': call.id };
  let ending: Ending = 'left';
  call.onClose(() => {
    tidyUp(services, call, ending, keep).catch((error: unknown) =>
      services.log.warn({ err: error, conversionId: call.id }, 'could not tidy up after a call'),
    );
  });
  try {
    const record = await waitForEnd(services, call, deadline);
    const { body, headers } = await outputOf(services, record, () => (ending = 'sent'));
    return { status: 200, body, headers: { ...headers, ...named } };
  } catch (error) {
    const { code, status, message, details, headers } = toApiError(error);
    if (status === 500 && !(error instanceof ApiError)) throw error;
    ending = ['still_running', 'unavailable'].includes(code) ? 'postponed' : 'sent';
    const extras = { details: { ...details, conversion_id: call.id }, headers: { ...headers, ...named } };
    throw new ApiError(code, message, extras);
  }
}

/** The client has the outcome, was told to come back for it, or left before it had either. */
type Ending = 'sent' | 'postponed' | 'left';

/** A draining replica hears no news. It polls for most of the time that it has left, since most conversions are short. */
async function waitForEnd(services: Reading, call: Call, deadline: number): Promise<ConversionRecord> {
  const { reader, draining, settings } = services;
  let record = await reader.readWhenFinished({ ...call, waitSeconds: Math.max(0, deadline - Date.now()) / 1000 });
  const end = Math.min(deadline, Date.now() + settings.drainSeconds * 800);
  while (record.active && draining.aborted && Date.now() < end) {
    await sleep(DRAINING_POLL_MS);
    record = await reader.read(call);
  }
  return record;
}

async function outputOf(
  { store }: Reading,
  record: ConversionRecord,
  onSent: () => void,
): Promise<Pick<Reply<Readable>, 'body' | 'headers'>> {
  if (record.status !== 'completed') throw failureOf(record);
  const { output, findings } = record;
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
  const warnings = [...new Set(findings?.warnings?.map(({ code }) => code))].join(',');
  const headers = {
    'Content-Type': output.mime,
    'Content-Length': String(object.size),
    'Content-Disposition': attachmentNamed(output.name),
    ...(warnings && { 'Remold-Warnings': warnings }),
  };
  return { body: body.once('close', () => object.body.destroy()), headers };
}

function failureOf({ _id, active, error, status }: ConversionRecord): ApiError {
  if (active) return new ApiError('still_running', `The conversion goes on. Poll /v2/conversions/${_id} for it.`);
  if (status === 'cancelled' || !error) return new ApiError('cancelled', 'The conversion was cancelled.');
  const headers = error.code === 'converter_unavailable' ? { 'Retry-After': '60' } : undefined;
  return new ApiError(error.code, error.message, { headers });
}

async function tidyUp(services: Reading, call: Call, ending: Ending, keep: boolean): Promise<void> {
  // With a key the client may come back, and a draining replica may itself have closed the connection.
  const isAbandoned = ending === 'left' && call.idempotencyKey === undefined && !services.draining.aborted;
  if (!isAbandoned && (keep || ending !== 'sent')) return;
  const known = await services.reader.read(call);
  const record = known.active ? await change(services.database, known, { type: 'cancel' }) : known;
  if (record && !keep) await removeFilesOf(services, record);
}

/** An output that has yet to be exported only expires, and the sweep removes it after the export. */
async function removeFilesOf({ database, store }: Reading, record: ConversionRecord): Promise<void> {
  const ids = [record.input, record.output].flatMap((file) => file?.fileId ?? []);
  const now = new Date();
  for (const file of await database.files.find({ _id: { $in: ids }, state: 'ready' }).toArray()) {
    const isNeeded = file.conversionId === record._id && exportOf(record)?.status === 'pending';
    if (isNeeded) await database.files.updateOne({ _id: file._id }, { $set: { expiresAt: now, sweepAt: now } });
    else await removeFile(database, store, file);
  }
}
