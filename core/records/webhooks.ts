/** What the API and the controller both do with webhooks and their deliveries. */
import { randomBytes } from 'node:crypto';
import type { ClientSession } from 'mongodb';
import { newId } from '../ids.ts';
import type { Keyring } from '../sealing.ts';
import { plusSeconds } from '../time.ts';
import type { Database } from './database.ts';
import { type Delivery, SCHEMA_VERSION, type Webhook } from './types.ts';

export const SECRET_PREFIX = 'whsec_';
/** How long a secret goes on signing beside its successor. */
const OVERLAP_SECONDS = 24 * 3600;

/** A try that someone asked for is due before all others, and is made even if the webhook is turned off. */
export const AT_ONCE = { status: 'pending', dueAt: new Date(0), requested: true } as const;

export type Event = Pick<Delivery, 'type' | 'subject' | 'occurredAt'>;

/** A new secret, and the fields that hold it beside the one that the webhook had. */
export function newSecret(
  { _id, sealed }: Pick<Webhook, '_id'> & Partial<Webhook>,
  keyring: Keyring,
): { secret: string; stored: Pick<Webhook, 'sealed' | 'previousUntil'> } {
  const secret = SECRET_PREFIX + randomBytes(32).toString('base64');
  const previous = sealed && keyring.open(sealed, _id)?.secret;
  const stored = {
    sealed: keyring.seal({ secret, ...(previous && { previous }) }, _id),
    previousUntil: previous ? plusSeconds(new Date(), OVERLAP_SECONDS) : undefined,
  };
  return { secret, stored };
}

/** The secrets that sign now. There are none if the key that sealed them is gone. */
export function secretsOf({ _id, sealed, previousUntil }: Webhook, keyring: Keyring, now: Date): string[] {
  const { secret, previous } = keyring.open(sealed, _id) ?? {};
  return [secret, previousUntil && previousUntil > now ? previous : undefined].filter((one) => one !== undefined);
}

export function newDelivery({ _id: webhookId, accountId }: Webhook, event: Event): Delivery {
  const ids = { _id: newId('delivery'), accountId, webhookId };
  return { ...ids, schema: SCHEMA_VERSION, ...event, status: 'pending', tries: 0, dueAt: new Date() };
}

/** Makes a delivery due now, however it stands. Gives nothing if there is none. */
export function deliverAgain(
  { deliveries }: Database,
  which: Pick<Delivery, '_id'> & Partial<Pick<Delivery, 'webhookId'>>,
  session?: ClientSession,
): Promise<Delivery | null> {
  const update = { $set: AT_ONCE, $unset: { expiresAt: true } } as const;
  return deliveries.findOneAndUpdate(which, update, { returnDocument: 'after', session });
}

export function nextTryOf({ dueAt }: Delivery): Date | undefined {
  return dueAt && new Date(Math.max(dueAt.getTime(), Date.now()));
}
