/**
 * Gathers requests into bulks. A bulk is one call, and is admitted while one token of the conversion rate is left,
 * so a folder needs far fewer minutes than its files would one by one.
 */
import { type ConversionRequest, type Remold, RemoldError, type Retry } from '../../client/index.ts';
import { pause } from '../../client/retries.ts';

const LARGEST_BULK = 100;
/** Enough to send at once. It is also the most that the Pro tier takes. */
const FULL_BULK = 20;
/** A smaller bulk goes once no file has arrived for this long. */
const LINGER_MS = 2000;

interface Waiting extends PromiseWithResolvers<string> {
  request: ConversionRequest;
}

interface Options {
  signal: AbortSignal;
  onRetry: (retry: Retry) => void;
  shareJobs?: boolean;
}

export class Batcher {
  readonly #client: Remold;
  readonly #signal: AbortSignal;
  readonly #onRetry: (retry: Retry) => void;
  readonly #shareJobs?: boolean;
  #waiting: Waiting[] = [];
  #expected: number;
  #largest = LARGEST_BULK;
  #isSending = false;
  #timer?: NodeJS.Timeout;

  /** Each of the `expected` files must come to `submit` or to `withdraw`. */
  constructor(client: Remold, expected: number, { signal, onRetry, shareJobs }: Options) {
    this.#client = client;
    this.#expected = expected;
    this.#signal = signal;
    this.#onRetry = onRetry;
    this.#shareJobs = shareJobs;
    signal.addEventListener('abort', () => void this.#send());
  }

  /** Gives the conversion's id. */
  submit(request: ConversionRequest): Promise<string> {
    const waiting = { request, ...Promise.withResolvers<string>() };
    this.#waiting.push(waiting);
    this.withdraw();
    return waiting.promise;
  }

  withdraw(): void {
    this.#expected--;
    this.#schedule();
  }

  #schedule(): void {
    clearTimeout(this.#timer);
    if (this.#isSending || this.#waiting.length === 0) return;
    const isFull = this.#waiting.length >= Math.min(FULL_BULK, this.#largest);
    if (isFull || this.#expected === 0 || this.#signal.aborted) void this.#send();
    else this.#timer = setTimeout(() => void this.#send(), LINGER_MS);
  }

  async #send(): Promise<void> {
    if (this.#isSending || this.#waiting.length === 0) return;
    clearTimeout(this.#timer);
    this.#isSending = true;
    do {
      const batch = this.#waiting.splice(0, this.#largest);
      const again = await this.#create(batch).catch((error: unknown) => this.#recover(batch, error));
      if (again.length === 0) break;
      this.#waiting.unshift(...again);
    } while (this.#waiting.length > 0);
    this.#isSending = false;
    this.#schedule();
  }

  async #create(batch: Waiting[]): Promise<[]> {
    const requests = batch.map(({ request }) => request);
    const options = {
      signal: this.#signal,
      shareJobs: this.#shareJobs,
      // That wait is ours, so that the files which arrive meanwhile can join the bulk.
      shouldRetry: ({ code }: RemoldError) => code !== 'conversion_rate_limited',
    };
    const ids =
      requests.length === 1 && requests[0]
        ? [(await this.#client.createConversion(requests[0], options)).id]
        : (await this.#client.createBulk(requests, options)).items.map((item) => item.conversion_id);
    ids.forEach((id, index) => batch[index]?.resolve(id));
    return [];
  }

  /** Gives the requests to send again, and fails the others. */
  async #recover(batch: Waiting[], error: unknown): Promise<Waiting[]> {
    if (error instanceof RemoldError) {
      const { code, details = {}, retryAfterSeconds: seconds = 60 } = error;
      if (code === 'conversion_rate_limited') {
        this.#onRetry({ error, seconds });
        await pause(seconds, this.#signal).catch(() => {});
        return batch;
      }
      const culprit = typeof details.index === 'number' ? batch[details.index] : undefined;
      if (culprit) {
        culprit.reject(new RemoldError(code, error.message.replace(/^items\[\d+\]: /, '')));
        return batch.filter((waiting) => waiting !== culprit);
      }
      // The free tier has no bulk at all.
      if (batch.length > 1 && (code === 'bulk_too_large' || code === 'forbidden')) {
        this.#largest = Math.min(batch.length - 1, Number(details.max_items) || 1);
        return batch;
      }
    }
    for (const waiting of batch) waiting.reject(error);
    return [];
  }
}
