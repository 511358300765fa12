/** The pod runner: it stands in for scheduler and kubelet, and runs each pod as local processes. */
import { readdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { V1Node } from '@kubernetes/client-node';
import { readStack } from '../home.ts';
import { hasStatus, Kubernetes } from '../kubernetes.ts';
import { folderOf, killAllIn } from './container.ts';
import { PodLifecycle, type World } from './lifecycle.ts';
import type { Pod } from './pod.ts';
import { buildNode, NODE_NAME } from './scheduling.ts';

const TOKEN_CHECK_MS = 10_000;

const stack = readStack(process.argv[2] ?? '');
if (!stack) throw new Error('Usage: main.ts HOME, the home of a stack');
const { home } = stack;
const kubernetes = new Kubernetes(stack);
const pods = new Map<string, PodLifecycle>();
const world: World = { home, kubernetes, warn };
let lastWarning = '';

/** An outage would else repeat one line twice a second. */
function warn(subject: string, error: unknown): void {
  const line = `${subject}: ${String(error).trim()}`;
  if (line !== lastWarning) console.error(new Date().toISOString(), line);
  lastWarning = line;
}

function update(pod: Pod): void {
  const lifecycle = pods.get(pod.metadata.uid) ?? new PodLifecycle(world, pod);
  pods.set(pod.metadata.uid, lifecycle);
  lifecycle.update(pod);
}

function updateAll(): void {
  for (const lifecycle of pods.values()) lifecycle.update();
}

function forget(uid: string): void {
  pods.get(uid)?.forget();
  pods.delete(uid);
}

function setNode(node: V1Node | undefined): void {
  world.node = node;
  updateAll();
}

/** Registers the node, and ends the pods that were deleted while no runner watched. */
async function prepare(): Promise<void> {
  await kubernetes.call('POST', '/api/v1/nodes', buildNode()).catch((error: unknown) => {
    if (!hasStatus(error, 409)) throw error;
  });
  world.node = await kubernetes.call<V1Node>('GET', `/api/v1/nodes/${NODE_NAME}`);
  const { items } = await kubernetes.call<{ items: Pod[] }>('GET', '/api/v1/pods');
  for (const uid of readdirSync(join(home, 'pods'))) {
    if (items.some(({ metadata }) => metadata.uid === uid)) continue;
    await killAllIn(folderOf(home, uid));
    rmSync(folderOf(home, uid), { recursive: true, force: true });
  }
  for (const file of readdirSync(join(home, 'run/pods'))) {
    if (!items.some(({ metadata }) => metadata.name === basename(file, '.pid'))) rmSync(join(home, 'run/pods', file));
  }
}

for (let prepared = false; !prepared;) {
  try {
    await prepare();
    prepared = true;
  } catch (error) {
    warn('start', error);
    await sleep(500);
  }
}

void kubernetes.observe<V1Node>('/api/v1/nodes', {
  listed: (nodes) => setNode(nodes.find(({ metadata }) => metadata?.name === NODE_NAME)),
  changed: (node) => node.metadata?.name === NODE_NAME && setNode(node),
  deleted: (node) => node.metadata?.name === NODE_NAME && setNode(undefined),
  failed: (error) => warn('watch', error),
});
void kubernetes.observe<Pod>('/api/v1/pods', {
  listed(items) {
    const present = new Set(items.map(({ metadata }) => metadata.uid));
    for (const uid of pods.keys()) if (!present.has(uid)) forget(uid);
    for (const pod of items) update(pod);
  },
  changed: update,
  deleted: (pod) => forget(pod.metadata.uid),
  failed: (error) => warn('watch', error),
});
setInterval(updateAll, TOKEN_CHECK_MS);
