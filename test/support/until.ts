import { setTimeout as sleep } from 'node:timers/promises';

/** Waits until `probe` gives something truthy, and returns it. A probe that throws is tried again. */
export async function until(probe, { seconds = 120, what = String(probe) } = {}) {
  let cause;
  for (const end = Date.now() + seconds * 1000; Date.now() < end; await sleep(100)) {
    try {
      const found = await probe();
      if (found) return found;
    } catch (error) {
      cause = error;
    }
  }
  throw new Error(`Still waiting after ${seconds} s for ${what}`, { cause });
}
