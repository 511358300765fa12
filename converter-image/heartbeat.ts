import type { Assignment, Progress } from '../core/worker-protocol.ts';
import { Dismissed, type Gateway } from './gateway.ts';

/** A small file is done by then, and telling of `processing` would only hold up its result. */
const FIRST_NEWS_MS = 300;

/** Tells the gateway how far an attempt is, and hears from it when to stop. */
export class Heartbeat {
  readonly #gateway: Gateway;
  readonly #progress: Progress;
  readonly #onDismissed: (reason: Dismissed) => void;
  readonly #stopped = new AbortController();
  readonly #timers: NodeJS.Timeout[];
  #isSending = false;

  constructor(gateway: Gateway, assignment: Assignment, onDismissed: (reason: Dismissed) => void) {
    this.#gateway = gateway;
    this.#progress = {
      conversionId: assignment.conversionId,
      attempt: assignment.attempt,
      status: 'scanning',
      percent: 0,
    };
    this.#onDismissed = onDismissed;
    this.#timers = [setInterval(() => void this.#send(), assignment.heartbeatSeconds * 1000)];
  }

  advance(fraction: number): void {
    if (this.#progress.status === 'scanning') this.#timers.push(setTimeout(() => void this.#send(), FIRST_NEWS_MS));
    this.#progress.status = 'processing';
    if (fraction > 0) this.#progress.percent = Math.max(this.#progress.percent, Math.floor(Math.min(fraction, 1) * 99));
  }

  stop(): void {
    this.#timers.forEach(clearTimeout);
    this.#stopped.abort('stopped');
  }

  async #send(): Promise<void> {
    if (this.#isSending || this.#stopped.signal.aborted) return;
    this.#isSending = true;
    await this.#gateway.tellProgress(this.#progress, this.#stopped.signal).catch((error: unknown) => {
      if (error instanceof Dismissed) this.#onDismissed(error);
    });
    this.#isSending = false;
  }
}
