/** JSON calls to either version of the API, with their retries. */
import { randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { components } from '../api/openapi.generated.ts';
import { RemoldError } from './errors.ts';
import { retryAfterOf, send, textOf } from './http.ts';
import { Retries, type RetryPolicy } from './retries.ts';
import type { ClientOptions, CreateOptions, ListOptions, Version } from './types.ts';

/** Twice the longest poll. */
const SILENCE_MS = 120_000;
const CREATE_GRACE_MS = 5000;
const PAGE_SIZE = 100;

type Query = Record<string, string | number | Date | undefined>;

interface Call extends CreateOptions {
  /** `v1` if absent. */
  version?: Version;
  query?: Query;
  body?: object;
  /** The answer may take any time. */
  slow?: boolean;
}

export class Api {
  readonly policy: RetryPolicy;
  /** The newest version that the service has, once a call has shown it. */
  newest?: Version;
  readonly #url: string;
  readonly #apiKey: string;
  #hasAnswered = false;

  constructor({ url = process.env.REMOLD_URL, apiKey = process.env.REMOLD_API_KEY, ...policy }: ClientOptions) {
    if (!url || !/^https?:\/\//i.test(url) || !URL.canParse(url)) {
      throw new RemoldError('not_configured', 'The address of the API (REMOLD_URL) must be an http or https URL.');
    }
    if (!apiKey || !/^[!-~]+$/.test(apiKey.trim())) {
      throw new RemoldError('not_configured', 'The API key (REMOLD_API_KEY) is missing or malformed.');
    }
    this.#url = url.trim().replace(/(\/v[12])?\/*$/, '');
    this.#apiKey = apiKey.trim();
    this.policy = policy;
  }

  call<Answer>(method: string, path: string, call: Call): Promise<Answer> {
    // An address that has never answered is more likely wrong than away.
    const shouldRetry = (error: RemoldError): boolean =>
      (this.#hasAnswered || error.code !== 'unreachable') && call.shouldRetry?.(error) !== false;
    const retries = new Retries(this.policy, { signal: call.signal, shouldRetry });
    return retries.run(() => {
      const attempt = (signal?: AbortSignal): Promise<Answer> => this.#attempt(method, path, { ...call, signal });
      return call.idempotencyKey && call.signal ? withGrace(call.signal, attempt) : attempt(call.signal);
    });
  }

  /** For a call that both versions have, where /v2 tells or does more. An older service gets `older`. */
  async callNewest<Answer>(method: string, path: string, call: Call, older = call): Promise<Answer> {
    if (this.newest === 'v1') return this.call(method, path, older);
    try {
      return await this.call(method, path, { ...call, version: 'v2' });
    } catch (error) {
      // A proxy that knows only /v1 has a 404 of its own.
      if (!(error instanceof RemoldError && error.status === 404)) throw error;
      const answer = await this.call<Answer>(method, path, older);
      this.newest = 'v1';
      return answer;
    }
  }

  /** Asks for each page when the one before is used up. */
  async *list<Item>(path: string, options: ListOptions, filter: Query = {}): AsyncIterable<Item> {
    let left = options.limit ?? Infinity;
    for (let cursor: string | null | undefined; left > 0 && cursor !== null;) {
      const query: Query = { ...filter, cursor, limit: Math.min(left, PAGE_SIZE) };
      const call = { ...options, version: 'v2', query } as const;
      const page = await this.call<{ data: Item[]; next_cursor: string | null }>('GET', path, call);
      yield* page.data;
      left -= page.data.length;
      cursor = page.next_cursor;
    }
  }

  /** A 404 is no fault if an earlier attempt may have done the work. */
  async delete(path: string, call: Call): Promise<void> {
    let mayBeDone = false;
    const shouldRetry = (error: RemoldError): boolean => {
      mayBeDone ||= error.status !== 429;
      return call.shouldRetry?.(error) !== false;
    };
    try {
      await this.call('DELETE', path, { ...call, shouldRetry });
    } catch (error) {
      if (!(mayBeDone && error instanceof RemoldError && error.code === 'not_found')) throw error;
    }
  }

  async #attempt<Answer>(method: string, path: string, call: Call): Promise<Answer> {
    const { version = 'v1', query = {}, body, idempotencyKey, signal, slow } = call;
    const url = new URL(`${this.#url}/${version}${path}`);
    for (const [name, value] of Object.entries(query)) {
      if (value !== undefined) url.searchParams.set(name, value instanceof Date ? value.toISOString() : `${value}`);
    }
    const headers = {
      authorization: `Bearer ${this.#apiKey}`,
      ...(body && { 'content-type': 'application/json' }),
      ...(idempotencyKey && { 'idempotency-key': idempotencyKey }),
    };
    const silenceMs = slow ? undefined : SILENCE_MS;
    const response = await send(url, { method, headers, body: JSON.stringify(body), signal, silenceMs });
    this.#hasAnswered = true;
    const answer = parseJson(await textOf(url, response, signal));
    const status = response.statusCode ?? 0;
    if (status !== 204 && !(status < 300 && answer)) throw refusal(url, response, answer, version);
    if (version === 'v2') this.newest = version;
    return answer as Answer;
  }
}

/** A path whose ids stay one segment each, whatever they hold. */
export function route(parts: TemplateStringsArray, ...ids: string[]): string {
  return String.raw(parts, ...ids.map(encodeURIComponent));
}

/** Makes a create safe to repeat. */
export function keyed(options: CreateOptions): CreateOptions {
  return { ...options, idempotencyKey: options.idempotencyKey || randomUUID() };
}

/** A create that is under way gets a moment to answer after an abort: without its id, nobody could cancel it. */
async function withGrace<Answer>(signal: AbortSignal, run: (signal: AbortSignal) => Promise<Answer>): Promise<Answer> {
  const late = new AbortController();
  const start = (): unknown => setTimeout(() => late.abort(signal.reason), CREATE_GRACE_MS).unref();
  signal.addEventListener('abort', start);
  return run(late.signal).finally(() => signal.removeEventListener('abort', start));
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function refusal(url: URL, response: IncomingMessage, answer: unknown, version: Version): RemoldError {
  const { statusCode: status, headers } = response;
  const facts = { status, requestId: headers['x-request-id']?.toString(), retryAfterSeconds: retryAfterOf(response) };
  const error = (answer as Partial<components['schemas']['Error']> | undefined)?.error;
  if (version === 'v2' && error?.code === 'not_found' && error.message.startsWith('There is no route')) {
    return new RemoldError('service_too_old', `The service is too old for this: it has no ${url.pathname}.`, facts);
  }
  if (error?.code) return new RemoldError(error.code, error.message, { ...facts, details: error.details });
  const redirect = headers.location ? `, and points to ${headers.location}` : '';
  const message = `${url.origin}${url.pathname} answered ${status}, not as Remold's API does${redirect}.`;
  return new RemoldError('unexpected_response', message, facts);
}
