/** Takes one pod from unscheduled to deleted. Each pass looks at how things are now, so any can fail and be repeated. */
import { rm } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { V1Node, V1PodStatus } from '@kubernetes/client-node';
import { hasStatus, type Kubernetes, STRATEGIC_MERGE } from '../kubernetes.ts';
import { adoptContainer, type Container, folderOf, startContainer, stopContainer, volumesOf } from './container.ts';
import { type Exit, finishedStatus, hasFinished, pathOf, type Pod } from './pod.ts';
import { runningStatus, unschedulableStatus, waitingStatus } from './pod.ts';
import { NODE_NAME, obstacle } from './scheduling.ts';
import { makeVolumes, renewTokens } from './volumes.ts';

const FIRST_RETRY_MS = 100;
const MAX_RETRY_MS = 2000;
/** What a kubelet grants a pod that was deleted by force. */
const LEAST_GRACE_SECONDS = 2;

export interface World {
  home: string;
  kubernetes: Kubernetes;
  node?: V1Node;
  warn(subject: string, error: unknown): void;
}

export class PodLifecycle {
  readonly #world: World;
  #pod: Pod;
  #container?: Container;
  #exit?: Exit;
  /** What the last status said. The watch lags behind the runner's own writes. */
  #reported?: string;
  #bound = false;
  #cleared = false;
  #gone = false;
  #stopping = false;
  #busy = false;
  #stale = false;

  constructor(world: World, pod: Pod) {
    this.#world = world;
    this.#pod = pod;
    if (pod.spec.nodeName === NODE_NAME && !hasFinished(pod)) this.#follow(adoptContainer(world.home, pod));
  }

  update(pod = this.#pod): void {
    this.#pod = pod;
    this.#stale = true;
    this.#stopIfDeleted();
    if (!this.#busy) void this.#work();
  }

  /** The pod is no longer in Kubernetes. */
  forget(): void {
    this.#gone = true;
    this.#stopping = false;
    this.update();
  }

  async #work(): Promise<void> {
    this.#busy = true;
    let delay = FIRST_RETRY_MS;
    while (this.#stale) {
      this.#stale = false;
      try {
        await this.#pass();
      } catch (error) {
        if (delay === FIRST_RETRY_MS) this.#world.warn(this.#pod.metadata.name, error);
        this.#stale = true;
        await sleep(delay);
        delay = Math.min(delay * 2, MAX_RETRY_MS);
      }
    }
    this.#busy = false;
  }

  async #pass(): Promise<void> {
    const { nodeName } = this.#pod.spec;
    if (nodeName && nodeName !== NODE_NAME) return;
    if (!this.#container && !this.#isDeleted() && !hasFinished(this.#pod)) {
      if (!nodeName && !this.#bound && !(await this.#schedule())) return;
      await this.#start();
    }
    await (this.#container && !this.#exit ? this.#tend(this.#container) : this.#finish());
  }

  async #schedule(): Promise<boolean> {
    const reason = obstacle(this.#pod, this.#world.node);
    if (reason) {
      await this.#report(reason, unschedulableStatus(reason));
      return false;
    }
    const { name, uid } = this.#pod.metadata;
    const binding = { metadata: { name, uid }, target: { kind: 'Node', name: NODE_NAME } };
    await this.#world.kubernetes.call('POST', `${pathOf(this.#pod)}/binding`, binding);
    this.#bound = true;
    return true;
  }

  async #start(): Promise<void> {
    const { home, kubernetes } = this.#world;
    try {
      await makeVolumes(kubernetes, this.#pod, volumesOf(home, this.#pod));
    } catch (error) {
      if (hasStatus(error, 404)) await this.#report('Waiting', waitingStatus(this.#pod, String(error)));
      throw error;
    }
    if (!this.#isDeleted()) this.#follow(await startContainer(home, this.#pod));
    this.#stopIfDeleted();
  }

  #follow(container: Container | undefined): void {
    this.#container = container;
    void container?.exited.then((exit) => {
      this.#exit = exit;
      this.update();
    });
  }

  async #tend({ startedAt }: Container): Promise<void> {
    if (this.#isDeleted()) return;
    await this.#report('Running', runningStatus(this.#pod, startedAt));
    await renewTokens(this.#world.kubernetes, this.#pod, volumesOf(this.#world.home, this.#pod));
  }

  async #finish(): Promise<void> {
    const { home, kubernetes } = this.#world;
    const { uid } = this.#pod.metadata;
    if (!this.#gone && !hasFinished(this.#pod)) {
      const now = new Date();
      const exit = this.#exit ?? { code: 137, reason: 'ContainerStatusUnknown', finishedAt: now };
      await this.#report('Finished', finishedStatus(this.#pod, this.#container?.startedAt ?? now, exit));
    }
    if (!this.#cleared) await rm(folderOf(home, uid), { recursive: true, force: true });
    this.#cleared = true;
    // Also without a grace period: the API server marks a pod before it removes it, and may fail between the two.
    if (this.#gone || !this.#isDeleted()) return;
    await kubernetes
      .call('DELETE', pathOf(this.#pod), { gracePeriodSeconds: 0, preconditions: { uid } })
      .catch(unlessGone);
  }

  /** It runs beside the passes, since a pod must end on time even while they wait for the API server. */
  #stopIfDeleted(): void {
    if (!this.#isDeleted() || !this.#container || this.#exit || this.#stopping) return;
    this.#stopping = true;
    const granted = this.#gone ? 0 : (this.#pod.metadata.deletionGracePeriodSeconds ?? 0);
    void stopContainer(this.#world.home, this.#pod, Math.max(granted, LEAST_GRACE_SECONDS));
  }

  #isDeleted(): boolean {
    return this.#gone || this.#pod.metadata.deletionTimestamp !== undefined;
  }

  async #report(summary: string, status: V1PodStatus): Promise<void> {
    if (this.#reported === summary) return;
    // The uid keeps the status off a later pod of the same name.
    const patch = { metadata: { uid: this.#pod.metadata.uid }, status };
    await this.#world.kubernetes.call('PATCH', `${pathOf(this.#pod)}/status`, patch, STRATEGIC_MERGE);
    this.#reported = summary;
  }
}

function unlessGone(error: unknown): void {
  if (!hasStatus(error, 404, 409)) throw error;
}
