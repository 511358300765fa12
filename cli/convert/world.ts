/** What every kind of run works with, and how it starts and ends. */
import { setMaxListeners } from 'node:events';
import { statSync } from 'node:fs';
import type { CallOptions, Formats, Remold, RemoldError, Snapshot } from '../../client/index.ts';
import { connect } from '../access.ts';
import { reasonOf } from '../failure.ts';
import { defaultHome } from '../stack/home.ts';
import { Interrupt, onInterrupt } from '../terminal/interrupt.ts';
import type { Flags } from './flags.ts';
import { Imports } from './imports.ts';
import { Ledger } from './ledger.ts';
import { Report } from './report.ts';
import type { Outcome, Task } from './task.ts';

export interface World {
  client: Remold;
  imports: Imports;
  ledger: Ledger;
  report: Report;
  /** Aborting it stops the run, and cancels its conversions. */
  stop: AbortController;
  flags: Flags;
}

/** Finds the service, has `work` done, and reports on it. */
export async function carryOut(flags: Flags, work: (world: World, formats: Formats) => Promise<void>): Promise<void> {
  const report = new Report(flags.json);
  const client = connect(report.onRetry);
  const stop = new AbortController();
  setMaxListeners(0, stop.signal);
  const world = { client, imports: new Imports(client), ledger: new Ledger(defaultHome()), report, stop, flags };
  await work(world, await client.formats()).finally(() => cleanUp(world.imports.fileIds, world));
  report.end();
  if (report.outcomes.some(({ status }) => status === 'cancelled')) report.note('Run the command again to go on.');
  process.exitCode = exitCodeOf(world);
}

/** From here on, Ctrl-C cancels what was started before it ends the command. */
export function stopOnInterrupt({ report, stop }: World): void {
  onInterrupt((interrupt) => {
    report.note('Cancelling. Press Ctrl-C again to leave at once.');
    stop.abort(interrupt);
  });
}

function exitCodeOf({ report: { outcomes }, stop, flags }: World): number {
  if (stop.signal.reason instanceof Interrupt) return stop.signal.reason.exitCode;
  if (outcomes.some(({ status }) => status === 'failed')) return 1;
  return flags.strict && outcomes.some(({ warnings }) => warnings?.length) ? 3 : 0;
}

/** Downloads an output, and notes it for the next run. */
export async function keep(task: Task, conversion: Snapshot, world: World): Promise<Outcome> {
  const { client, ledger, report, stop } = world;
  const { input, output, overwrite } = task;
  const { id: conversionId, warnings } = conversion;
  await client.save(conversion, output, { signal: stop.signal, onProgress: report.tracker(input), overwrite });
  try {
    ledger.record(task, warnings);
  } catch (error) {
    report.note(`The next run will not know what is done: REMOLD_HOME cannot be written. ${reasonOf(error).message}`);
  }
  const bytes = statSync(output).size;
  return { input: input.path, status: 'converted', output, bytes, conversionId, warnings, conversion };
}

export function outcomeOf(error: unknown, { input }: Task, { stop }: World): Outcome {
  if (stop.signal.aborted && error === stop.signal.reason) return { input: input.path, status: 'cancelled' };
  return { input: input.path, status: 'failed', reason: reasonOf(error) };
}

/** Deletes files on the service, if --clean-up asks for that. */
export async function cleanUp(fileIds: string[], { client, report, stop, flags }: World): Promise<void> {
  const shouldRetry = (error: RemoldError): boolean => isRate(error) || !stop.signal.aborted;
  for (const id of flags.cleanUp ? fileIds : []) {
    await client.deleteFile(id, { shouldRetry }).catch((error: unknown) => {
      report.note(`A copy stays on the service until it expires. ${reasonOf(error).message}`);
    });
  }
}

export function cancelQuietly<Answer>(
  id: string,
  cancel: (options: CallOptions) => Promise<Answer>,
  report: Report,
): Promise<Answer | void> {
  return cancel({ shouldRetry: isRate }).catch((error: unknown) => {
    if (reasonOf(error).code !== 'not_cancellable') report.note(`${id} could not be cancelled.`);
  });
}

function isRate({ status }: RemoldError): boolean {
  return status === 429;
}
