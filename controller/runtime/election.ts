import { setTimeout as sleep } from 'node:timers/promises';
import { type Kube, KubeError, type Lease, LEASE_NAME } from '../../core/kube/client.ts';
import type { Logger } from '../../core/program.ts';

/** One unbroken time as the leader. */
export interface Term {
  signal: AbortSignal;
  /** Asks the clock, as a process that was frozen hears of its timers late. */
  isCurrent(): boolean;
  /** Gives up the term, to start afresh. */
  end(): void;
}

/** Leader election by Lease. It compares no clocks of different machines. */
export class Election {
  readonly #kube: Kube;
  readonly #identity: string;
  readonly #leaseMs: number;
  readonly #log: Logger;
  #lease: Lease | undefined;
  /** When this process last saw the Lease change. */
  #changedAt = 0;
  #leadsUntil = 0;
  #term: AbortController | undefined;

  constructor(kube: Kube, identity: string, leaseSeconds: number, log: Logger) {
    this.#kube = kube;
    this.#identity = identity;
    this.#leaseMs = leaseSeconds * 1000;
    this.#log = log;
  }

  get isLeader(): boolean {
    return this.#term?.signal.aborted === false && performance.now() < this.#leadsUntil;
  }

  /** Calls `lead` at the start of each term. It hands the Lease on while it is not fit, and when the signal aborts. */
  async run(lead: (term: Term) => void, isFit: () => boolean, signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      await (isFit() ? this.#stand(lead) : this.#stepDown());
      await sleep(this.#leaseMs / (this.#term ? 6 : 15), undefined, { signal }).catch(() => {});
    }
    await this.#stepDown();
  }

  async #stand(lead: (term: Term) => void): Promise<void> {
    const asked = performance.now();
    const holds = await this.#hold().catch((error: unknown) => this.#afterFailure(error));
    if (this.#term && (holds === false || !this.isLeader)) this.#endTerm();
    // The last third is a margin for writes that are still under way.
    if (holds) this.#leadsUntil = asked + (this.#leaseMs * 2) / 3;
    if (holds && !this.#term) lead(this.#startTerm());
  }

  async #stepDown(): Promise<void> {
    if (!this.#term) return;
    this.#endTerm();
    await this.#write('').catch((error: unknown) => this.#afterFailure(error));
  }

  async #hold(): Promise<boolean> {
    if (!this.#term || !this.#lease) {
      const lease = await this.#kube.leases.get(LEASE_NAME);
      if (lease?.metadata.resourceVersion !== this.#lease?.metadata.resourceVersion)
        this.#changedAt = performance.now();
      this.#lease = lease;
      const { holderIdentity, leaseDurationSeconds = 0 } = lease?.spec ?? {};
      const hasLapsed = performance.now() - this.#changedAt > leaseDurationSeconds * 1000;
      if (holderIdentity && holderIdentity !== this.#identity && !hasLapsed) return false;
    }
    await this.#write(this.#identity);
    return true;
  }

  /** Guarded by `resourceVersion` and `uid`, so of two candidates one is refused. */
  async #write(holderIdentity: string): Promise<void> {
    const { leases } = this.#kube;
    const renewTime = new Date().toISOString().replace('Z', '000Z');
    const spec = { holderIdentity, leaseDurationSeconds: this.#leaseMs / 1000, renewTime };
    const lease = {
      apiVersion: 'coordination.k8s.io/v1',
      kind: 'Lease',
      metadata: this.#lease?.metadata ?? { name: LEASE_NAME },
      spec,
    };
    const [method, path] = this.#lease ? ['PUT', leases.pathOf(LEASE_NAME)] : ['POST', leases.path];
    this.#lease = await this.#kube.send<Lease>(method, path, lease, Math.ceil(this.#leaseMs / 3));
  }

  /** False if the Lease is not ours, nothing if that is unknown. */
  #afterFailure(error: unknown): false | undefined {
    if (error instanceof KubeError && [404, 409].includes(error.status)) return false;
    this.#log.warn({ err: error }, 'cannot reach the Lease');
    return undefined;
  }

  #startTerm(): Term {
    const term = (this.#term = new AbortController());
    this.#log.info('leading');
    return { signal: term.signal, isCurrent: () => this.#term === term && this.isLeader, end: () => term.abort() };
  }

  #endTerm(): void {
    this.#term?.abort();
    this.#term = undefined;
    this.#log.info('no longer leading');
  }
}
