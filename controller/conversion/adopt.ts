/** Makes the record of a hand-written Conversion, under the account of its files. */
import { Refusal } from '../../core/catalog/plan.ts';
import { isHandWritten } from '../../core/kube/conversion-resource.ts';
import { LABELS, type Conversion } from '../../crds/types.ts';
import { newConversion } from '../../core/records/conversions.ts';
import { allOf, usableInputs } from '../../core/records/inputs.ts';
import { planOrder } from '../../core/records/orders.ts';
import type { ConversionRecord } from '../../core/records/types.ts';
import { publish } from '../records.ts';
import type { Requeue } from '../runtime/work-queue.ts';
import type { World } from '../world.ts';
import { writeStatus } from './reflect.ts';
import { refusedStatus } from './status.ts';

interface Objection {
  code: string;
  message: string;
}

export async function adopt(world: World, resource: Conversion): Promise<Requeue> {
  const record = await recordFor(world, resource);
  if ('code' in record) return writeStatus(world, resource, refusedStatus(record, resource, new Date()));
  const inserted = world.database.conversions.insertOne(record).then(() => record);
  await publish(world, inserted);
  return undefined;
}

async function recordFor(world: World, resource: Conversion): Promise<ConversionRecord | Objection> {
  const { database, keyring, settings, namespaceUid } = world;
  if (!isHandWritten(resource)) {
    return {
      code: 'not_found',
      message: `No conversion has this id. To run it anew, drop the label ${LABELS.conversion}.`,
    };
  }
  const { inputFileId, inputFileIds, assets, targetFormat: target, preset, options, preserveMetadata } = resource.spec;
  const ids = { files: inputFileIds ?? [inputFileId], assets };
  const files = await database.files.find({ _id: { $in: allOf(ids) } }).toArray();
  const first = files.find(({ _id }) => _id === ids.files[0]);
  const account = first && (await database.accounts.findOne({ _id: first.accountId }));
  const inputs = usableInputs(
    ids,
    files.filter(({ accountId }) => accountId === account?._id),
  );
  if (!account || 'missing' in inputs) {
    const id = 'missing' in inputs ? inputs.missing : inputFileId;
    return { code: 'not_found', message: `There is no finalized file ${id}.` };
  }
  if (account.tier === 'free' && !settings.allowFreeTier) {
    return { code: 'forbidden', message: "The file's account is on the free tier." };
  }
  try {
    const planned = planOrder(account, inputs, { target, preset, options, preserveMetadata }, world.review.catalog);
    const { name, uid } = resource.metadata;
    const record = newConversion({ ...planned, id: uid, requestId: uid }, keyring);
    return { ...record, resource: { name, uid, namespaceUid } };
  } catch (error) {
    if (error instanceof Refusal) return { code: error.code, message: error.message };
    throw error;
  }
}
