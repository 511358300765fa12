import { GraphQLError } from 'graphql';
import { Refusal } from '../../core/catalog/plan.ts';
import { newId } from '../../core/ids.ts';
import { newConversion, optionsOfRecord } from '../../core/records/conversions.ts';
import { fileIdsOf, inputIdsOf, usableInputs } from '../../core/records/inputs.ts';
import { type PlannedOrder, planOrder } from '../../core/records/orders.ts';
import type { ConversionRecord } from '../../core/records/types.ts';
import { QueueFull } from '../quota.ts';
import { auditAdmin } from './audited.ts';
import type { Context } from './context.ts';
import { refusal } from './errors.ts';

export async function retry(context: Context, old: ConversionRecord): Promise<ConversionRecord> {
  const { database, intake, keyring, requestId } = context;
  const order = await orderAgain(context, old);
  if (order instanceof GraphQLError) throw order;
  const record = newConversion(
    { ...order, id: newId('conversion'), requestId, retryOf: old._id, reference: old.reference },
    keyring,
  );
  const deed = { action: 'conversion.retried', accountId: old.accountId, subject: old._id };
  try {
    await intake.accept([record], (session) => auditAdmin(database, { ...deed, details: { as: record._id } }, session));
  } catch (error) {
    throw error instanceof QueueFull ? refusal('QUEUE_FULL', error.message) : error;
  }
  return record;
}

/** The same wish under the account's tier of today, or why it cannot be made again. */
export async function orderAgain(
  { load, catalog }: Context,
  old: ConversionRecord,
): Promise<PlannedOrder | GraphQLError> {
  if (old.status !== 'failed' && old.status !== 'cancelled') {
    return refusal('NOT_RETRYABLE', `It is ${old.status}, and only a failed or cancelled conversion can be retried.`);
  }
  if (old.hasPassword) {
    return refusal('PASSWORD_GONE', 'Its password was dropped when it ended. Its owner must ask for it again.');
  }
  if (old.export) {
    return refusal('NOT_RETRYABLE', "Its export's address was dropped when it ended. Its owner must ask for it again.");
  }
  const [account, files] = await Promise.all([
    load.account(old.accountId),
    Promise.all(fileIdsOf(old).map((id) => load.file(id))),
  ]);
  const inputs = account && usableInputs(inputIdsOf(old), files);
  if (!account || !inputs || 'missing' in inputs) {
    return refusal('INPUT_GONE', 'Its input has expired or was deleted. Its owner must upload the file again.');
  }
  try {
    return planOrder(account, inputs, { ...old, options: optionsOfRecord(old) }, catalog.current);
  } catch (error) {
    if (error instanceof Refusal) return refusal('NOT_RETRYABLE', `It is no longer allowed: ${error.message}`);
    throw error;
  }
}
