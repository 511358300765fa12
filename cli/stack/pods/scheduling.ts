/** The stack's one node, and whether a pod fits it. */
import type { V1Node, V1Pod } from '@kubernetes/client-node';

export const NODE_NAME = 'local';

/** Without a Node, the pod collector would delete every pod that is bound to it. */
export function buildNode(): V1Node {
  const labels = {
    'kubernetes.io/hostname': NODE_NAME,
    'kubernetes.io/os': process.platform,
    'kubernetes.io/arch': process.arch === 'x64' ? 'amd64' : process.arch,
  };
  const ready = { type: 'Ready', status: 'True', reason: 'PodRunnerReady', message: 'Pods run as local processes.' };
  return { apiVersion: 'v1', kind: 'Node', metadata: { name: NODE_NAME, labels }, status: { conditions: [ready] } };
}

/** Why the pod cannot be bound, if it cannot. */
export function obstacle(pod: V1Pod, node: V1Node | undefined): string | undefined {
  if (!node) return 'There is no node.';
  if (node.spec?.unschedulable) return '0/1 nodes are available: the node is cordoned.';
  const unmet = Object.entries(pod.spec?.nodeSelector ?? {})
    .filter(([key, value]) => node.metadata?.labels?.[key] !== value)
    .map(([key, value]) => `${key}=${value}`);
  return unmet.length > 0 ? `0/1 nodes are available: the node selector asks for ${unmet.join(', ')}.` : undefined;
}
