/** A pod as the API server sends it, and the statuses that the runner writes. Values in, values out. */
import type { V1Container, V1ContainerState, V1Pod, V1PodSpec, V1PodStatus } from '@kubernetes/client-node';
import { LOOPBACK } from '../ports.ts';

/** Only the first container is run. */
export type Pod = V1Pod & {
  metadata: { name: string; namespace: string; uid: string };
  spec: V1PodSpec & { containers: [V1Container] };
};

export interface Exit {
  code: number;
  reason: 'Completed' | 'Error' | 'ContainerStatusUnknown';
  message?: string;
  finishedAt: Date;
}

export function pathOf({ metadata }: Pod): string {
  return `/api/v1/namespaces/${metadata.namespace}/pods/${metadata.name}`;
}

export function hasFinished(pod: Pod): boolean {
  return pod.status?.phase === 'Succeeded' || pod.status?.phase === 'Failed';
}

export function unschedulableStatus(message: string): V1PodStatus {
  const condition = { type: 'PodScheduled', status: 'False', reason: 'Unschedulable', message };
  return { conditions: [{ ...condition, lastTransitionTime: new Date() }] };
}

export function waitingStatus(pod: Pod, message: string): V1PodStatus {
  return statusOf(pod, 'Pending', { waiting: { reason: 'CreateContainerConfigError', message } });
}

export function runningStatus(pod: Pod, startedAt: Date): V1PodStatus {
  return statusOf(pod, 'Running', { running: { startedAt } }, startedAt);
}

export function finishedStatus(pod: Pod, startedAt: Date, { code, ...exit }: Exit): V1PodStatus {
  const terminated = { exitCode: code, startedAt, ...exit };
  return statusOf(pod, code === 0 ? 'Succeeded' : 'Failed', { terminated }, startedAt);
}

function statusOf(pod: Pod, phase: string, state: V1ContainerState, startTime?: Date): V1PodStatus {
  const [{ name, image = '' }] = pod.spec.containers;
  const ready = phase === 'Running';
  const status = ready ? 'True' : 'False';
  return {
    phase,
    startTime,
    hostIP: LOOPBACK,
    podIP: LOOPBACK,
    conditions: ['ContainersReady', 'Ready'].map((type) => ({ type, status, lastTransitionTime: new Date() })),
    containerStatuses: [{ name, image, imageID: '', ready, started: ready, restartCount: 0, state }],
  };
}
