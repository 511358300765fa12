/** Reads what has become of a Job. Values in, values out. */
import type { V1ContainerState } from '@kubernetes/client-node';
import type { Job, Pod } from '../core/kube/client.ts';
import type { Waiting } from '../core/records/types.ts';
import { type ErrorCode, OUT_OF_MEMORY } from '../core/worker-protocol.ts';
import { WORKER_CONTAINER } from './job-template.ts';

export type Outcome =
  | { state: 'waiting'; waiting: Waiting }
  | { state: 'running'; since: Date }
  | {
      state: 'ended';
      reason: string;
      log?: string;
      /** Another attempt would end in the same way. */
      failure?: { code: ErrorCode; message: string };
      /** The worker's own process faulted, as an engine inside it may on a damaged file. */
      crashed?: boolean;
      /** The pod runs on without its worker. With a sidecar in it, it may never end. */
      lingers?: boolean;
    };

/** By the exit codes that they cause on Linux. */
const CRASHES: Partial<Record<number, string>> = { 134: 'SIGABRT', 135: 'SIGBUS', 139: 'SIGSEGV' };
const PULL_FAULTS = new Set(['ErrImagePull', 'ImagePullBackOff', 'ErrImageNeverPull', 'InvalidImageName']);
const DISK_FULL = {
  code: 'limit_exceeded',
  message: 'The conversion needs more disk space than this service allows.',
} as const;
const STARTING: Outcome = { state: 'waiting', waiting: { reason: 'STARTING', message: 'Its worker is starting.' } };

export function isFinished({ metadata, status }: Job): boolean {
  const isOver = status?.conditions?.some(
    ({ type, status }) => status === 'True' && ['Complete', 'Failed'].includes(type),
  );
  return Boolean(metadata.deletionTimestamp ?? isOver);
}

/** The pod speaks first: it knows why it ended, and seconds before its Job does. */
export function readOutcome(job: Job | undefined, pod: Pod | undefined): Outcome {
  if (!job || job.metadata.deletionTimestamp) return { state: 'ended', reason: 'Its Job was deleted.' };
  if (pod) return readEnd(pod) ?? readStart(pod);
  return isFinished(job) || job.status?.failed ? { state: 'ended', reason: 'Its pod was lost.' } : STARTING;
}

/** A service mesh adds a container of its own, and may put it first. */
function workerStateOf({ status }: Pod): V1ContainerState {
  return status?.containerStatuses?.find(({ name }) => name === WORKER_CONTAINER)?.state ?? {};
}

function readEnd(pod: Pod): Outcome | undefined {
  const { metadata, status } = pod;
  const { terminated } = workerStateOf(pod);
  const lingers = status?.phase === 'Running' || status?.phase === 'Pending';
  const ended = { state: 'ended', log: terminated?.message, lingers } as const;
  if (status?.reason === 'Evicted') {
    // A node that is short of disk evicts too, and that is no fault of the file.
    const isOwnLimit = /exceeds the (total )?limit|exceeded its local ephemeral storage limit/i.test(
      status.message ?? '',
    );
    return { ...ended, reason: `Its pod was evicted: ${status.message}`, failure: isOwnLimit ? DISK_FULL : undefined };
  }
  if (terminated?.reason === 'OOMKilled')
    return { ...ended, reason: 'Its pod ran out of memory.', failure: OUT_OF_MEMORY };
  if (metadata.deletionTimestamp) return { ...ended, reason: 'Its pod was deleted.' };
  const crash = terminated && CRASHES[terminated.exitCode];
  if (crash) return { ...ended, reason: `Its worker crashed with ${crash}.`, crashed: true };
  if (terminated) return { ...ended, reason: `Its worker exited with code ${terminated.exitCode}.` };
  if (status?.phase === 'Failed') return { ...ended, reason: `Its pod failed: ${status.message ?? status.reason}` };
  return undefined;
}

function readStart(pod: Pod): Outcome {
  const { metadata, spec, status } = pod;
  const { running, waiting } = workerStateOf(pod);
  if (running) return { state: 'running', since: new Date(running.startedAt ?? metadata.creationTimestamp) };
  const unplaced = status?.conditions?.find(
    ({ type, reason }) => type === 'PodScheduled' && reason === 'Unschedulable',
  );
  if (unplaced) return waitingFor('UNSCHEDULABLE', `No node can take its pod: ${unplaced.message}`);
  if (PULL_FAULTS.has(waiting?.reason ?? '')) {
    const image = spec?.containers.find(({ name }) => name === WORKER_CONTAINER)?.image;
    return waitingFor('IMAGE_PULL', `The image ${image} cannot be pulled: ${waiting?.message}`);
  }
  if (waiting?.reason?.endsWith('Error'))
    return waitingFor('JOB_REFUSED', `Its container cannot start: ${waiting.message}`);
  return STARTING;
}

function waitingFor(reason: Waiting['reason'], message: string): Outcome {
  return { state: 'waiting', waiting: { reason, message } };
}
