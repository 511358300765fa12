import { pause } from './retries.ts';
import type { CallOptions, PollOptions } from './types.ts';

export function polling(options: PollOptions): CallOptions & { query: { wait?: number } } {
  return { ...options, query: { wait: options.waitSeconds || undefined } };
}

/** Reads by long polls until the work has ended, and gives the last answer. */
export async function poll<Answer>(
  read: (options: PollOptions) => Promise<Answer>,
  hasEnded: (answer: Answer) => boolean,
  options: CallOptions & { pollSeconds?: number; onProgress?: (answer: Answer) => void },
): Promise<Answer> {
  const { onProgress, pollSeconds: waitSeconds = onProgress ? 2 : 60 } = options;
  for (;;) {
    const askedAt = performance.now();
    const answer = await read({ ...options, waitSeconds });
    onProgress?.(answer);
    if (hasEnded(answer)) return answer;
    // A replica that is shutting down answers at once.
    if (performance.now() - askedAt < 500) await pause(0.5, options.signal);
  }
}
