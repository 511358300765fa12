/** When to look at a key again, in milliseconds. Nothing means: at its next event. */
export type Requeue = number | undefined;

export interface WorkQueueOptions {
  concurrency: number;
  signal: AbortSignal;
  handle(key: string): Promise<Requeue>;
  onError(error: unknown, key: string): void;
}

const FIRST_BACKOFF_MS = 100;
const MAX_BACKOFF_MS = 10_000;
/** Far below the 24 days at which a timer overflows. */
const MAX_DELAY_MS = 3_600_000;

/** Handles each key one at a time, however often it is added, and backs off from one that fails. */
export class WorkQueue {
  readonly #options: WorkQueueOptions;
  readonly #urgent = new Set<string>();
  readonly #idle = new Set<string>();
  /** The keys being handled, and whether each was added again meanwhile. */
  readonly #running = new Map<string, boolean>();
  readonly #timers = new Map<string, { at: number; timer: NodeJS.Timeout }>();
  readonly #failures = new Map<string, number>();

  constructor(options: WorkQueueOptions) {
    this.#options = options;
    options.signal.addEventListener('abort', () => this.#timers.forEach(({ timer }) => clearTimeout(timer)));
  }

  add(key: string): void {
    this.#enqueue(key, this.#urgent);
  }

  /** For keys that come by the thousand. They give way to those of `add`. */
  addWhenIdle(key: string): void {
    this.#enqueue(key, this.#idle);
  }

  /** An earlier timer for the key stays. */
  addAfter(key: string, delayMs: number): void {
    const delay = Math.min(Math.max(delayMs, 1), MAX_DELAY_MS);
    const at = performance.now() + delay;
    const pending = this.#timers.get(key);
    if (this.#options.signal.aborted || (pending && pending.at <= at)) return;
    clearTimeout(pending?.timer);
    const timer = setTimeout(() => {
      this.#timers.delete(key);
      this.add(key);
    }, delay);
    this.#timers.set(key, { at, timer });
  }

  #enqueue(key: string, lane: Set<string>): void {
    if (this.#running.has(key)) {
      this.#running.set(key, true);
    } else if (!this.#urgent.has(key)) {
      this.#idle.delete(key);
      lane.add(key);
      queueMicrotask(() => this.#fill());
    }
  }

  #fill(): void {
    while (this.#running.size < this.#options.concurrency && !this.#options.signal.aborted) {
      const lane = this.#urgent.size > 0 ? this.#urgent : this.#idle;
      const [key] = lane;
      if (key === undefined) return;
      lane.delete(key);
      void this.#run(key);
    }
  }

  async #run(key: string): Promise<void> {
    this.#running.set(key, false);
    clearTimeout(this.#timers.get(key)?.timer);
    this.#timers.delete(key);
    try {
      const requeue = await this.#options.handle(key);
      this.#failures.delete(key);
      if (requeue !== undefined) this.addAfter(key, requeue);
    } catch (error) {
      const failures = this.#failures.get(key) ?? 0;
      this.#failures.set(key, failures + 1);
      this.#options.onError(error, key);
      this.addAfter(key, Math.min(FIRST_BACKOFF_MS * 2 ** failures, MAX_BACKOFF_MS));
    }
    const again = this.#running.get(key);
    this.#running.delete(key);
    if (again) this.#urgent.add(key);
    this.#fill();
  }
}
