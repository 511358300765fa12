import type { Params, Preset } from '../../core/catalog/types.ts';
import { newId } from '../../core/ids.ts';
import { newConversion, type Order } from '../../core/records/conversions.ts';
import { allOf, type Inputs, usableInputs } from '../../core/records/inputs.ts';
import { planOrder } from '../../core/records/orders.ts';
import type { FileRecord } from '../../core/records/types.ts';
import type { Services } from '../services.ts';
import { checkDestination, checkFetching } from './destinations.ts';
import { ApiError, invalidField, notFound, quote, toApiError } from './errors.ts';
import type { Idempotency, Remember } from './idempotency.ts';
import type { Call, Reply, Schemas } from './operation.ts';
import type { Rates } from './rates.ts';
import { TIERS } from '../../core/tiers.ts';

type Item = Schemas['ConversionRequest'];
/** What is asked of an input. */
export type Wanted = Omit<Item, 'input_file_id' | 'input_file_ids' | 'assets'>;
export type Creating = Services & { rates: Rates; idempotency: Idempotency };

export async function createConversion(services: Creating, call: Call<Item>): Promise<Reply<Schemas['Conversion']>> {
  const body = await services.idempotency.once(call, async (remember) =>
    createFrom(services, call, call.body, await findInputs(services, call, [call.body]), remember),
  );
  return { status: 202, body };
}

/** `files` are the caller's, and hold those that the item names. */
export async function createFrom(
  services: Creating,
  call: Call,
  item: Item,
  files: FileRecord[],
  remember: (answer: Schemas['Conversion']) => ReturnType<Remember>,
): Promise<Schemas['Conversion']> {
  const order = toOrder(services, call, item, files);
  const { pair, preset, options } = order.plan;
  const answer: Schemas['Conversion'] = {
    id: order.id,
    status: 'queued',
    worker_type: pair.worker,
    target_format: pair.target,
    preset: { id: preset.id, params: preset.params },
    options,
    reference: order.reference,
  };
  await accept(services, call, [order], remember(answer));
  return answer;
}

export async function createBulk(
  services: Creating,
  call: Call<Schemas['BulkRequest']>,
): Promise<Reply<Schemas['Bulk']>> {
  const body = await services.idempotency.once(call, async (remember) => {
    const { items } = call.body;
    checkBulkSize(services, call, items.length);
    const files = await findInputs(services, call, items);
    const bulk = { bulkId: newId('bulk'), shareJobs: call.body.share_jobs || undefined };
    const orders = items.map((item, index) => ({
      ...atIndex(index, () => toOrder(services, call, item, files)),
      ...bulk,
    }));
    const answer: Schemas['Bulk'] = {
      bulk_id: bulk.bulkId,
      total: orders.length,
      items: orders.map(({ id, file, plan }, index) => ({
        conversion_id: id,
        input_file_id: file._id,
        input_file_ids: items[index]?.input_file_ids,
        target_format: plan.pair.target,
      })),
    };
    await accept(services, call, orders, remember(answer));
    return answer;
  });
  return { status: 202, body };
}

function checkBulkSize({ settings }: Services, { caller: { account } }: Call, size: number): void {
  const { bulkMax } = TIERS[account.tier];
  if (bulkMax === 0) throw new ApiError('forbidden', 'Bulk conversion needs the Pro or Max tier.');
  // A bulk that would not fit even an empty queue must not be told to try again.
  const most = Math.min(bulkMax, settings.maxUnfinishedPerAccount);
  if (size <= most) return;
  const limiter = most < bulkMax ? 'this service' : `the ${account.tier} tier`;
  const message = `items holds ${size} conversions, and ${limiter} allows ${most}.`;
  throw new ApiError('bulk_too_large', message, { details: { field: 'items', max_items: most } });
}

function findInputs({ database }: Services, { caller }: Call, items: Item[]): Promise<FileRecord[]> {
  const ids = items.flatMap((item) => allOf(namedIn(item)));
  return database.files.find({ _id: { $in: ids }, accountId: caller.account._id }).toArray();
}

function namedIn({ input_file_id: id, input_file_ids: ids, assets }: Item): Inputs<string> {
  return { files: ids ?? (id === undefined ? [] : [id]), assets };
}

export function toOrder(
  services: Services,
  { caller: { account }, requestId, version }: Call,
  item: Item,
  files: FileRecord[],
): Order {
  if (item.input_file_id !== undefined && item.input_file_ids) {
    throw invalidField('input_file_ids', 'stands in the place of input_file_id: send only one of them');
  }
  const named = namedIn(item);
  if (named.files.length === 0) throw invalidField('input_file_id', 'is required');
  const inputs = usableInputs(named, files);
  if ('missing' in inputs) throw notFound('finalized file', inputs.missing);
  const { preserve_metadata: preserveMetadata, target_format: target, preset, options } = item;
  const planned = planOrder(
    account,
    inputs,
    { target, preset: preset?.id, options, preserveMetadata },
    services.catalog.current,
  );
  if (version !== 'v1') checkParams(preset?.params, planned.plan.preset);
  checkFetching(services, planned.plan);
  if (item.export) checkDestination(services.outbound, 'export', item.export, 'export');
  return { ...planned, id: newId('conversion'), requestId, reference: item.reference, export: item.export };
}

/** A preset may be sent back as /formats gives it. Changing it there has no effect, which /v1 does not say. */
function checkParams(sent: Params | undefined, { id, params }: Preset): void {
  const [key] = Object.entries(sent ?? {}).find(([name, value]) => String(value) !== String(params[name])) ?? [];
  if (key === undefined) return;
  throw invalidField(
    'preset.params',
    `differ from those of the preset ${id} in ${quote(key)}. Send changes in options`,
  );
}

function atIndex(index: number, build: () => Order): Order {
  try {
    return build();
  } catch (error) {
    const { code, message, details } = toApiError(error);
    if (code === 'internal_error') throw error;
    throw new ApiError(code, `items[${index}]: ${message}`, { details: { ...details, index } });
  }
}

function accept(services: Creating, call: Call, orders: Order[], alongside: ReturnType<Remember>): Promise<void> {
  const records = orders.map((order) => newConversion(order, services.keyring));
  return services.rates.chargeConversions(call.caller, records.length, () =>
    services.intake.accept(records, alongside),
  );
}
