/** Makes a file of stored bytes, however they came: scans them and finds their type. */
import { formatOfMime, splitFilename, UNKNOWN_MIME } from '../../core/catalog/formats.ts';
import type { Catalog } from '../../core/catalog/index.ts';
import { type ByteSource, type Detection, detectType } from '../../core/detect/index.ts';
import { audit } from '../../core/records/audit.ts';
import { readiness } from '../../core/records/files.ts';
import type { FileRecord, ReadyFile } from '../../core/records/types.ts';
import type { Services } from '../services.ts';
import type { Caller } from './auth.ts';
import { ApiError } from './errors.ts';
import { inspect, type Inspection } from './inspect.ts';

export interface Declared {
  name: string;
  mime: string;
  /** Whether `mime` may be wrong, as a Content-Type often is. */
  isHint?: boolean;
}

/** Gives nothing if the reservation was decided, or removed, meanwhile. A refused file is deleted. */
export async function ingest(
  services: Services,
  { key }: Caller,
  file: FileRecord,
  declared: Declared,
): Promise<ReadyFile | null> {
  const { database, scans, settings } = services;
  const { verdict, sha256, source } = await scans.take(file.accountId, () => inspectUpload(services, file));
  if (verdict.kind === 'malware') {
    const details = { signature: verdict.signature };
    const entry = { action: 'file.quarantined', actor: key._id, accountId: file.accountId, subject: file._id };
    await audit(database, { ...entry, details: { ...details, sha256, name: file.name } });
    const message = `The scanner found ${verdict.signature}. The upload was deleted.`;
    return reject(services, file, new ApiError('malware_detected', message, { details }));
  }
  if (verdict.kind === 'unscannable') {
    const message = `The file is past a limit of the scanner (${verdict.limit}). The upload was deleted.`;
    return reject(services, file, new ApiError('unscannable', message, { details: { limit: verdict.limit } }));
  }
  const { mime, matches } = await typeOf(services.catalog.current, source, declared);
  if (!matches) {
    const message = `declared_mime is ${declared.mime}, but the bytes are ${mime}. The upload was deleted.`;
    const details = { declared_mime: declared.mime, detected_mime: mime };
    return reject(services, file, new ApiError('mime_mismatch', message, { details }));
  }
  const now = new Date();
  // No address was signed for a streamed file, so nothing more can arrive.
  const arrived = file.streaming && { size: file.size, keepUntil: now };
  const ready = { name: declared.name, mime, ...arrived, ...readiness(sha256, settings.inputRetentionSeconds, now) };
  return (await database.files.findOneAndUpdate(
    { _id: file._id, state: 'reserved' },
    { $set: ready, $unset: { streaming: true } },
    { returnDocument: 'after' },
  )) as ReadyFile | null;
}

/** A hint counts where the name leaves the type open, and only if it fits the bytes and something converts it. */
async function typeOf(
  { formats, pairs }: Catalog,
  source: ByteSource,
  { name, mime, isHint }: Declared,
): Promise<Detection> {
  const detect = (declared: string): Promise<Detection> => detectType(source, declared, name, formats);
  if (!isHint) return detect(mime);
  const own = await detect(UNKNOWN_MIME);
  const { format } = splitFilename(name);
  const isNamed = format ? format === formatOfMime(own.mime) : formats.some((added) => added.mime === own.mime);
  // Servers call all sorts of text plain, and so does multipart where a part names no type.
  if (isNamed || mime.startsWith('text/plain')) return own;
  const hinted = await detect(mime);
  return hinted.matches && pairs.some((pair) => pair.sourceMime === hinted.mime) ? hinted : own;
}

async function inspectUpload(services: Services, file: FileRecord): Promise<Inspection> {
  const object = await services.store.read(file.key);
  if (object?.size === file.size) return inspect(services, file.key, object);
  object?.body.destroy();
  throw new ApiError(
    'upload_missing',
    `No upload of ${file.size} bytes has arrived. PUT the file to upload_url first.`,
  );
}

/** The record goes first: a concurrent finalize that has accepted the file must keep its object. */
async function reject({ database, store }: Services, file: FileRecord, refusal: ApiError): Promise<null> {
  const { matchedCount } = await database.files.updateOne(
    { _id: file._id, state: { $ne: 'ready' } },
    { $set: { state: 'deleted', name: '', sweepAt: new Date() } },
  );
  if (matchedCount === 0) return null;
  // If the store is away now, the next sweep removes the object.
  await store.remove(file.key).catch(() => {});
  throw refusal;
}
