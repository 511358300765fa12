/** One attempt: fetch, convert, store. Whatever happens becomes a result. */
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '../core/catalog/plan.ts';
import {
  type Assignment,
  type Findings,
  LOG_TAIL_LENGTH,
  OUT_OF_MEMORY,
  type Result,
  TIMED_OUT,
} from '../core/worker-protocol.ts';
import { outOfMemoryKills } from './container.ts';
import { withRoomOnDisk } from './disk.ts';
import { ConversionFailure, type Engine, Interruption, type Task } from './engine.ts';
import { collectFindings, warnOfMisleadingName } from './findings.ts';
import { Dismissed, type Gateway } from './gateway.ts';
import { Heartbeat } from './heartbeat.ts';
import { persist, Setback } from './http.ts';
import { countFiles, fetchInputs } from './inputs.ts';
import { linkFetcher } from './links.ts';
import { storeOutput } from './transfer.ts';
import { secretsOf, workOf } from './work.ts';

/** How long an engine gets to wind up after an abort. Work inside this process may not stop at all. */
const WIND_UP_MS = 1000;
const MAX_MESSAGE_LENGTH = 1000;

export interface Workplace {
  className: string;
  engine: Engine;
  gateway: Gateway;
  threads: number;
  /** Aborts, with an `Interruption`, when the pod is told to end. */
  terminated: AbortSignal;
}

/** Throws only `Dismissed`. */
export async function runAttempt(workplace: Workplace, assignment: Assignment, directory: string): Promise<Result> {
  const stop = new AbortController();
  const signal = AbortSignal.any([stop.signal, workplace.terminated]);
  const timedOut = (): void => stop.abort(new ConversionFailure(TIMED_OUT.code, TIMED_OUT.message));
  const deadline = setTimeout(timedOut, assignment.timeoutSeconds * 1000);
  const heartbeat = new Heartbeat(workplace.gateway, assignment, (reason) => stop.abort(reason));
  const killsBefore = outOfMemoryKills();
  let tail = '';
  const log = (text: string): void => {
    tail = `${tail}${redact(text, assignment)}\n`.slice(-LOG_TAIL_LENGTH);
  };
  try {
    const context = { directory, signal, log, progress: (fraction: number) => heartbeat.advance(fraction) };
    const output = await Promise.race([convert(workplace, assignment, context), abandoned(signal)]);
    return { outcome: 'completed', ...output, log: tail };
  } catch (thrown) {
    const error: unknown = signal.aborted ? signal.reason : thrown;
    if (error instanceof Dismissed) throw error;
    const cause = error instanceof ConversionFailure ? error.cause : error;
    if (cause instanceof Error) log(cause instanceof Setback ? cause.message : (cause.stack ?? cause.message));
    return outOfMemoryKills() > killsBefore
      ? { outcome: 'failed', ...OUT_OF_MEMORY, log: tail }
      : toResult(error, tail);
  } finally {
    clearTimeout(deadline);
    heartbeat.stop();
  }
}

async function convert(
  { className, engine, gateway, threads }: Workplace,
  assignment: Assignment,
  context: Pick<Task, 'directory' | 'signal' | 'log' | 'progress'>,
): Promise<{ size: number; sha256: string; findings: Findings }> {
  const { conversionId, attempt, input, limits, preserveMetadata, patienceSeconds } = assignment;
  const { directory, signal } = context;
  countFiles(assignment);
  const work = workOf(assignment, className);
  const paths = { input: join(directory, `input.${work.source}`), output: join(directory, `output.${work.target}`) };
  const files = await fetchInputs(assignment, { directory, signal, input: paths.input });

  const { findings, reporter } = collectFindings();
  if (!files.inputs) warnOfMisleadingName(reporter, input.name ?? '', work.source);
  const fetchLink = work.params.fetch_links ? linkFetcher(gateway, assignment, context) : undefined;
  const task = { ...context, ...reporter, ...paths, ...files, ...work, fetchLink, preserveMetadata, limits, threads };
  await withRoomOnDisk(task, (guarded) => engine.convert(guarded));
  const { size } = statSync(paths.output);
  if (size === 0) throw new ConversionFailure('invalid_input', 'The file holds nothing to convert.');
  if (size > limits.outputBytes) {
    throw new ConversionFailure(
      'limit_exceeded',
      `The output has ${size} bytes, and the limit is ${limits.outputBytes}.`,
    );
  }

  const store = async (): Promise<string> =>
    storeOutput(paths.output, size, await gateway.askForOutputAddress({ conversionId, attempt, size }, signal), signal);
  return { size, sha256: await persist(store, patienceSeconds, signal), findings };
}

function abandoned(signal: AbortSignal): Promise<never> {
  return new Promise((_resolve, reject) => {
    signal.addEventListener('abort', () => void sleep(WIND_UP_MS).then(() => reject(signal.reason)));
  });
}

function toResult(error: unknown, log: string): Result {
  if (error instanceof ConversionFailure) {
    return { outcome: 'failed', code: error.code, message: error.message.slice(0, MAX_MESSAGE_LENGTH), log };
  }
  const reason = interruptionOf(error);
  if (reason) return { outcome: 'interrupted', reason: reason.slice(0, MAX_MESSAGE_LENGTH), log };
  return {
    outcome: 'failed',
    code: 'internal_error',
    message: 'The converter failed on this file. Tell the operator.',
    log,
  };
}

function interruptionOf(error: unknown): string | undefined {
  if (error instanceof Interruption) return `Its work was interrupted: ${error.message}.`;
  if (error instanceof Setback) return `The object store stayed away: ${error.message}.`;
  // During an upgrade the API may know a format or an option before the workers do.
  if (error instanceof Refusal) return 'Its worker does not know this conversion.';
  return (error as NodeJS.ErrnoException | undefined)?.code === 'ENOSPC' ? 'The disk of its node is full.' : undefined;
}

/** Engines are never given a password in a way that they would print, and this is the second line of defence. */
function redact(text: string, assignment: Assignment): string {
  const secrets = Object.values(secretsOf(assignment));
  return secrets.reduce((clean, secret) => clean.replaceAll(secret, '[password]'), text);
}
