import { absentServer, Unavailable } from './unavailable.ts';

export interface Limits {
  /** What is shared, as a client is told when it is busy. */
  server: string;
  slots: number;
  /** How many may wait. */
  places: number;
  waitMs: number;
}

/** The work got no slot. Unlike an outage, this is no reason for a client to give up. */
export class Busy extends Unavailable {
  constructor(server: string) {
    super(server, new Error('Every slot that the account may take is in use'));
  }
}

interface Share {
  running: number;
  waiting: Set<PromiseWithResolvers<void>>;
}

/**
 * Shares a server among accounts. An account gets another slot, or another place in the queue, only while it holds fewer
 * than are free. So one holds half at most, a second half of the rest, and a newcomer can take the very last.
 */
export class FairQueue {
  readonly #limits: Limits;
  /** By account, in the order of their turns: one whose work has ended goes to the back. */
  readonly #shares = new Map<string, Share>();
  /** The account that met an outage, if no work has succeeded since. */
  #lastToFail?: string;

  constructor({ server, slots, places = 500, waitMs = 20_000 }: Pick<Limits, 'server' | 'slots'> & Partial<Limits>) {
    this.#limits = { server, slots, places, waitMs };
  }

  /** Runs `work` in the account's turn. Throws `Busy` if there is no place for it, or its turn is too long in coming. */
  async take<Result>(accountId: string, work: () => Promise<Result>): Promise<Result> {
    const share = await this.#turnOf(accountId);
    try {
      const result = await work();
      this.#lastToFail = undefined;
      return result;
    } catch (error) {
      if (absentServer(error)) this.#spreadOutage(accountId, share, error);
      throw error;
    } finally {
      share.running -= 1;
      this.#shares.delete(accountId);
      this.#shares.set(accountId, share);
      this.#serve();
    }
  }

  async #turnOf(accountId: string): Promise<Share> {
    const share = this.#shares.get(accountId) ?? { running: 0, waiting: new Set() };
    if (share.waiting.size >= this.#limits.places - this.#total(({ waiting }) => waiting.size))
      throw new Busy(this.#limits.server);
    const turn = Promise.withResolvers<void>();
    share.waiting.add(turn);
    this.#shares.set(accountId, share);
    const timer = setTimeout(
      () => share.waiting.delete(turn) && turn.reject(new Busy(this.#limits.server)),
      this.#limits.waitMs,
    );
    this.#serve();
    await turn.promise.finally(() => clearTimeout(timer));
    return share;
  }

  /** Hands out the free slots, each to the account that holds fewest. */
  #serve(): void {
    for (const [accountId, { running, waiting }] of this.#shares) {
      if (running + waiting.size === 0) this.#shares.delete(accountId);
    }
    for (let free = this.#limits.slots - this.#total(({ running }) => running); ; free -= 1) {
      const entitled = [...this.#shares.values()].filter(({ running, waiting }) => waiting.size > 0 && running < free);
      const [share] = entitled.sort((a, b) => a.running - b.running);
      const [turn] = share?.waiting ?? [];
      if (!share || !turn) return;
      share.waiting.delete(turn);
      share.running += 1;
      turn.resolve();
    }
  }

  /**
   * Those who wait should not sit out the same outage, a few at a time. But one file can look like an outage too, so
   * other accounts are turned away only once a second account has met it.
   */
  #spreadOutage(accountId: string, share: Share, error: unknown): void {
    const isConfirmed = this.#lastToFail !== undefined && this.#lastToFail !== accountId;
    this.#lastToFail = accountId;
    for (const { waiting } of isConfirmed ? this.#shares.values() : [share]) {
      for (const turn of waiting) turn.reject(error);
      waiting.clear();
    }
  }

  #total(countOf: (share: Share) => number): number {
    return this.#shares.values().reduce((sum, share) => sum + countOf(share), 0);
  }
}
