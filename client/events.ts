/** Checks what a webhook receives, as the Standard Webhooks specification says. */
import { createHmac, timingSafeEqual } from 'node:crypto';
import { RemoldError } from './errors.ts';
import type { WebhookEvent } from './types.ts';

/** An older call may be one that someone has recorded and plays again. */
const TOLERANCE_SECONDS = 300;

type AnyHeaders = Headers | Record<string, string | string[] | undefined>;

/** Gives the event, and throws `invalid_signature` unless the service sent it. `body` is the raw one, not yet parsed. */
export function verifyEvent(secret: string, body: string | Uint8Array, headers: AnyHeaders): WebhookEvent {
  const key = Buffer.from(/^(?:whsec_)?([A-Za-z\d+/]+)=*$/.exec((secret ?? '').trim())?.[1] ?? '', 'base64');
  if (key.length === 0) throw new RemoldError('not_configured', "The webhook's secret is missing or malformed.");
  if (typeof body !== 'string' && !(body instanceof Uint8Array)) {
    throw new TypeError('The body must be the text or the bytes that arrived, and not parsed JSON.');
  }
  const timestamp = headerOf(headers, 'webhook-timestamp');
  const signed = createHmac('sha256', key)
    .update(`${headerOf(headers, 'webhook-id')}.${timestamp}.`)
    .update(body);
  const expected = Buffer.from(`v1,${signed.digest('base64')}`);
  const matches = (given: Buffer): boolean => given.length === expected.length && timingSafeEqual(given, expected);
  const signatures = headerOf(headers, 'webhook-signature').split(' ');
  if (!signatures.some((text) => matches(Buffer.from(text)))) throw invalid('No signature fits this secret and body.');
  if (!(Math.abs(Date.now() / 1000 - Number(timestamp)) <= TOLERANCE_SECONDS)) {
    throw invalid("The event's time is more than five minutes from this machine's.");
  }
  return JSON.parse(Buffer.from(body).toString()) as WebhookEvent;
}

function headerOf(headers: AnyHeaders, name: string): string {
  const entries = Symbol.iterator in headers ? [...headers] : Object.entries(headers);
  const value = entries.find(([key]) => key.toLowerCase() === name)?.[1];
  if (!value) throw invalid(`The header ${name} is missing.`);
  return [value].flat().join(' ');
}

function invalid(message: string): RemoldError {
  return new RemoldError('invalid_signature', message);
}
