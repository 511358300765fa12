/** `remold webhooks`. */
import type { Delivery, Webhook, WebhookChange, WebhookWithSecret } from '../../client/index.ts';
import { connect } from '../access.ts';
import { UsageError } from '../failure.ts';
import { printable, printJson } from '../terminal/text.ts';
import { type Columns, type Flags, show, showList, toSecond } from './show.ts';

type Change = Flags & WebhookChange & { enable?: true; disable?: true };

const WEBHOOKS: Columns<Webhook> = {
  ID: ({ id }) => id,
  STATE: ({ enabled }) => (enabled ? 'on' : 'off'),
  URL: ({ url }) => url,
  EVENTS: ({ events }) => events.join(' '),
};

const DELIVERIES: Columns<Delivery> = {
  ID: ({ id }) => id,
  EVENT: ({ event }) => event,
  STATUS: ({ status }) => status,
  TRIES: ({ tries }) => tries,
  'NEXT TRY': ({ next_try_at }) => toSecond(next_try_at),
  'LAST ANSWER': ({ last_error, last_status }) => last_error ?? last_status,
};

export function list(flags: Flags): Promise<void> {
  return showList(connect().webhooks.list(), WEBHOOKS, flags);
}

export async function create(url: string, flags: Change): Promise<void> {
  showSecret(await connect().webhooks.create({ url, events: flags.events }), flags);
}

export async function update(id: string, flags: Change): Promise<void> {
  const change = { url: flags.url, events: flags.events, enabled: flags.disable ? false : flags.enable };
  if (Object.values(change).every((value) => value === undefined)) {
    throw new UsageError('Say what to change: --url, --events, --enable or --disable.');
  }
  show(await connect().webhooks.update(id, change), WEBHOOKS, flags);
}

export async function remove(id: string, { json }: Flags): Promise<void> {
  await connect().webhooks.delete(id);
  if (json) printJson({ id });
  else console.error(printable(`${id} is deleted.`));
}

export async function test(id: string, flags: Flags): Promise<void> {
  show(await connect().webhooks.test(id), DELIVERIES, flags);
}

export async function rotateSecret(id: string, flags: Flags): Promise<void> {
  showSecret(await connect().webhooks.rotateSecret(id), flags);
}

export function deliveries(id: string, flags: Flags): Promise<void> {
  return showList(connect().webhooks.deliveries(id, flags), DELIVERIES, flags);
}

export async function retry(id: string, deliveryId: string, flags: Flags): Promise<void> {
  show(await connect().webhooks.retry(id, deliveryId), DELIVERIES, flags);
}

/** Standard output gets the secret alone, so that a script can capture it. */
function showSecret(webhook: WebhookWithSecret, { json }: Flags): void {
  if (json) return printJson(webhook);
  console.error(printable(`The secret of the webhook ${webhook.id} is shown only this once:`));
  console.log(printable(webhook.secret));
}
