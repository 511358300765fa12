import { type Api, route } from './api.ts';
import type { RemoldError } from './errors.ts';
import type * as T from './types.ts';

const version = 'v2';

/** The account's webhooks. Every call needs the scope `webhooks:write`. */
export class Webhooks {
  readonly #api: Api;

  constructor(api: Api) {
    this.#api = api;
  }

  /** The secret is shown this once. */
  create(body: T.WebhookRequest, options: T.CallOptions = {}): Promise<T.WebhookWithSecret> {
    return this.#api.call('POST', '/webhooks', { ...atMostOnce(options), version, body });
  }

  list(options: T.ListOptions = {}): AsyncIterable<T.Webhook> {
    return this.#api.list('/webhooks', options);
  }

  update(id: string, body: T.WebhookChange, options: T.CallOptions = {}): Promise<T.Webhook> {
    return this.#api.call('PATCH', route`/webhooks/${id}`, { ...options, version, body });
  }

  delete(id: string, options: T.CallOptions = {}): Promise<void> {
    return this.#api.delete(route`/webhooks/${id}`, { ...options, version });
  }

  /** Sends a `webhook.test` event now. */
  test(id: string, options: T.CallOptions = {}): Promise<T.Delivery> {
    return this.#api.call('POST', route`/webhooks/${id}/test`, { ...options, version });
  }

  /** The secret before it signs too, for 24 hours. */
  rotateSecret(id: string, options: T.CallOptions = {}): Promise<T.WebhookWithSecret> {
    return this.#api.call('POST', route`/webhooks/${id}/rotate-secret`, { ...atMostOnce(options), version });
  }

  /** Newest first. */
  deliveries(id: string, options: T.ListOptions = {}): AsyncIterable<T.Delivery> {
    return this.#api.list(route`/webhooks/${id}/deliveries`, options);
  }

  retry(id: string, deliveryId: string, options: T.CallOptions = {}): Promise<T.Delivery> {
    return this.#api.call('POST', route`/webhooks/${id}/deliveries/${deliveryId}/retry`, { ...options, version });
  }
}

/** After a lost answer, a repeat would add a second webhook, or retire the secret that the receiver still uses. */
function atMostOnce(options: T.CallOptions): T.CallOptions {
  const didNothing = ({ status, code }: RemoldError): boolean => status === 429 || code === 'unreachable';
  return { ...options, shouldRetry: (error) => didNothing(error) && options.shouldRetry?.(error) !== false };
}
