/** Ways to harm a stack, and second replicas to harm it beside. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { sourceOf } from '../../cli/stack/home.ts';
import { urlOf } from '../../cli/stack/ports.ts';
import { signal } from '../../cli/stack/processes.ts';
import { variableOf } from '../../core/settings.ts';
import { freePorts } from './ports.ts';
import { until } from './until.ts';

/** Sends SIGKILL and keeps the server down. Gives the function that brings it back. */
export async function kill(stack, name) {
  signal(stack.pid(name), 'SIGKILL');
  await stack.stop(name);
  return () => stack.start(name);
}

/** Stops the process of a server, or of a worker as `pods/POD`. Gives the function that wakes it. */
export function freeze(stack, name) {
  const pid = stack.pid(name);
  signal(pid, 'SIGSTOP');
  return () => signal(pid, 'SIGCONT');
}

export async function patchClass(stack, spec, name = 'image') {
  await stack.kubectl('patch', 'converterclass', name, '--type=merge', '-p', JSON.stringify({ spec }));
  await until(() => hasSeenClass(stack, name));
}

/** Another API or controller, which nothing restarts and which ends with the stack. */
export async function spawnReplica(stack, service, settings = {}) {
  const [port, otherPort] = await freePorts(2);
  const ports = service === 'api' ? { port, adminPort: otherPort } : { metricsPort: port, gatewayPort: otherPort };
  const own = Object.entries({ ...ports, ...settings }).map(([name, value]) => [variableOf(name), String(value)]);
  const env = { ...stack[`${service}Env`], ...Object.fromEntries(own) };
  const child = spawn(process.execPath, [sourceOf(`${service}/main`)], { env, detached: true });
  let log = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (log += text));
  return {
    origin: urlOf(port),
    url: `${urlOf(port)}/v1`,
    metricsUrl: `${urlOf(port)}/metrics`,
    gatewayUrl: urlOf(otherPort),
    log: () => log,
    signal: (name) => child.kill(name),
    exitCode: once(child, 'close').then(([code]) => code),
  };
}

export async function startReplica(stack, service, settings) {
  const replica = await spawnReplica(stack, service, settings);
  await until(async () => (await fetch(`${replica.origin}/readyz`)).ok, { what: `a second ${service}` });
  return replica;
}

async function leads({ metricsUrl }) {
  return /^remold_controller_leader 1$/m.test(await (await fetch(metricsUrl)).text());
}

/** Makes a replica the leader. The stack's own controller follows, and still serves the workers. */
export async function handLeadTo(stack, replica) {
  await stack.stop('controller');
  await until(() => leads(replica));
  await stack.start('controller');
}

/** A change of the spec holds once the controller has seen it. */
async function hasSeenClass(stack, name) {
  const { status, metadata } = JSON.parse(await stack.kubectl('get', 'converterclass', name, '-o=json'));
  return status?.observedGeneration === metadata.generation;
}
