import { change } from '../../core/records/conversions.ts';
import type { ConversionRecord } from '../../core/records/types.ts';
import { outputOf, snapshotOf, type V1Snapshot, v1SnapshotOf } from '../../core/snapshots.ts';
import type { Services } from '../services.ts';
import { ApiError, notFound, outputGone } from './errors.ts';
import type { Call, Reply } from './operation.ts';
import type { Reading } from './reader.ts';

export async function getConversion(services: Reading, call: Call): Promise<Reply<V1Snapshot>> {
  return { status: 200, body: await present(services, call, await services.reader.readWhenFinished(call)) };
}

export async function getOutput(services: Reading, call: Call): Promise<Reply> {
  const record = await services.reader.read(call);
  if (record.status !== 'completed') {
    const message = `The conversion is ${record.status}, and only a completed one has an output.`;
    throw new ApiError('not_ready', message, { details: { status: record.status } });
  }
  const output = await outputOf(services.store, record);
  if (!output) throw outputGone();
  return { status: 302, body: undefined, headers: { Location: output.download_url } };
}

export async function cancelConversion(services: Reading, call: Call): Promise<Reply<V1Snapshot>> {
  const known = await services.database.conversions.findOne({ _id: call.id, accountId: call.caller.account._id });
  const record = known && (await change(services.database, known, { type: 'cancel' }));
  if (!record) throw notFound('conversion', call.id);
  if (record.status !== 'cancelled') {
    const message = `The conversion has ${record.status} already.`;
    throw new ApiError('not_cancellable', message, { details: { status: record.status } });
  }
  return { status: 200, body: await present(services, call, record) };
}

function present({ store }: Services, { version }: Call, record: ConversionRecord): Promise<V1Snapshot> {
  return version === 'v1' ? v1SnapshotOf(store, record) : snapshotOf(store, record);
}
