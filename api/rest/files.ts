import { newId } from '../../core/ids.ts';
import { abandonAllOf } from '../../core/records/endings.ts';
import { isUsable, removeFile, reservation, uploadKey } from '../../core/records/files.ts';
import { isAwaited } from '../../core/records/pipelines.ts';
import type { ReadyFile } from '../../core/records/types.ts';
import { INPUT_DELETED } from '../../core/worker-protocol.ts';
import type { Services } from '../services.ts';
import { ApiError, notFound } from './errors.ts';
import type { Call, Reply, Schemas } from './operation.ts';
import { TIERS } from '../../core/tiers.ts';

export type V1File = Omit<Schemas['File'], 'sha256' | 'conversion_id'>;

export async function presignUpload(
  { database, store, settings }: Services,
  { caller: { account }, body: { filename, size, mime } }: Call<Schemas['PresignRequest']>,
): Promise<Reply<Schemas['Reservation']>> {
  const { maxFileBytes } = TIERS[account.tier];
  if (size > maxFileBytes) {
    const message = `size is ${size} bytes, and the ${account.tier} tier allows ${maxFileBytes}.`;
    throw new ApiError('file_too_large', message, { details: { field: 'size', max_bytes: maxFileBytes } });
  }
  const now = new Date();
  const described = { _id: newId('file'), accountId: account._id, name: filename, mime, size };
  const file = reservation({ ...described, key: uploadKey(described, now) }, settings, now);
  await database.files.insertOne(file);
  const expires_in = settings.uploadAddressSeconds;
  const upload_url = await store.uploadAddress('client', file, expires_in);
  return {
    status: 200,
    body: { file_id: file._id, bucket: store.bucket, storage_key: file.key, upload_url, expires_in },
  };
}

export async function getFile({ database }: Services, { caller, id }: Call): Promise<Reply<Schemas['File']>> {
  const file = await database.files.findOne({ _id: id, accountId: caller.account._id });
  if (!isUsable(file)) throw notFound('finalized file', id);
  return { status: 200, body: presentFile(file) };
}

export async function deleteFile({ database, store }: Services, { caller, id }: Call): Promise<Reply> {
  const file = await database.files.findOne({ _id: id, accountId: caller.account._id });
  // Expiry spares the input of an unfinished conversion, so its owner must still be able to delete it.
  if (file?.state !== 'ready' || (file.expiresAt <= new Date() && !(await isAwaited(database, file))))
    throw notFound('finalized file', id);
  await removeFile(database, store, file);
  // Any that this misses fail in the same way when their worker finds nothing to fetch.
  await abandonAllOf(database, id, INPUT_DELETED);
  return { status: 204, body: undefined };
}

export function presentFile(file: ReadyFile): Schemas['File'] {
  return { ...presentV1File(file), sha256: file.sha256, conversion_id: file.conversionId ?? null };
}

export function presentV1File(file: ReadyFile): V1File {
  return {
    id: file._id,
    original_name: file.name,
    mime_type: file.mime,
    size_bytes: file.size,
    expires_at: file.expiresAt.toISOString(),
    created_at: file.createdAt.toISOString(),
  };
}
