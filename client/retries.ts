import { setTimeout as sleep } from 'node:timers/promises';
import { RemoldError } from './errors.ts';
import type { CallOptions, ClientOptions } from './types.ts';

const FIRST_WAIT_SECONDS = 0.25;
const LONGEST_WAIT_SECONDS = 8;
const PASSING_STATUSES = new Set([408, 502, 503, 504]);

export type RetryPolicy = Pick<ClientOptions, 'retrySeconds' | 'onRetry'>;

/** The retries of one call. A call that is not safe to repeat says so through `shouldRetry`. */
export class Retries {
  readonly #options: RetryPolicy & CallOptions;
  #failures = 0;
  #firstFailureAt = 0;

  constructor(policy: RetryPolicy, options: CallOptions) {
    this.#options = { ...options, ...policy };
  }

  async run<Result>(attempt: () => Promise<Result>): Promise<Result> {
    for (;;) {
      this.#options.signal?.throwIfAborted();
      try {
        return await attempt();
      } catch (error) {
        await this.waitOrThrow(error);
      }
    }
  }

  /** The outage is over, and the next one gets the full patience. */
  reset(): void {
    this.#failures = 0;
  }

  async waitOrThrow(error: unknown): Promise<void> {
    const { signal, shouldRetry, onRetry } = this.#options;
    signal?.throwIfAborted();
    if (!(error instanceof RemoldError)) throw error;
    const seconds = this.#secondsAfter(error);
    if (seconds === undefined || shouldRetry?.(error) === false) throw error;
    onRetry?.({ error, seconds });
    await pause(seconds, signal);
  }

  #secondsAfter(error: RemoldError): number | undefined {
    // A service that asks a call to wait its turn is not away, so that costs no patience.
    if (error.status === 429 || error.details?.busy === true) {
      this.reset();
      return error.code === 'daily_limit_reached' ? undefined : (error.retryAfterSeconds ?? LONGEST_WAIT_SECONDS);
    }
    if (!mayPass(error)) return undefined;
    if (this.#failures === 0) this.#firstFailureAt = performance.now();
    const { retrySeconds = 120 } = this.#options;
    if (performance.now() - this.#firstFailureAt >= retrySeconds * 1000) return undefined;
    const backOff = Math.min(LONGEST_WAIT_SECONDS, FIRST_WAIT_SECONDS * 2 ** this.#failures++);
    return error.retryAfterSeconds ?? backOff * (0.5 + Math.random() / 2);
  }
}

function mayPass({ code, status = 0 }: RemoldError): boolean {
  if (code === 'unreachable' || code === 'connection_lost') return true;
  // S3 asks its clients to repeat a 500.
  return PASSING_STATUSES.has(status) || (code === 'transfer_failed' && status === 500);
}

/** An abort throws the signal's own reason, as everywhere in the client. */
export async function pause(seconds: number, signal?: AbortSignal): Promise<void> {
  await sleep(seconds * 1000, undefined, { signal }).catch(() => signal?.throwIfAborted());
}
