/** What every kind of run works with, and how it starts and ends. */
import { setMaxListeners } from 'node:events';
import type { CallOptions, Remold, RemoldError } from '../../client/index.ts';
import { connect } from '../access.ts';
import { reasonOf } from '../failure.ts';
import { Interrupt, onInterrupt } from '../terminal/interrupt.ts';
import type { Flags } from './flags.ts';
import { Report } from './report.ts';

export interface World {
  client: Remold;
  report: Report;
  /** Aborting it stops the run, and cancels its conversions. */
  stop: AbortController;
  flags: Flags;
}

export function openWorld(flags: Flags): World {
  const report = new Report(flags.json);
  const stop = new AbortController();
  setMaxListeners(0, stop.signal);
  return { client: connect(report.onRetry), report, stop, flags };
}

/** From here on, Ctrl-C cancels what was started before it ends the command. */
export function stopOnInterrupt({ report, stop }: World): void {
  onInterrupt((interrupt) => {
    report.note('Cancelling. Press Ctrl-C again to leave at once.');
    stop.abort(interrupt);
  });
}

export function exitCodeOf({ report: { outcomes }, stop, flags }: World): number {
  if (stop.signal.reason instanceof Interrupt) return stop.signal.reason.exitCode;
  if (outcomes.some(({ status }) => status === 'failed')) return 1;
  return flags.strict && outcomes.some(({ warnings }) => warnings?.length) ? 3 : 0;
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

export async function cancelQuietly(
  id: string,
  cancel: (options: CallOptions) => Promise<unknown>,
  report: Report,
): Promise<void> {
  await cancel({ shouldRetry: isRate }).catch((error: unknown) => {
    if (reasonOf(error).code !== 'not_cancellable') report.note(`${id} could not be cancelled.`);
  });
}

function isRate({ status }: RemoldError): boolean {
  return status === 429;
}
