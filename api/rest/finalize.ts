import { detectType } from '../../core/detect/index.ts';
import { audit } from '../../core/records/audit.ts';
import { isUsable, readiness } from '../../core/records/files.ts';
import type { FileRecord, ReadyFile } from '../../core/records/types.ts';
import type { Services } from '../services.ts';
import { ApiError, notFound } from './errors.ts';
import { inspect, type Inspection } from './inspect.ts';
import type { Call, Reply, Schemas } from './operation.ts';

type FinalizeCall = Call<Schemas['FinalizeRequest']>;

/** It goes on when the client drops the connection, so that a repeat finds the file ready. */
export async function finalizeFile(services: Services, call: FinalizeCall): Promise<Reply<Schemas['File']>> {
  const find = (): Promise<FileRecord | null> =>
    services.database.files.findOne({ _id: call.id, accountId: call.caller.account._id, key: call.body.storage_key });
  const found = await find();
  const isOpen = found?.state === 'reserved' && !found.conversionId && found.keepUntil > new Date();
  // If another replica decided first, its word stands.
  const file = isOpen ? ((await decide(services, call, found)) ?? (await find())) : found;
  if (!isUsable(file)) throw notFound('reservation of that storage_key and', call.id);
  return { status: 201, body: present(file) };
}

async function decide(services: Services, call: FinalizeCall, file: FileRecord): Promise<FileRecord | null> {
  const { database, scans, settings } = services;
  const { verdict, sha256, source } = await scans.take(file.accountId, () => inspectUpload(services, file));
  if (verdict.kind === 'malware') {
    const details = { signature: verdict.signature };
    const entry = {
      action: 'file.quarantined',
      actor: call.caller.key._id,
      accountId: file.accountId,
      subject: file._id,
    };
    await audit(database, { ...entry, details: { ...details, sha256, name: file.name } });
    const message = `The scanner found ${verdict.signature}. The upload was deleted.`;
    return reject(services, file, new ApiError('malware_detected', message, { details }));
  }
  if (verdict.kind === 'unscannable') {
    const message = `The file is past a limit of the scanner (${verdict.limit}). The upload was deleted.`;
    return reject(services, file, new ApiError('unscannable', message, { details: { limit: verdict.limit } }));
  }
  const { declared_mime, original_name: name = file.name } = call.body;
  const { mime, matches } = await detectType(source, declared_mime, name, services.catalog.current.formats);
  if (!matches) {
    const message = `declared_mime is ${declared_mime}, but the bytes are ${mime}. The upload was deleted.`;
    const details = { declared_mime, detected_mime: mime };
    return reject(services, file, new ApiError('mime_mismatch', message, { details }));
  }
  return database.files.findOneAndUpdate(
    { _id: file._id, state: 'reserved' },
    { $set: { name, mime, ...readiness(sha256, settings.inputRetentionSeconds, new Date()) } },
    { returnDocument: 'after' },
  );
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

function present(file: ReadyFile): Schemas['File'] {
  return {
    id: file._id,
    original_name: file.name,
    mime_type: file.mime,
    size_bytes: file.size,
    expires_at: file.expiresAt.toISOString(),
    created_at: file.createdAt.toISOString(),
  };
}
