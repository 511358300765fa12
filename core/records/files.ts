import type { ObjectStore } from '../object-store.ts';
import type { SharedSettings } from '../settings.ts';
import { plusSeconds } from '../time.ts';
import type { Database } from './database.ts';
import { type FileFacts, type FileRecord, type ReadyFile, SCHEMA_VERSION } from './types.ts';

/** A create that saw the file just before it expired has written its record by then, so the sweep spares the file. */
const SWEEP_MARGIN_SECONDS = 10;
/** Some stores keep an object under its name on a file system, where 255 bytes is the most. */
const MAX_KEY_NAME_BYTES = 180;

type Described = Pick<FileRecord, '_id' | 'accountId' | 'name' | 'mime' | 'size' | 'conversionId'>;

export function reservation(
  file: Described & { key: string },
  settings: Pick<SharedSettings, 'uploadAddressSeconds' | 'uploadGraceSeconds'>,
  now: Date,
): FileRecord {
  const keepUntil = plusSeconds(now, settings.uploadAddressSeconds + settings.uploadGraceSeconds);
  return { ...file, schema: SCHEMA_VERSION, state: 'reserved', keepUntil, sweepAt: keepUntil };
}

/** What turns a reservation into a file. */
export function readiness(
  sha256: string,
  retentionSeconds: number,
  now: Date,
): Pick<ReadyFile, 'state' | 'sha256' | 'createdAt' | 'expiresAt' | 'sweepAt'> {
  const expiresAt = plusSeconds(now, retentionSeconds);
  return { state: 'ready', sha256, createdAt: now, expiresAt, sweepAt: plusSeconds(expiresAt, SWEEP_MARGIN_SECONDS) };
}

export function uploadKey({ _id, accountId, name }: Described, now: Date): string {
  const safe = name.replaceAll(/[^\p{L}\p{M}\p{N} ._(),-]/gu, '_');
  const { read } = new TextEncoder().encodeInto(safe, new Uint8Array(MAX_KEY_NAME_BYTES));
  return `${accountId}/${now.toISOString().slice(0, 10).replaceAll('-', '/')}/${_id}-${safe.slice(0, read)}`;
}

export function isUsable(file: FileRecord | null | undefined, now = new Date()): file is ReadyFile {
  return file?.state === 'ready' && file.expiresAt > now;
}

export function factsOf({ _id, key, name, mime, size, sha256 }: ReadyFile): FileFacts {
  return { fileId: _id, key, name, mime, size, sha256 };
}

/**
 * Removes the object first, so that a call that is cut short can be repeated. While an upload could still arrive, the
 * record stays, without what tells of its content, and the sweep removes the object once more.
 */
export async function removeFile(database: Database, store: ObjectStore, file: FileRecord): Promise<void> {
  const now = new Date();
  if (file.streaming) await store.abortWrites(file.key);
  await store.remove(file.key);
  if (file.conversionId) {
    await database.conversions.updateOne(
      { _id: file.conversionId, 'output.fileId': file._id, 'output.expiresAt': { $gt: now } },
      { $set: { 'output.expiresAt': now }, $inc: { rev: 1 } },
    );
  }
  // A reservation that was renewed meanwhile has a new address, and keeps its record.
  const same = { _id: file._id, keepUntil: file.keepUntil };
  const bare = {
    $set: { state: 'deleted', name: '', sweepAt: file.keepUntil },
    $unset: { sha256: true, importedFrom: true },
  } as const;
  if (file.keepUntil <= now) await database.files.deleteOne(same);
  else await database.files.updateOne(same, bare);
}
