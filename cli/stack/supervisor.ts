/** The detached process that keeps a home's programs running. SIGHUP makes it look for new ones. */
import { spawn } from 'node:child_process';
import { closeSync, existsSync, openSync, readdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { endPrograms } from './down.ts';
import { readJson, writePrivate } from './home.ts';
import { logOf, trimLogs } from './logs.ts';
import { birthOf, MARK } from './processes.ts';
import { dataOf, markOf, pidFileOf, type Program, programFileOf, SUPERVISOR } from './programs.ts';

const RESTART_MS = 200;
const MAX_RESTART_MS = 5000;
const STEADY_MS = 10_000;

const [home = '', owner, ownerBirth] = process.argv.slice(2);
const programs = join(home, 'run/programs');
const running = new Set<string>();
let stopping = false;

function note(message: string): void {
  console.log(`${new Date().toISOString()} ${message}`);
}

function start(name: string, failures = 0): void {
  if (stopping || running.has(name)) return;
  const program = readJson<Program>(programFileOf(home, name));
  if (!program) return;
  const began = performance.now();
  const cwd = dataOf(home, name);
  const log = openSync(logOf(home, name), 'a', 0o600);
  const env = { HOME: cwd, ...program.env, [MARK]: markOf(home, name) };
  const child = spawn(program.command, program.args, { cwd, env, stdio: ['ignore', log, log], detached: true });
  closeSync(log);
  running.add(name);
  child.once('error', (error) => note(`${name} cannot start: ${error.message}`));
  child.once('close', (code, signal) => {
    running.delete(name);
    // Only a program that keeps giving up by itself has to wait longer each time.
    const streak = code && performance.now() - began < STEADY_MS ? failures + 1 : 0;
    setTimeout(start, Math.min(RESTART_MS * 2 ** streak, MAX_RESTART_MS), name, streak);
    note(`${name} ended with ${signal ?? `code ${code}`}`);
  });
  if (child.pid) writePrivate(pidFileOf(home, name), `${child.pid}\n`);
  note(`${name} started`);
}

function startAll(): void {
  for (const file of readdirSync(programs)) if (file.endsWith('.json')) start(basename(file, '.json'));
}

async function stop({ deleteHome = false } = {}): Promise<void> {
  if (stopping) return;
  stopping = true;
  await endPrograms(home);
  if (deleteHome) rmSync(home, { recursive: true, force: true });
  process.exit(0);
}

function stopIfAbandoned(): void {
  if (owner && birthOf(Number(owner)) !== ownerBirth) void stop({ deleteHome: true });
  else if (!existsSync(programs)) void stop();
}

// A full disk must not leave the servers without their supervisor.
process.on('uncaughtException', (error) => note(String(error.stack)));
process.on('SIGHUP', startAll);
for (const name of ['SIGTERM', 'SIGINT']) process.on(name, () => void stop());
setInterval(stopIfAbandoned, 1000);
setInterval(() => {
  startAll();
  trimLogs(home);
}, 10_000);
writePrivate(pidFileOf(home, SUPERVISOR), `${process.pid}\n`);
