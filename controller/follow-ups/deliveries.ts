/** Posts events to webhooks, signed as the Standard Webhooks specification says. */
import { createHmac } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { OutboundError } from '../../core/outbound.ts';
import type { Delivery, Webhook } from '../../core/records/types.ts';
import { SECRET_PREFIX, secretsOf } from '../../core/records/webhooks.ts';
import { plusSeconds } from '../../core/time.ts';
import type { World } from '../world.ts';
import { dataOf } from './events.ts';
import type { LaneWork } from './lanes.ts';
import { nextTry } from './retries.ts';

const ANSWER_SECONDS = 15;
/** A try that has not been written down by then was lost with its leader, and is made again. */
const CLAIM_SECONDS = ANSWER_SECONDS + 5;
/** An endpoint that refuses at once would otherwise keep the controller busy with its whole backlog. */
const REST_MS = 250;
const GONE = 410;

interface Result {
  /** Of the endpoint's answer, if one came. */
  httpStatus?: number;
  error?: string;
  /** Nothing was sent, and no later try would send anything. */
  isDropped?: boolean;
}

export function deliveryWork(world: World): LaneWork<Delivery> {
  const { deliveries, webhooks } = world.database;
  return {
    name: 'delivery',
    limits: { perLane: 8, inAll: 1024 },
    dueLanes: () => deliveries.distinct('webhookId', { dueAt: { $lte: new Date() } }),
    take: (webhookId) =>
      deliveries.findOneAndUpdate(
        { webhookId, dueAt: { $lte: new Date() } },
        { $set: { dueAt: plusSeconds(new Date(), CLAIM_SECONDS) } },
        { sort: { dueAt: 1 }, returnDocument: 'after' },
      ),
    async handle(delivery) {
      const webhook = await webhooks.findOne({ _id: delivery.webhookId });
      if (!webhook) {
        // It was stored just as its webhook was being removed.
        await deliveries.deleteOne({ _id: delivery._id });
        return;
      }
      const result = await tryDelivery(world, webhook, delivery);
      if (world.term.signal.aborted) return;
      if (result.httpStatus === GONE) {
        await webhooks.updateOne({ _id: webhook._id, url: webhook.url }, { $set: { enabled: false } });
      }
      await settle(world, delivery, result);
      if (result.error) await sleep(REST_MS);
    },
  };
}

async function tryDelivery(world: World, webhook: Webhook, delivery: Delivery): Promise<Result> {
  if (!webhook.enabled && !delivery.requested) return { error: 'The webhook is turned off.', isDropped: true };
  const data = await dataOf(world, delivery);
  if (!data) return { error: 'What the event tells of has expired.', isDropped: true };
  const secrets = secretsOf(webhook, world.keyring, new Date());
  if (secrets.length === 0) return { error: "The webhook's secret can no longer be read. Rotate it." };
  const body = JSON.stringify({ type: delivery.type, timestamp: delivery.occurredAt, data });
  const headers = { 'content-type': 'application/json', ...signed(delivery._id, body, secrets) };
  const limits = { seconds: ANSWER_SECONDS, signal: world.term.signal };
  try {
    const httpStatus = await world.outbound.send('webhook', webhook, { method: 'POST', headers, body, ...limits });
    return { httpStatus, error: httpStatus < 300 ? undefined : `The server answered ${httpStatus}.` };
  } catch (error) {
    if (error instanceof OutboundError) return { error: error.message };
    throw error;
  }
}

function signed(id: string, body: string, secrets: string[]): Record<string, string> {
  const timestamp = String(Math.floor(Date.now() / 1000));
  const signatures = secrets.map((secret) => {
    const key = Buffer.from(secret.slice(SECRET_PREFIX.length), 'base64');
    return `v1,${createHmac('sha256', key).update(`${id}.${timestamp}.${body}`).digest('base64')}`;
  });
  return { 'webhook-id': id, 'webhook-timestamp': timestamp, 'webhook-signature': signatures.join(' ') };
}

async function settle(world: World, delivery: Delivery, { httpStatus, error, isDropped }: Result): Promise<void> {
  const { webhookRetrySeconds, recordRetentionSeconds } = world.settings;
  const now = new Date();
  const { _id, webhookId, firstTriedAt = now } = delivery;
  const tries = delivery.tries + 1;
  const mayRetry = error && !isDropped && httpStatus !== GONE;
  const dueAt = mayRetry ? nextTry(tries, firstTriedAt, webhookRetrySeconds, now) : undefined;
  const status = dueAt ? 'pending' : error ? 'failed' : 'done';
  const next: Delivery = {
    ...delivery,
    ...(!isDropped && { tries, firstTriedAt, lastTriedAt: now, httpStatus }),
    status,
    error,
    dueAt,
    requested: undefined,
    expiresAt: dueAt ? undefined : plusSeconds(now, recordRetentionSeconds),
  };
  // Guarded by the claim, as someone may have asked for another try meanwhile.
  await world.database.deliveries.replaceOne({ _id, dueAt: delivery.dueAt }, next);
  world.metrics.followUpTries.inc({ kind: 'delivery', result: dueAt ? 'retrying' : status });
  world.log[status === 'failed' ? 'info' : 'debug'](
    { deliveryId: _id, webhookId, reason: error },
    `delivery ${status}`,
  );
}
