import { plusSeconds } from '../../core/time.ts';

const FIRST_WAIT_SECONDS = 5;

/**
 * When to try again after `tries` failures, or nothing once `seconds` have passed since the first. Each wait is three
 * times the one before, up to a sixth of that time, and the last try is at its end.
 */
export function nextTry(tries: number, firstTriedAt: Date, seconds: number, now: Date): Date | undefined {
  const left = seconds - (now.getTime() - firstTriedAt.getTime()) / 1000;
  return left > 0 ? plusSeconds(now, Math.min(FIRST_WAIT_SECONDS * 3 ** (tries - 1), seconds / 6, left)) : undefined;
}
