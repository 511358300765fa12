const PATIENCE_MS = 15_000;
const LEAST_BYTES_PER_MS = 4;

/** What a source did that `paced` gave up on. */
export const PACE_RULE = `stopped for ${PATIENCE_MS / 1000} s, or stayed below ${LEAST_BYTES_PER_MS} kB a second`;

/**
 * Fails if the source stops or only drips. Waiting for it uses up patience, and its bytes earn that back. Time spent
 * waiting for the consumer does not count.
 */
export async function* paced(source: AsyncIterable<Buffer>, tooSlow: () => Error): AsyncIterable<Buffer> {
  const chunks = source[Symbol.asyncIterator]();
  let patience = PATIENCE_MS;
  try {
    for (;;) {
      const giveUpAt = Date.now() + patience;
      const next = Promise.withResolvers<IteratorResult<Buffer>>();
      const timer = setTimeout(() => next.reject(tooSlow()), patience);
      chunks.next().then(next.resolve, next.reject);
      const { done, value } = await next.promise.finally(() => clearTimeout(timer));
      if (done) return;
      patience = Math.min(PATIENCE_MS, Math.max(0, giveUpAt - Date.now()) + value.length / LEAST_BYTES_PER_MS);
      yield value;
    }
  } finally {
    // A stalled source would not answer this either.
    chunks.return?.().catch(() => {});
  }
}
