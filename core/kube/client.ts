/**
 * Plain JSON over kept-alive connections, with deadlines. The generated API classes have neither, and give `Date`s
 * where a watch gives text.
 */
import { type CoreV1Event, HttpMethod, RequestContext, type V1Job, type V1Pod, Watch } from '@kubernetes/client-node';
import { request } from 'undici';
import { API_VERSION, type Conversion, type ConverterClass, type Metadata } from '../../crds/types.ts';
import { Unavailable } from '../unavailable.ts';
import { KeepAliveConfig } from './config.ts';

const REQUEST_TIMEOUT_MS = 8000;

export type Job = Omit<V1Job, 'metadata'> & { metadata: Metadata };
export type Pod = Omit<V1Pod, 'metadata'> & { metadata: Metadata };
export type KubeEvent = Omit<CoreV1Event, 'metadata'> & { metadata: Metadata };

/** The Lease that the leading controller holds. */
export const LEASE_NAME = 'remold-controller';

export interface Lease {
  metadata: Metadata;
  spec: { holderIdentity?: string; leaseDurationSeconds?: number; renewTime?: string; leaseTransitions?: number };
}

export interface Listing<Item> {
  metadata: { resourceVersion: string };
  items: Item[];
}

/** The API server answered, and refused. */
export class KubeError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** For `catch`: turns the given refusals into `undefined`. */
export function tolerate(...statuses: number[]): (error: unknown) => undefined {
  return (error) => {
    if (error instanceof KubeError && statuses.includes(error.status)) return undefined;
    throw error;
  };
}

export class Kube {
  readonly namespace: string;
  readonly watcher: Watch;
  readonly conversions: Resources<Conversion>;
  readonly classes: Resources<ConverterClass>;
  readonly jobs: Resources<Job>;
  readonly pods: Resources<Pod>;
  readonly events: Resources<KubeEvent>;
  readonly leases: Resources<Lease>;
  readonly #config = new KeepAliveConfig();

  /** Uses `KUBECONFIG`, else the pod's credentials. */
  constructor(namespace?: string) {
    this.#config.loadFromDefault();
    this.namespace = namespace ?? this.#config.getContextObject(this.#config.currentContext)?.namespace ?? 'default';
    this.watcher = new Watch(this.#config);
    const scope = `namespaces/${this.namespace}`;
    this.conversions = new Resources(this, `/apis/${API_VERSION}/${scope}/conversions`);
    this.classes = new Resources(this, `/apis/${API_VERSION}/${scope}/converterclasses`);
    this.jobs = new Resources(this, `/apis/batch/v1/${scope}/jobs`);
    this.pods = new Resources(this, `/api/v1/${scope}/pods`);
    this.events = new Resources(this, `/api/v1/${scope}/events`);
    this.leases = new Resources(this, `/apis/coordination.k8s.io/v1/${scope}/leases`);
  }

  /** Throws a `KubeError` for a refusal, and an `Unavailable` for silence or a fault of the server. */
  async send<Answer>(method: string, path: string, body?: unknown, timeoutMs = REQUEST_TIMEOUT_MS): Promise<Answer> {
    const { status, text } = await this.#exchange(method, path, body, timeoutMs).catch((error: unknown) => {
      throw new Unavailable('Kubernetes', error);
    });
    if (status < 300) return JSON.parse(text) as Answer;
    const refusal = new KubeError(status, text.startsWith('{') ? (JSON.parse(text) as Error).message : text);
    throw status >= 500 || status === 429 ? new Unavailable('Kubernetes', refusal) : refusal;
  }

  async #exchange(
    method: string,
    path: string,
    body: unknown,
    timeoutMs: number,
  ): Promise<{ status: number; text: string }> {
    const url = `${this.#config.getCurrentCluster()?.server.replace(/\/$/, '')}${path}`;
    const context = new RequestContext(url, HttpMethod.GET);
    await this.#config.applySecurityAuthentication(context);
    const patchType = Array.isArray(body) ? 'application/json-patch+json' : 'application/merge-patch+json';
    const response = await request(url, {
      method,
      headers: {
        ...context.getHeaders(),
        'user-agent': 'remold',
        'content-type': method === 'PATCH' ? patchType : 'application/json',
      },
      body: JSON.stringify(body),
      dispatcher: context.getDispatcher(),
      signal: AbortSignal.timeout(timeoutMs),
    });
    return { status: response.statusCode, text: await response.body.text() };
  }
}

/** One kind of resource, in our namespace. */
export class Resources<Item extends { metadata: Metadata }> {
  readonly kube: Kube;
  readonly path: string;

  constructor(kube: Kube, path: string) {
    this.kube = kube;
    this.path = path;
  }

  get(name: string): Promise<Item | undefined> {
    return this.kube.send<Item>('GET', this.pathOf(name)).catch(tolerate(404));
  }

  list(query: Record<string, string> = {}, timeoutMs?: number): Promise<Listing<Item>> {
    return this.kube.send('GET', `${this.path}?${new URLSearchParams(query).toString()}`, undefined, timeoutMs);
  }

  create(item: object): Promise<Item> {
    return this.kube.send('POST', this.path, item);
  }

  /** A merge patch. With `metadata.resourceVersion` in it, it fails with 409 if the item has changed. */
  patch(name: string, patch: object): Promise<Item> {
    return this.kube.send('PATCH', this.pathOf(name), patch);
  }

  /** Replaces the whole status, and fails with 409 if the item has changed since `metadata` was read. */
  setStatus({ name, resourceVersion }: Metadata, status: object): Promise<Item> {
    return this.kube.send('PATCH', `${this.pathOf(name)}/status`, [
      { op: 'replace', path: '/metadata/resourceVersion', value: resourceVersion },
      { op: 'add', path: '/status', value: status },
    ]);
  }

  /** Deletes that very item, and not a later one of its name. */
  async delete({ name, uid, resourceVersion }: Metadata, { ifUnchanged = false } = {}): Promise<void> {
    const options = {
      propagationPolicy: 'Background',
      preconditions: ifUnchanged ? { uid, resourceVersion } : { uid },
    };
    await this.kube.send('DELETE', this.pathOf(name), options).catch(tolerate(404, 409));
  }

  pathOf(name: string): string {
    return `${this.path}/${encodeURIComponent(name)}`;
  }
}
