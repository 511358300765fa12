/** Takes the planned files through the service. */
import pLimit from 'p-limit';
import { type ConversionRequest, RemoldError, type Snapshot } from '../../client/index.ts';
import { Batcher } from './batcher.ts';
import type { Outcome, Task } from './task.ts';
import { TRANSFERS, Uploads } from './uploads.ts';
import { cancelQuietly, cleanUp, keep, outcomeOf, type World } from './world.ts';

/** Bounds what waits on the service, and so what an interrupt has to cancel. */
const IN_FLIGHT = 100;
const POLLS = 8;
/** After one of these, every other file would fail in the same way. */
const FATAL = new Set([
  'unreachable',
  'unavailable',
  'unauthorized',
  'forbidden',
  'daily_limit_reached',
  'ENOSPC',
  'EDQUOT',
]);

export class Run {
  readonly #tasks: Task[];
  readonly #world: World;
  readonly #batcher: Batcher;
  readonly #uploads: Uploads;
  readonly #polls = pLimit(POLLS);
  readonly #downloads = pLimit(TRANSFERS);

  constructor(tasks: Task[], world: World) {
    const { client, stop, report, flags } = world;
    const batching = { signal: stop.signal, onRetry: report.onRetry, shareJobs: !flags.isolate };
    this.#tasks = tasks;
    this.#world = world;
    this.#batcher = new Batcher(client, tasks.length, batching);
    this.#uploads = new Uploads(world);
  }

  async finish(): Promise<void> {
    await pLimit(IN_FLIGHT).map(this.#tasks, async (task) =>
      this.#world.report.settle(task, await this.#attempt(task)),
    );
    await this.#uploads.cleanUp();
  }

  async #attempt(task: Task): Promise<Outcome> {
    const copies: string[] = [];
    let conversionId;
    try {
      conversionId = await this.#batcher.submit(await this.#upload(task, copies));
      const conversion = await this.#waitFor(task, conversionId);
      if (conversion.output) copies.push(conversion.output.file_id);
      return await this.#downloads(() => keep(task, conversion, this.#world));
    } catch (error) {
      const outcome = { ...outcomeOf(error, task, this.#world), conversionId };
      if (outcome.reason && FATAL.has(outcome.reason.code)) this.#world.stop.abort(new Error(outcome.reason.message));
      return outcome;
    } finally {
      await cleanUp(copies, this.#world);
    }
  }

  async #upload({ input, order }: Task, copies: string[]): Promise<ConversionRequest> {
    try {
      const input_file_id = await this.#uploads.send(input);
      if (!input.importedAs) copies.push(input_file_id);
      return { ...order, input_file_id, assets: await this.#uploads.assetsOf(input) };
    } catch (error) {
      this.#batcher.withdraw();
      throw error;
    }
  }

  async #waitFor({ input }: Task, id: string): Promise<Snapshot> {
    const { client, report, stop } = this.#world;
    // Moving bars cost 30 requests a minute in all, and a quiet run only one for each file.
    const pollSeconds = report.isLive ? 2 * Math.min(POLLS, this.#tasks.length) : 60;
    return this.#polls(() => {
      report.progress(input, { step: 'wait' });
      return client.waitFor(id, { signal: stop.signal, onProgress: report.tracker(input), pollSeconds });
    }).catch(async (error: unknown) => {
      const hasEnded = error instanceof RemoldError && error.conversion;
      if (!hasEnded) await cancelQuietly(id, (options) => client.cancel(id, options), report);
      throw error;
    });
  }
}
