/** Brings a home's programs up, as many at once as can be, and reuses those that run. */
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import type { Server as Listener } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ensureApiKey, savedApiKey } from './api-key.ts';
import { down } from './down.ts';
import {
  loadSecrets,
  PACKAGE_ROOT,
  readStack,
  refuseForeignFolder,
  saveStack,
  type Stack,
  StackError,
} from './home.ts';
import { applyManifests, type ClassOverrides, renderManifests } from './manifests.ts';
import { claimPorts, occupy } from './ports.ts';
import { pidOf, run, type Server, startSupervisor, SUPERVISOR } from './programs.ts';
import { clamd, startClamd } from './servers/clamd.ts';
import { apiServer, controllerManager, etcd } from './servers/control-plane.ts';
import { startControllerManager, startKubernetes, writeCredentials } from './servers/control-plane.ts';
import { mongod, startMongod } from './servers/mongod.ts';
import { s3, startS3 } from './servers/s3.ts';
import { api, controller, podRunner, serviceProgram, type Settings, startPodRunner } from './servers/services.ts';
import { startValkey, valkey } from './servers/valkey.ts';
import { writeEnv, writeShims } from './shell.ts';

export const SERVERS: Server[] = [
  etcd,
  apiServer,
  controllerManager,
  podRunner,
  mongod,
  valkey,
  s3,
  clamd,
  api,
  controller,
];

export interface LaunchOptions {
  settings?: Settings;
  classes?: ClassOverrides;
  /** Leaves out the API and the controller. */
  serversOnly?: boolean;
  /** A process whose end also ends the stack and deletes its home. */
  owner?: number;
  /** Gives the folder of clamd's signatures, while the other servers start. Without one it knows EICAR alone. */
  signatures?(stack: Stack): Promise<string | undefined>;
  say?(this: void, line: string): void;
}

/** `home` must be canonical. */
export async function launch(home: string, options: LaunchOptions = {}): Promise<Stack> {
  if (process.platform !== 'linux')
    throw new StackError('The local stack needs Linux. WSL 2 or a virtual machine will do.');
  const locks = [await lockHome(home, options)];
  try {
    refuseForeignFolder(home);
    const former = readStack(home);
    const running = former && pidOf(home, SUPERVISOR) ? former : undefined;
    // Servers that lost their supervisor would never be restarted.
    if (!running) await down(home);
    const tools = join(install('tools'), 'bin');
    const { ports, lock } = running ? { ports: running.ports, lock: undefined } : await claimPorts(former?.ports);
    if (lock) locks.push(lock);
    const stack = { home, tools, ports, secrets: loadSecrets(home) };
    await start(stack, options);
    return stack;
  } finally {
    for (const lock of locks) lock.close();
  }
}

async function lockHome(home: string, { say }: LaunchOptions): Promise<Listener> {
  const path = `\0remold-${createHash('sha256').update(home).digest('hex')}`;
  let lock = await occupy({ path });
  if (!lock) say?.('Waiting for another start of this stack');
  while (!lock) lock = await sleep(200).then(() => occupy({ path }));
  return lock;
}

/** Gives the prefix that conda-forge's packages of this kind are in. */
function install(kind: 'tools' | 'engines'): string {
  try {
    const script = join(PACKAGE_ROOT, 'cli/toolchain.sh');
    return execFileSync('/bin/sh', [script, kind], { encoding: 'utf8', stdio: ['ignore', 'pipe', 2] }).trim();
  } catch {
    throw new StackError(`The ${kind} could not be installed, for the reason above.`);
  }
}

async function start(stack: Stack, options: LaunchOptions): Promise<void> {
  const { settings = {}, classes, serversOnly, owner, say } = options;
  // Wrong settings are refused here, before they can replace a service that works.
  const [apiProgram, controllerProgram] = [
    serviceProgram(stack, 'api', settings),
    serviceProgram(stack, 'controller', settings),
  ];
  const engines = join(install('engines'), 'engines');
  saveStack(stack);
  writeCredentials(stack);
  writeShims(stack);
  writeEnv(stack, savedApiKey(stack.home));
  if (!pidOf(stack.home, SUPERVISOR)) await startSupervisor(stack.home, owner);

  const step = async (what: string, done: Promise<unknown>): Promise<void> => {
    await done;
    say?.(`  ${what} is ready`);
  };
  const installed = Promise.all([renderManifests(stack, classes), startKubernetes(stack)]).then(([manifests]) =>
    applyManifests(stack, manifests),
  );
  // The garbage collector looks for new definitions only twice a minute, so it starts after them.
  const cluster = installed.then(() => Promise.all([startControllerManager(stack), startPodRunner(stack, engines)]));
  const scanner = Promise.resolve(options.signatures?.(stack)).then((folder) => startClamd(stack, settings, folder));
  const stores = Promise.all([
    step('MongoDB', startMongod(stack)),
    step('Valkey', startValkey(stack)),
    step('SeaweedFS', startS3(stack)),
  ]);
  const steps = [step('Kubernetes', cluster), step('clamd', scanner), stores];
  if (!serversOnly) {
    const base = Promise.all([installed, stores]);
    steps.push(
      step(
        'The API',
        base.then(() => run(stack, api, apiProgram)),
      ),
    );
    steps.push(
      step(
        'The controller',
        base.then(() => run(stack, controller, controllerProgram)),
      ),
    );
  }
  // No step may still be writing to the home when a failure is thrown.
  await Promise.allSettled(steps);
  await Promise.all(steps);
  if (!serversOnly) writeEnv(stack, await ensureApiKey(stack));
}
