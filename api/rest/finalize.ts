import { isUsable } from '../../core/records/files.ts';
import type { FileRecord } from '../../core/records/types.ts';
import type { Services } from '../services.ts';
import { notFound } from './errors.ts';
import { presentFile, presentV1File, type V1File } from './files.ts';
import { ingest } from './ingest.ts';
import type { Call, Reply, Schemas } from './operation.ts';

/** It goes on when the client drops the connection, so that a repeat finds the file ready. */
export async function finalizeFile(services: Services, call: Call<Schemas['FinalizeRequest']>): Promise<Reply<V1File>> {
  const { storage_key: key, declared_mime: mime, original_name: name } = call.body;
  const find = (): Promise<FileRecord | null> =>
    services.database.files.findOne({ _id: call.id, accountId: call.caller.account._id, key });
  let file = await find();
  if (file?.state === 'reserved' && !file.conversionId && file.keepUntil > new Date()) {
    // If another replica decided first, its word stands.
    file = (await ingest(services, call.caller, file, { name: name ?? file.name, mime })) ?? (await find());
  }
  if (!isUsable(file)) throw notFound('reservation of that storage_key and', call.id);
  return { status: 201, body: call.version === 'v1' ? presentV1File(file) : presentFile(file) };
}
