/** The stack's own access to its API server. It keeps connections alive and loads far quicker than the full client. */
import { readFileSync } from 'node:fs';
import { Agent, request as httpsRequest } from 'node:https';
import type { IncomingMessage } from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { KubernetesObject } from '@kubernetes/client-node';
import type { Stack } from './home.ts';
import { LOOPBACK } from './ports.ts';

const REQUEST_TIMEOUT_MS = 15_000;
const WATCH_SECONDS = 300;
const RETRY_MS = 500;

export const APPLY = 'application/apply-patch+yaml';
export const STRATEGIC_MERGE = 'application/strategic-merge-patch+json';

export class KubernetesError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export function hasStatus(error: unknown, ...statuses: number[]): boolean {
  return error instanceof KubernetesError && statuses.includes(error.status);
}

export interface Observer<Item> {
  /** All that exist, at the start and after each break in the watch. */
  listed(items: Item[]): void;
  changed(item: Item): void;
  deleted(item: Item): void;
  failed(error: unknown): void;
}

export function certificateOf(home: string): string {
  return join(home, 'config/kubernetes/server.crt');
}

export class Kubernetes {
  readonly #agent: Agent;
  readonly #token: string;

  constructor({ home, ports, secrets }: Stack) {
    const ca = readFileSync(certificateOf(home));
    this.#agent = new Agent({ host: LOOPBACK, port: ports.kubernetes, ca, keepAlive: true });
    this.#token = secrets.clusterAdminToken;
  }

  async call<Answer>(method: string, path: string, body?: object, type = 'application/json'): Promise<Answer> {
    const response = await this.#send(method, path, REQUEST_TIMEOUT_MS, body, type);
    const answer = await text(response);
    return (response.headers['content-type'] === 'application/json' ? JSON.parse(answer) : answer) as Answer;
  }

  /** Follows a collection for good, through every outage. */
  async observe<Item extends KubernetesObject>(path: string, observer: Observer<Item>): Promise<never> {
    for (; ; await sleep(RETRY_MS)) {
      try {
        const list = await this.call<{ items: Item[]; metadata: { resourceVersion: string } }>('GET', path);
        observer.listed(list.items);
        for (let version = list.metadata.resourceVersion; ;) version = await this.#watch(path, version, observer);
      } catch (error) {
        observer.failed(error);
      }
    }
  }

  close(): void {
    this.#agent.destroy();
  }

  async #watch<Item extends KubernetesObject>(path: string, since: string, observer: Observer<Item>): Promise<string> {
    const query = `watch=true&allowWatchBookmarks=true&timeoutSeconds=${WATCH_SECONDS}&resourceVersion=${since}`;
    const input = await this.#send('GET', `${path}?${query}`, WATCH_SECONDS * 1000 + REQUEST_TIMEOUT_MS);
    let version = since;
    for await (const line of createInterface({ input })) {
      const { type, object } = JSON.parse(line) as { type: string; object: Item };
      if (type === 'ERROR') throw new Error(`The watch of ${path} broke: ${line}`);
      if (type === 'DELETED') observer.deleted(object);
      else if (type !== 'BOOKMARK') observer.changed(object);
      version = object.metadata?.resourceVersion ?? version;
    }
    return version;
  }

  async #send(method: string, path: string, timeoutMs: number, body?: object, type?: string): Promise<IncomingMessage> {
    const payload = body ? JSON.stringify(body) : '';
    const headers = {
      authorization: `Bearer ${this.#token}`,
      ...(body && { 'content-type': type, 'content-length': Buffer.byteLength(payload) }),
    };
    const options = {
      agent: this.#agent,
      host: LOOPBACK,
      method,
      path,
      headers,
      signal: AbortSignal.timeout(timeoutMs),
    };
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      httpsRequest(options, resolve).on('error', reject).end(payload);
    });
    const status = response.statusCode ?? 0;
    if (status >= 300) throw new KubernetesError(status, `${method} ${path}: ${status} ${await text(response)}`);
    return response;
  }
}
