#!/usr/bin/env node
/** The `remold` command. Nothing that needs Node 24 is imported before the version is known. */
import { spawn, spawnSync } from 'node:child_process';
import { constants } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const SELF = fileURLToPath(import.meta.url);
const args = process.argv.slice(2);

/** Help should not wait for the tools to be installed, and it runs on Node 20. */
function asksOnlyForHelp(): boolean {
  const flags = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  return [undefined, 'help', '-V', '--version'].includes(args[0]) || ['-h', '--help'].includes(flags.at(-1) ?? '');
}

function runUnderNode24(): void {
  const setUp = spawnSync('sh', [join(SELF, '../toolchain.sh')], { stdio: ['ignore', 'pipe', 'inherit'] });
  if (setUp.status !== 0) {
    console.error(`remold needs Node 24, and could not install it. This is Node ${process.versions.node}.`);
    process.exit(1);
  }
  const child = spawn(join(setUp.stdout.toString().trim(), 'bin/node'), [SELF, ...args], { stdio: 'inherit' });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const)
    process.on(signal, () => child.kill(signal));
  child.once('exit', (code, signal) => {
    process.exitCode = signal ? 128 + constants.signals[signal] : (code ?? 1);
    if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
  });
}

if (Number.parseInt(process.versions.node) >= 24 || asksOnlyForHelp()) await (await import('./program.ts')).run(args);
else runUnderNode24();
