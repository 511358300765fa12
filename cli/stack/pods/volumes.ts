/** A pod's volumes, each a folder. Nothing is mounted: the pod's variables are pointed at the folders instead. */
import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { V1ConfigMap, V1ServiceAccountTokenProjection } from '@kubernetes/client-node';
import { makeFolder, writePrivate } from '../home.ts';
import type { Kubernetes } from '../kubernetes.ts';
import type { Pod } from './pod.ts';

export async function makeVolumes(kubernetes: Kubernetes, pod: Pod, folder: string): Promise<void> {
  for (const { name, configMap } of pod.spec.volumes ?? []) {
    const volume = makeFolder(folder, name);
    if (!configMap) continue;
    const path = `/api/v1/namespaces/${pod.metadata.namespace}/configmaps/${configMap.name}`;
    const { data = {} } = await kubernetes.call<V1ConfigMap>('GET', path);
    for (const [key, text] of Object.entries(data)) writePrivate(join(volume, key), text);
  }
  await renewTokens(kubernetes, pod, folder);
}

/** Writes each projected token that is missing or past half its life. Age is by the clock, as laptops sleep. */
export async function renewTokens(kubernetes: Kubernetes, pod: Pod, folder: string): Promise<void> {
  for (const { name, projected } of pod.spec.volumes ?? []) {
    for (const { serviceAccountToken: projection } of projected?.sources ?? []) {
      if (!projection) continue;
      const file = join(folder, name, projection.path);
      const age = Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0);
      if (age / 1000 < (projection.expirationSeconds ?? 3600) / 2) continue;
      writePrivate(file, await requestToken(kubernetes, pod, projection));
    }
  }
}

async function requestToken(
  kubernetes: Kubernetes,
  { metadata: { name, namespace, uid }, spec: { serviceAccountName } }: Pod,
  { audience, expirationSeconds }: V1ServiceAccountTokenProjection,
): Promise<string> {
  const boundObjectRef = { apiVersion: 'v1', kind: 'Pod', name, uid };
  const spec = { audiences: audience ? [audience] : [], expirationSeconds, boundObjectRef };
  const path = `/api/v1/namespaces/${namespace}/serviceaccounts/${serviceAccountName}/token`;
  return (await kubernetes.call<{ status: { token: string } }>('POST', path, { spec })).status.token;
}

/** The container's variables, with each path under a mount turned into the same path under the volume's folder. */
export function environmentOf(pod: Pod, folder: string): Record<string, string> {
  const [{ env = [], volumeMounts = [] }] = pod.spec.containers;
  const deepestFirst = volumeMounts.toSorted((a, b) => b.mountPath.length - a.mountPath.length);
  return Object.fromEntries(
    env.map(({ name, value = '' }) => {
      const mount = deepestFirst.find(({ mountPath }) => `${value}/`.startsWith(join(mountPath, '/')));
      return [name, mount ? join(folder, mount.name, value.slice(mount.mountPath.length)) : value];
    }),
  );
}
