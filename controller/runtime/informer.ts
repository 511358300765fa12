import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { Resources } from '../../core/kube/client.ts';
import type { Logger } from '../../core/program.ts';
import type { Metadata } from '../../crds/types.ts';

const LIST_TIMEOUT_MS = 60_000;
const RETRY_MS = 500;

export interface InformerOptions<Item> {
  labelSelector?: string;
  /** The group that `group` finds an item in, if any. */
  groupOf?(item: Item): string | undefined;
}

/** An item was added (no `before`), changed, or removed (no `after`). */
export type ChangeListener<Item> = (item: Item, change: { before?: Item; after?: Item }) => void;

/**
 * A cache of one kind of resource. Unlike the library's, it outlasts any error, and takes in the answers to our own
 * writes, so that no decision is made on a state that we have already changed.
 */
export class Informer<Item extends { metadata: Metadata }> {
  readonly #resources: Resources<Item>;
  readonly #options: InformerOptions<Item>;
  readonly #items = new Map<string, Item>();
  readonly #groups = new Map<string, Map<string, Item>>();
  /** By uid, so that the late answer to a write does not bring back what has been deleted. */
  readonly #removed = new LRUCache<string, true>({ max: 2000 });
  #listener: ChangeListener<Item> = () => {};
  #resourceVersion: string | undefined;

  constructor(resources: Resources<Item>, options: InformerOptions<Item> = {}) {
    this.#resources = resources;
    this.#options = options;
  }

  get(name: string): Item | undefined {
    return this.#items.get(name);
  }

  all(): Item[] {
    return [...this.#items.values()];
  }

  group(key: string): Item[] {
    return [...(this.#groups.get(key)?.values() ?? [])];
  }

  onChange(listener: ChangeListener<Item>): void {
    this.#listener = listener;
  }

  /** Takes in an item unless a newer state of it is known, and returns it. */
  put(item: Item): Item {
    const before = this.get(item.metadata.name);
    if (this.#removed.has(item.metadata.uid) || (before && !isNewer(item.metadata, before.metadata))) return item;
    if (before && before.metadata.uid !== item.metadata.uid) this.remove(before);
    Reflect.set(item.metadata, 'managedFields', undefined);
    this.#replace(item, item);
    return item;
  }

  remove(item: Item): void {
    this.#removed.set(item.metadata.uid, true);
    if (this.get(item.metadata.name)?.metadata.uid === item.metadata.uid) this.#replace(item, undefined);
  }

  /** Resolves when the cache is filled, and keeps it so until the signal aborts. */
  async start(log: Logger, signal: AbortSignal): Promise<void> {
    await this.#list();
    void this.#follow(log, signal);
  }

  async #follow(log: Logger, signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      try {
        await (this.#resourceVersion ? this.#watch(signal) : this.#list());
      } catch (error) {
        if (!signal.aborted) log.warn({ err: error, path: this.#resources.path }, 'a watch broke');
        this.#resourceVersion = undefined;
        await sleep(RETRY_MS);
      }
    }
  }

  async #list(): Promise<void> {
    const { items, metadata } = await this.#resources.list(this.#query(), LIST_TIMEOUT_MS);
    const listed = new Set(items.map((item) => item.metadata.uid));
    for (const item of this.all()) {
      if (!listed.has(item.metadata.uid) && !isNewer(item.metadata, metadata)) this.remove(item);
    }
    for (const item of items) this.put(item);
    this.#resourceVersion = metadata.resourceVersion;
  }

  /** The server ends each watch before the library's 30 seconds of silence, which then mean a dead connection. */
  async #watch(signal: AbortSignal): Promise<void> {
    const query = {
      ...this.#query(),
      resourceVersion: this.#resourceVersion,
      allowWatchBookmarks: true,
      timeoutSeconds: 25,
    };
    const ended = Promise.withResolvers<unknown>();
    const onEvent = (type: string, item: Item): void => {
      if (type === 'ERROR') return ended.resolve(new Error(JSON.stringify(item)));
      this.#resourceVersion = item.metadata.resourceVersion;
      if (type === 'DELETED') this.remove(item);
      else if (type !== 'BOOKMARK') this.put(item);
    };
    const request = await this.#resources.kube.watcher.watch(this.#resources.path, query, onEvent, ended.resolve);
    const stop = (): void => request.abort();
    signal.addEventListener('abort', stop);
    const error = await ended.promise;
    signal.removeEventListener('abort', stop);
    stop();
    if (error) throw error as Error;
  }

  #query(): Record<string, string> {
    return this.#options.labelSelector ? { labelSelector: this.#options.labelSelector } : {};
  }

  #replace(item: Item, after: Item | undefined): void {
    const { name } = item.metadata;
    const before = this.get(name);
    const [left, joined] = [before, after].map((state) => state && this.#options.groupOf?.(state));
    if (left !== undefined && this.#groups.get(left)?.delete(name) && this.#groups.get(left)?.size === 0) {
      this.#groups.delete(left);
    }
    if (joined !== undefined)
      this.#groups.set(joined, (this.#groups.get(joined) ?? new Map<string, Item>()).set(name, item));
    if (after) this.#items.set(name, after);
    else this.#items.delete(name);
    this.#listener(item, { before, after });
  }
}

function isNewer(a: Pick<Metadata, 'resourceVersion'>, b: Pick<Metadata, 'resourceVersion'>): boolean {
  return BigInt(a.resourceVersion) > BigInt(b.resourceVersion);
}
