/** What the stack installs in Kubernetes: the definitions, and the chart's RBAC rules and classes. */
import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { parseAllDocuments } from 'yaml';
import { BUILT_IN_CLASSES, isWorkerType } from '../../core/catalog/types.ts';
import type { ConverterClassSpec } from '../../crds/types.ts';
import { NAMESPACE, PACKAGE_ROOT, type Stack } from './home.ts';
import { APPLY, hasStatus, Kubernetes } from './kubernetes.ts';

const CLUSTER_KINDS = new Set(['Namespace', 'CustomResourceDefinition', 'ClusterRole', 'ClusterRoleBinding']);
const ESTABLISH_TIMEOUT_MS = 60_000;

export const CLASSES_PATH = `/apis/remold.dev/v1alpha1/namespaces/${NAMESPACE}/converterclasses`;

/** Changes to the spec of each class. Those under `all` apply to every class, and `false` leaves an optional one out. */
export type ClassOverrides = Record<string, Partial<ConverterClassSpec> | false>;

export interface Manifest {
  apiVersion: string;
  kind: string;
  metadata: { name: string };
  spec?: object;
}

export async function renderManifests({ home, tools }: Stack, overrides: ClassOverrides = {}): Promise<Manifest[]> {
  const templates = ['rbac', 'converterclasses'].map((name) => `--show-only=templates/${name}.yaml`);
  const switches = BUILT_IN_CLASSES.filter((name) => !isWorkerType(name) && name in overrides).map(
    (name) => `--set=converters.${name}.enabled=${overrides[name] !== false}`,
  );
  const args = [
    'template',
    'remold',
    join(PACKAGE_ROOT, 'charts/remold'),
    `--namespace=${NAMESPACE}`,
    ...templates,
    ...switches,
  ];
  const { stdout } = await promisify(execFile)(join(tools, 'helm'), args, { env: { HOME: join(home, 'cache') } });
  const crds = join(PACKAGE_ROOT, 'crds');
  const definitions = readdirSync(crds)
    .filter((file) => file.endsWith('.yaml'))
    .map((file) => readFileSync(join(crds, file), 'utf8'));
  return [...definitions, stdout]
    .flatMap((text) => parseAllDocuments(text).flatMap((document) => (document.toJS() as Manifest | null) ?? []))
    .map((manifest) => (isClass(manifest) ? fitClass(manifest, overrides) : manifest));
}

export async function applyManifests(stack: Stack, manifests: Manifest[]): Promise<void> {
  const kubernetes = new Kubernetes(stack);
  const apply = (manifest: Manifest): Promise<unknown> =>
    kubernetes.call('PATCH', `${pathOf(manifest)}&force=true`, manifest, APPLY);
  try {
    await apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: NAMESPACE } });
    await Promise.all(manifests.filter((manifest) => !isClass(manifest)).map(apply));
    await Promise.all(manifests.filter(isClass).map((manifest) => applyClass(kubernetes, manifest)));
  } finally {
    kubernetes.close();
  }
}

function isClass({ kind }: Manifest): boolean {
  return kind === 'ConverterClass';
}

function fitClass(manifest: Manifest, overrides: ClassOverrides): Manifest {
  const { name } = manifest.metadata;
  const given = { ...overrides.all, ...overrides[name] };
  const cores = availableParallelism();
  // One video keeps several cores busy, and for so long that a slot is kept for other accounts.
  const isVideo = name === 'video';
  const maxConcurrent = given.maxConcurrent ?? Math.max(2, isVideo ? Math.floor(cores / 4) : cores);
  const share = isVideo && { maxConcurrentPerAccount: Math.max(1, maxConcurrent - 1) };
  return { ...manifest, spec: { ...manifest.spec, maxConcurrent, ...share, ...given } };
}

async function applyClass(kubernetes: Kubernetes, manifest: Manifest): Promise<void> {
  for (const deadline = performance.now() + ESTABLISH_TIMEOUT_MS; ; await sleep(50)) {
    try {
      await kubernetes.call('PATCH', pathOf(manifest), manifest, APPLY);
      return;
    } catch (error) {
      // A conflict is a change by the user, which stays.
      if (hasStatus(error, 409)) return;
      // The definition may not be served yet (404), or still in an older form that lacks a field (500) or a name (422).
      if (!hasStatus(error, 404, 422, 500) || performance.now() > deadline) throw error;
    }
  }
}

function pathOf({ apiVersion, kind, metadata }: Manifest): string {
  const group = apiVersion === 'v1' ? '/api/v1' : `/apis/${apiVersion}`;
  const scope = CLUSTER_KINDS.has(kind) ? '' : `/namespaces/${NAMESPACE}`;
  const plural = kind.toLowerCase() + (kind.endsWith('s') ? 'es' : 's');
  return `${group}${scope}/${plural}/${metadata.name}?fieldManager=remold-stack`;
}
