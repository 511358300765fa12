import { newId } from '../../core/ids.ts';
import { isDuplicate } from '../../core/records/database.ts';
import { type Delivery, EVENT_TYPES, SCHEMA_VERSION, type Webhook } from '../../core/records/types.ts';
import { AT_ONCE, deliverAgain, newDelivery, newSecret, nextTryOf } from '../../core/records/webhooks.ts';
import { wholeSeconds } from '../../core/time.ts';
import type { Services } from '../services.ts';
import { checkDestination } from './destinations.ts';
import { ApiError, notFound } from './errors.ts';
import type { Call, Reply, Schemas } from './operation.ts';
import { pageById } from './pages.ts';

const MAX_WEBHOOKS = 10;

export async function createWebhook(
  { database, keyring, outbound }: Services,
  { caller, body: { url, events = [...EVENT_TYPES] } }: Call<Schemas['WebhookRequest']>,
): Promise<Reply<Schemas['WebhookWithSecret']>> {
  checkDestination(outbound, 'webhook', { url }, 'url');
  const _id = newId('webhook');
  const { secret, stored } = newSecret({ _id }, keyring);
  const given = { _id, schema: SCHEMA_VERSION, accountId: caller.account._id, url, events, ...stored };
  for (let place = 0; place < MAX_WEBHOOKS; place++) {
    const webhook: Webhook = { ...given, place, enabled: true, createdAt: new Date() };
    try {
      await database.webhooks.insertOne(webhook);
      return { status: 201, body: { ...showWebhook(webhook), secret } };
    } catch (error) {
      if (!isDuplicate(error)) throw error;
    }
  }
  const message = `An account has at most ${MAX_WEBHOOKS} webhooks. Delete one first.`;
  throw new ApiError('invalid_request', message, { details: { max_webhooks: MAX_WEBHOOKS } });
}

export async function listWebhooks({ database }: Services, call: Call): Promise<Reply<Schemas['WebhookList']>> {
  const page = await pageById(database.webhooks, { accountId: call.caller.account._id }, call);
  return { status: 200, body: { ...page, data: page.data.map(showWebhook) } };
}

export async function updateWebhook(
  { database, outbound }: Services,
  call: Call<Schemas['WebhookChange']>,
): Promise<Reply<Schemas['Webhook']>> {
  const { url, events, enabled } = call.body;
  if (url !== undefined) checkDestination(outbound, 'webhook', { url }, 'url');
  const update = { $set: { url, events, enabled } };
  const webhook = await database.webhooks.findOneAndUpdate(own(call), update, { returnDocument: 'after' });
  if (!webhook) throw notFound('webhook', call.id);
  return { status: 200, body: showWebhook(webhook) };
}

/** The deliveries go first, so that a call that is cut short can be repeated. */
export async function deleteWebhook(services: Services, call: Call): Promise<Reply> {
  const { _id } = await findWebhook(services, call);
  await services.database.deliveries.deleteMany({ webhookId: _id });
  await services.database.webhooks.deleteOne({ _id });
  return { status: 204, body: undefined };
}

export async function testWebhook(services: Services, call: Call): Promise<Reply<Schemas['Delivery']>> {
  const webhook = await findWebhook(services, call);
  checkDestination(services.outbound, 'webhook', webhook, 'url');
  const event = { type: 'webhook.test', subject: newId('delivery'), occurredAt: new Date() } as const;
  const delivery = { ...newDelivery(webhook, event), _id: event.subject, ...AT_ONCE };
  await services.database.deliveries.insertOne(delivery);
  return { status: 202, body: showDelivery(delivery) };
}

export async function rotateWebhookSecret(
  services: Services,
  call: Call,
): Promise<Reply<Schemas['WebhookWithSecret']>> {
  // Two rotations at once follow one another, so that the secret which either shows does sign.
  for (;;) {
    const webhook = await findWebhook(services, call);
    const { secret, stored } = newSecret(webhook, services.keyring);
    const unchanged = { _id: webhook._id, 'sealed.value': webhook.sealed.value };
    const { matchedCount } = await services.database.webhooks.updateOne(unchanged, { $set: stored });
    if (matchedCount === 1) return { status: 200, body: { ...showWebhook(webhook), secret } };
  }
}

export async function listDeliveries(services: Services, call: Call): Promise<Reply<Schemas['DeliveryList']>> {
  const { _id: webhookId } = await findWebhook(services, call);
  const page = await pageById(services.database.deliveries, { webhookId }, call);
  return { status: 200, body: { ...page, data: page.data.map(showDelivery) } };
}

export async function retryDelivery(services: Services, call: Call): Promise<Reply<Schemas['Delivery']>> {
  const { _id: webhookId } = await findWebhook(services, call);
  const _id = call.params.delivery ?? '';
  const delivery = await deliverAgain(services.database, { _id, webhookId });
  if (!delivery) throw notFound('delivery', _id);
  return { status: 202, body: showDelivery(delivery) };
}

function own({ id, caller }: Call): Pick<Webhook, '_id' | 'accountId'> {
  return { _id: id, accountId: caller.account._id };
}

async function findWebhook({ database }: Services, call: Call): Promise<Webhook> {
  const webhook = await database.webhooks.findOne(own(call));
  if (!webhook) throw notFound('webhook', call.id);
  return webhook;
}

function showWebhook({ _id, url, events, enabled, createdAt }: Webhook): Schemas['Webhook'] {
  return { id: _id, url, events, enabled, created_at: wholeSeconds(createdAt) };
}

function showDelivery(delivery: Delivery): Schemas['Delivery'] {
  const time = (at: Date | undefined): string | null => (at ? wholeSeconds(at) : null);
  return {
    id: delivery._id,
    event: delivery.type,
    subject_id: delivery.subject,
    status: delivery.status,
    tries: delivery.tries,
    last_status: delivery.httpStatus ?? null,
    last_error: delivery.error ?? null,
    last_tried_at: time(delivery.lastTriedAt),
    next_try_at: time(nextTryOf(delivery)),
    created_at: wholeSeconds(delivery.occurredAt),
  };
}
