/** JSON calls to `/v1`, with their retries. */
import type { IncomingMessage } from 'node:http';
import type { components } from '../api/openapi.generated.ts';
import { RemoldError } from './errors.ts';
import { retryAfterOf, send, textOf } from './http.ts';
import { Retries, type RetryPolicy } from './retries.ts';
import type { ClientOptions, CreateOptions } from './types.ts';

/** Twice the longest poll. */
const SILENCE_MS = 120_000;
const CREATE_GRACE_MS = 5000;

interface Call extends CreateOptions {
  body?: object;
  /** The answer may take any time. */
  slow?: boolean;
}

export class Api {
  readonly policy: RetryPolicy;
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
    this.#url = `${url.trim().replace(/(\/v1)?\/*$/, '')}/v1`;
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

  async #attempt<Answer>(method: string, path: string, { body, idempotencyKey, signal, slow }: Call): Promise<Answer> {
    const url = new URL(this.#url + path);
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
    if (status === 204 || (status < 300 && answer)) return answer as Answer;
    throw refusal(url, response, answer);
  }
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

function refusal(url: URL, response: IncomingMessage, answer: unknown): RemoldError {
  const { statusCode: status, headers } = response;
  const facts = { status, requestId: headers['x-request-id']?.toString(), retryAfterSeconds: retryAfterOf(response) };
  const error = (answer as Partial<components['schemas']['Error']> | undefined)?.error;
  if (error?.code) return new RemoldError(error.code, error.message, { ...facts, details: error.details });
  const redirect = headers.location ? `, and points to ${headers.location}` : '';
  const message = `${url.origin}${url.pathname} answered ${status}, not as Remold's API does${redirect}.`;
  return new RemoldError('unexpected_response', message, facts);
}
