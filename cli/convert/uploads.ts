import pLimit from 'p-limit';
import { Failure, reasonOf } from '../failure.ts';
import type { Source } from './task.ts';
import { cleanUp, type World } from './world.ts';

export const TRANSFERS = 4;

/** Brings files to the service, a few at a time, and gives their ids. */
export class Uploads {
  readonly #world: World;
  readonly #limit = pLimit(TRANSFERS);
  readonly #shared = new Map<string, Promise<string>>();

  constructor(world: World) {
    this.#world = world;
  }

  async send(source: Source): Promise<string> {
    const { client, report, stop } = this.#world;
    if (source.importedAs) return source.importedAs;
    const file = await this.#limit(() => {
      stop.signal.throwIfAborted();
      return client.upload(source.path, { signal: stop.signal, onProgress: report.tracker(source) });
    }).finally(() => report.progress(source, undefined));
    return file.id;
  }

  /** For a file that several pages or steps may need. It is sent once, and its failure names it. */
  async share(source: Source): Promise<string> {
    if (source.importedAs) return source.importedAs;
    const sent = this.#shared.get(source.id) ?? this.send(source);
    this.#shared.set(source.id, sent);
    return sent.catch((error: unknown) => {
      const { code, message } = reasonOf(error);
      throw error === this.#world.stop.signal.reason ? error : new Failure(code, `${source.path}: ${message}`);
    });
  }

  async assetsOf({ assets }: Source): Promise<Record<string, string> | undefined> {
    if (!assets?.size) return undefined;
    const entries = [...assets].map(async ([path, source]) => [path, await this.share(source)] as const);
    return Object.fromEntries(await Promise.all(entries));
  }

  /** Waits for what is shared, and deletes it if --clean-up asks for that. */
  async cleanUp(): Promise<void> {
    const ends = await Promise.allSettled(this.#shared.values());
    await cleanUp(
      ends.flatMap((end) => (end.status === 'fulfilled' ? [end.value] : [])),
      this.#world,
    );
  }
}
