/** Takes the planned files through the service. */
import { statSync } from 'node:fs';
import pLimit from 'p-limit';
import { type ProgressOptions, RemoldError, type Snapshot } from '../../client/index.ts';
import { reasonOf } from '../failure.ts';
import { Batcher } from './batcher.ts';
import type { Ledger } from './ledger.ts';
import type { Outcome, Task } from './task.ts';
import { cancelQuietly, cleanUp, type World } from './world.ts';

/** Bounds what waits on the service, and so what an interrupt has to cancel. */
const IN_FLIGHT = 100;
const TRANSFERS = 4;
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
  readonly #ledger: Ledger;
  readonly #batcher: Batcher;
  readonly #uploads = pLimit(TRANSFERS);
  readonly #polls = pLimit(POLLS);
  readonly #downloads = pLimit(TRANSFERS);

  constructor(tasks: Task[], world: World, ledger: Ledger) {
    this.#tasks = tasks;
    this.#world = world;
    const { client, stop, report, flags } = world;
    this.#ledger = ledger;
    this.#batcher = new Batcher(client, tasks.length, {
      signal: stop.signal,
      onRetry: report.onRetry,
      shareJobs: !flags.isolate,
    });
  }

  async finish(): Promise<void> {
    await pLimit(IN_FLIGHT).map(this.#tasks, async (task) =>
      this.#world.report.settle(task, await this.#attempt(task)),
    );
  }

  async #attempt(task: Task): Promise<Outcome> {
    const { stop, report } = this.#world;
    const options: ProgressOptions = { signal: stop.signal, onProgress: (progress) => report.progress(task, progress) };
    const outcome: Outcome = { input: task.input.path, status: 'converted' };
    const copies: string[] = [];
    try {
      const input_file_id = await this.#upload(task, options);
      if (!task.input.importedAs) copies.push(input_file_id);
      outcome.conversionId = await this.#batcher.submit({ ...task.order, input_file_id });
      const conversion = await this.#collect(task, outcome.conversionId, options, copies);
      const { warnings } = conversion;
      return { ...outcome, output: task.output, bytes: statSync(task.output).size, warnings, conversion };
    } catch (error) {
      if (stop.signal.aborted && error === stop.signal.reason) return { ...outcome, status: 'cancelled' };
      const reason = reasonOf(error);
      if (FATAL.has(reason.code)) stop.abort(new Error(reason.message));
      return { ...outcome, status: 'failed', reason };
    } finally {
      await cleanUp(copies, this.#world);
    }
  }

  async #upload(task: Task, options: ProgressOptions): Promise<string> {
    if (task.input.importedAs) return task.input.importedAs;
    try {
      const file = await this.#uploads(() => {
        options.signal?.throwIfAborted();
        return this.#world.client.upload(task.input.path, options);
      });
      return file.id;
    } catch (error) {
      this.#batcher.withdraw();
      throw error;
    } finally {
      this.#world.report.progress(task, undefined);
    }
  }

  async #collect(task: Task, id: string, options: ProgressOptions, copies: string[]): Promise<Snapshot> {
    const { client, report } = this.#world;
    // Moving bars cost 30 requests a minute in all, and a quiet run only one for each file.
    const pollSeconds = report.isLive ? 2 * Math.min(POLLS, this.#tasks.length) : 60;
    const conversion = await this.#polls(() => {
      report.progress(task, { step: 'wait' });
      return client.waitFor(id, { ...options, pollSeconds });
    }).catch(async (error: unknown) => {
      if (!(error instanceof RemoldError && error.conversion))
        await cancelQuietly(id, (options) => client.cancel(id, options), report);
      throw error;
    });
    if (conversion.output) copies.push(conversion.output.file_id);
    await this.#downloads(() => client.save(conversion, task.output, { ...options, overwrite: task.overwrite }));
    try {
      this.#ledger.record(task, conversion.warnings);
    } catch (error) {
      report.note(`The next run will not know what is done: REMOLD_HOME cannot be written. ${reasonOf(error).message}`);
    }
    return conversion;
  }
}
