/** Tells the supervisor what to run: it keeps alive each program that has a file in `run/programs`. */
import { spawn } from 'node:child_process';
import { closeSync, openSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { makeFolder, readIfPresent, sourceOf, type Stack, StackError, writePrivate } from './home.ts';
import { logOf, tailOf } from './logs.ts';
import { birthOf, end, isMarked, MARK, signal } from './processes.ts';

export const SUPERVISOR = 'supervisor';

const READY_TIMEOUT_MS = 180_000;
const RESTART_GRACE_MS = 10_000;
const MAX_STARTS = 4;

export interface Program {
  command: string;
  args: string[];
  env?: Record<string, string>;
}

export interface Server {
  name: string;
  /** Throws, or gives false, while it cannot serve. */
  isReady(stack: Stack): Promise<boolean>;
  /** Steps that need it running before it can be ready. They are repeated until they pass. */
  setUp?(stack: Stack): Promise<void>;
}

export function markOf(home: string, name: string): string {
  return join(home, 'run', name);
}

/** What has a pid file in `run` comes back when it is killed. The supervisor would not, so its own lies deeper. */
export function pidFileOf(home: string, name: string): string {
  return join(home, name === SUPERVISOR ? 'run/programs' : 'run', `${name}.pid`);
}

export function programFileOf(home: string, name: string): string {
  return join(home, 'run/programs', `${name}.json`);
}

/** The working folder of a program. */
export function dataOf(home: string, name: string): string {
  return makeFolder(home, 'data', name);
}

export function pidOf(home: string, name: string): number | undefined {
  const pid = Number(readIfPresent(pidFileOf(home, name)));
  return isMarked(pid, markOf(home, name)) ? pid : undefined;
}

/** With an `owner`, the supervisor ends the stack and deletes its home once that process is gone. */
export async function startSupervisor(home: string, owner?: number): Promise<void> {
  for (const folder of ['run/programs', 'run/pods', 'logs/pods', 'pods']) makeFolder(home, folder);
  const log = openSync(logOf(home, SUPERVISOR), 'a', 0o600);
  const ownerArgs = owner ? [String(owner), birthOf(owner) ?? ''] : [];
  const child = spawn(process.execPath, [sourceOf('cli/stack/supervisor'), home, ...ownerArgs], {
    cwd: home,
    env: { [MARK]: markOf(home, SUPERVISOR) },
    stdio: ['ignore', log, log],
    detached: true,
  });
  child.unref();
  closeSync(log);
  while (!pidOf(home, SUPERVISOR)) {
    if (child.exitCode !== null || child.signalCode) throw failure(home, SUPERVISOR, 'did not start');
    await sleep(20);
  }
}

/** Has a server run as `program`, restarting it only if it ran otherwise, and waits until it is ready. */
export async function run(stack: Stack, server: Server, program: Program): Promise<void> {
  const file = programFileOf(stack.home, server.name);
  const wanted = JSON.stringify(program, undefined, 2);
  if (readIfPresent(file) !== wanted) {
    await halt(stack.home, server.name, RESTART_GRACE_MS);
    writePrivate(file, wanted);
  }
  const supervisor = pidOf(stack.home, SUPERVISOR);
  if (supervisor) signal(supervisor, 'SIGHUP', 'SIGCONT');
  await waitUntilReady(stack, server);
}

/** Ends a program, which then stays down until it is run again. */
export async function halt(home: string, name: string, graceMs: number): Promise<void> {
  rmSync(programFileOf(home, name), { force: true });
  const pid = pidOf(home, name);
  if (pid) await end([pid], graceMs);
}

async function waitUntilReady(stack: Stack, server: Server): Promise<void> {
  const { home } = stack;
  const deadline = performance.now() + READY_TIMEOUT_MS;
  const starts = new Set<string | undefined>();
  for (let cause: unknown; ; await sleep(100)) {
    try {
      await server.setUp?.(stack);
      if (pidOf(home, server.name) && (await server.isReady(stack))) return;
    } catch (error) {
      cause = error;
    }
    starts.add(readIfPresent(pidFileOf(home, server.name)));
    if (!pidOf(home, SUPERVISOR)) throw new StackError(`The stack was stopped before ${server.name} was ready.`);
    if (starts.size > MAX_STARTS) throw failure(home, server.name, 'ends as soon as it starts');
    if (performance.now() > deadline) {
      const reason = cause instanceof Error ? ` (${cause.message})` : '';
      throw failure(home, server.name, `is not ready after ${READY_TIMEOUT_MS / 1000} s${reason}`);
    }
  }
}

function failure(home: string, name: string, what: string): StackError {
  const lines = tailOf(logOf(home, name), 4000).trimEnd().split('\n').slice(-12);
  const tail = lines.map((line) => `  ${line.slice(0, 300)}`).join('\n');
  return new StackError(`${name} ${what}. Its log is ${logOf(home, name)}, and ends:\n${tail}`);
}
