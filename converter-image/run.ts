/** The one way to start an engine's program: an argument list, a timeout, a bounded log, a process group. */
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { LOG_TAIL_LENGTH } from '../core/worker-protocol.ts';
import { ConversionFailure, Interruption, type Task } from './engine.ts';

const MAX_STDOUT_BYTES = 64e6;

export type Context = Pick<Task, 'directory' | 'signal' | 'log'>;

export interface RunOptions {
  /** The task's directory if absent. */
  cwd?: string;
  env?: Record<string, string>;
  /** The way to hand over a password, which must never be an argument. */
  stdin?: string | Buffer | Readable;
  /** For a step that should be quick. The attempt's own deadline always applies. */
  timeoutMs?: number;
  /** Takes standard output line by line, instead of collecting it. Throwing ends the program. */
  onLine?(line: string): void;
  /** Takes standard output as a stream, instead of collecting it. Rejecting ends the program. */
  consume?(stdout: Readable): Promise<void>;
  /** Sees every line of standard error. Throwing ends the program. */
  onErrorLine?(line: string): void;
}

export interface Finished {
  /** A crash is 128, as an exit code proves little: the caller judges. */
  exitCode: number;
  stdout: string;
  /** Only its end. */
  stderr: string;
}

/** Starts a program as the leader of its own process group, with none of the worker's environment. */
export function launch(
  program: string,
  args: string[],
  directory: string,
  { cwd = directory, env }: Pick<RunOptions, 'cwd' | 'env'> = {},
): ChildProcessWithoutNullStreams {
  const base = { PATH: process.env.PATH, HOME: directory, TMPDIR: directory, LC_ALL: 'C.UTF-8', TZ: 'UTC' };
  return spawn(program, args, { cwd, env: { ...base, ...env }, detached: true });
}

export function killGroup({ pid }: { pid?: number }): void {
  try {
    if (pid) process.kill(-pid, 'SIGKILL');
  } catch {
    // The group has ended already.
  }
}

/** Runs a program to its end. Nothing that it started is left, however it ends. */
export async function run(
  context: Context,
  program: string,
  args: string[],
  options: RunOptions = {},
): Promise<Finished> {
  context.signal.throwIfAborted();
  const child = launch(program, args, context.directory, options);
  const { promise: stopped, reject: stop } = Promise.withResolvers<never>();
  const onAbort = (): void => stop(context.signal.reason);
  const onTimeout = (): void => stop(new ConversionFailure('timeout', 'The file took too long to process.'));
  const timer = options.timeoutMs ? setTimeout(onTimeout, options.timeoutMs) : undefined;
  context.signal.addEventListener('abort', onAbort);
  let stderr = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => (stderr = (stderr + text).slice(-LOG_TAIL_LENGTH)));
  try {
    feed(child, options.stdin);
    const [exitCode, stdout] = await Promise.race([
      stopped,
      Promise.all([
        exitOf(child, program),
        readStdout(child.stdout, options),
        options.onErrorLine
          ? eachLine(child.stderr, (line) => options.onErrorLine?.(line))
          : once(child.stderr, 'close'),
      ]),
    ]);
    return { exitCode, stdout, stderr };
  } finally {
    clearTimeout(timer);
    context.signal.removeEventListener('abort', onAbort);
    killGroup(child);
    if (stderr.trim()) context.log(`${program}: ${stderr.trim()}`);
  }
}

function feed(child: ChildProcessWithoutNullStreams, stdin: RunOptions['stdin'] = ''): void {
  // A program may stop reading early; its exit code then tells what happened.
  const source = typeof stdin === 'string' || Buffer.isBuffer(stdin) ? [stdin] : stdin;
  pipeline(source, child.stdin).catch(() => {});
}

async function exitOf(child: ChildProcessWithoutNullStreams, program: string): Promise<number> {
  const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals | null];
  // A child that outlives it would hold the pipes open.
  killGroup(child);
  if (signal === 'SIGKILL' || signal === 'SIGTERM') throw new Interruption(`${program} was ended by ${signal}`);
  return code ?? 128;
}

async function readStdout(stdout: Readable, options: RunOptions): Promise<string> {
  if (options.consume) return options.consume(stdout).then(() => '');
  if (options.onLine) return eachLine(stdout, (line) => options.onLine?.(line)).then(() => '');
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stdout as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_STDOUT_BYTES) throw new ConversionFailure('limit_exceeded', 'The file is too complex to inspect.');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

async function eachLine(input: Readable, onLine: (line: string) => void): Promise<void> {
  for await (const line of createInterface({ input, crlfDelay: Infinity })) onLine(line);
}
