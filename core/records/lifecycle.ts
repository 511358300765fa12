/** Every way in which a conversion can change. Whoever writes a record goes through `apply`. */
import { plusSeconds } from '../time.ts';
import type { ErrorCode, Findings } from '../worker-protocol.ts';
import type { Attempt, Binding, ConversionRecord, Waiting, WorkerPod } from './types.ts';

export const MAX_ATTEMPTS = 3;
const MAX_FALSE_START_DOUBLINGS = 6;
/** One crash may be the node's fault. Two, in different pods, are the file's. */
const CRASHED_TWICE = {
  code: 'invalid_input',
  message: 'The converter crashed twice on this file, which is probably damaged.',
} as const;

type Noted = NonNullable<ConversionRecord['resource']>;

/** What can happen while no worker has the conversion. */
type QueueEvent =
  | { type: 'promote' }
  | { type: 'wait'; waiting: Waiting | undefined }
  | { type: 'bind'; job: Omit<Binding, 'boundAt'>; resource: Noted }
  | { type: 'unbind'; jobName: string; reason: string; backoffSeconds: number }
  | { type: 'take'; jobName: string; pod: WorkerPod; outputFileId: string }
  | { type: 'abandon'; code: ErrorCode; message: string };

/** What can happen to one attempt. It is ignored once that attempt is over. */
type AttemptEvent = { attempt: number } & (
  | { type: 'progress'; status: 'scanning' | 'processing'; percent: number; heartbeatSeconds: number }
  | { type: 'complete'; output: NonNullable<ConversionRecord['output']>; findings?: Findings; log: string }
  | { type: 'fail'; code: ErrorCode; message: string; log?: string }
  | { type: 'lose'; reason: string; backoffSeconds: number; log?: string; crashed?: boolean }
);

export type ConversionEvent =
  QueueEvent | AttemptEvent | { type: 'note'; resource: Noted; waiting: Waiting | undefined } | { type: 'cancel' };

type Change = Partial<ConversionRecord>;

/** The record after the event, or the very same object if the event has no effect. */
export function apply(record: ConversionRecord, event: ConversionEvent, now: Date): ConversionRecord {
  const change = record.active ? changeFor(record, event, now) : undefined;
  return change ? { ...record, ...change, rev: record.rev + 1 } : record;
}

export function runningAttempt(record: ConversionRecord): Attempt | undefined {
  return record.active && record.status !== 'queued' ? record.attempts.at(-1) : undefined;
}

/** The Job of the current or last attempt. */
export function jobNameOf(record: ConversionRecord): string | undefined {
  return record.job?.name ?? record.attempts.at(-1)?.jobName;
}

/** Why a queued conversion waits. Short waits are not written down, so they are derived here. */
export function waitingOf(record: ConversionRecord): Waiting | undefined {
  if (record.status !== 'queued') return undefined;
  if (record.backlog) {
    return { reason: 'BACKLOG', message: 'It waits in the database until Kubernetes has room for its resource.' };
  }
  if (record.waiting) return record.waiting;
  return record.job
    ? { reason: 'STARTING', message: 'Its worker is starting.' }
    : { reason: 'PENDING', message: 'The controller has not admitted it yet.' };
}

function changeFor(record: ConversionRecord, event: ConversionEvent, now: Date): Change | undefined {
  const attempt = runningAttempt(record);
  if (event.type === 'cancel') return { ...end(record, { outcome: 'cancelled' }, now), ...finish('cancelled', now) };
  if (event.type === 'note') {
    const { resource, waiting } = event;
    return record.resource?.uid === resource.uid ? undefined : { resource, waiting, backlog: false };
  }
  if ('attempt' in event) return attempt?.number === event.attempt ? inAttempt(record, attempt, event, now) : undefined;
  return attempt ? undefined : inQueue(record, event, now);
}

function inQueue(record: ConversionRecord, event: QueueEvent, now: Date): Change | undefined {
  switch (event.type) {
    case 'promote':
      return record.backlog ? { backlog: false } : undefined;
    case 'wait':
      return record.waiting?.message === event.waiting?.message ? undefined : { waiting: event.waiting };
    case 'bind':
      if (record.job || record.backlog || (record.notBefore && record.notBefore > now)) return undefined;
      return {
        job: { ...event.job, boundAt: now },
        resource: event.resource,
        waiting: undefined,
        notBefore: undefined,
      };
    case 'unbind': {
      if (record.job?.name !== event.jobName) return undefined;
      const doublings = Math.min(record.falseStarts - 1, MAX_FALSE_START_DOUBLINGS);
      // The first may be a standby that died as it was claimed. More mean that workers cannot start.
      const seconds = record.falseStarts === 0 ? 0 : event.backoffSeconds * 2 ** doublings;
      return { ...backOff(event.reason, seconds, now), falseStarts: record.falseStarts + 1 };
    }
    case 'take':
      return record.job?.name === event.jobName ? start(record, record.job, event, now) : undefined;
    case 'abandon':
      return { ...finish('failed', now), error: { code: event.code, message: event.message } };
  }
}

function start(record: ConversionRecord, job: Binding, by: Pick<Attempt, 'pod' | 'outputFileId'>, now: Date): Change {
  const attempt: Attempt = {
    number: record.attempts.length + 1,
    jobName: job.name,
    pod: by.pod,
    outputFileId: by.outputFileId,
    startedAt: now,
    deadline: plusSeconds(now, job.timeoutSeconds),
    heartbeatAt: now,
  };
  const attempts = [...record.attempts, attempt];
  return { status: 'scanning', progress: 0, waiting: undefined, startedAt: record.startedAt ?? now, attempts };
}

function inAttempt(record: ConversionRecord, attempt: Attempt, event: AttemptEvent, now: Date): Change | undefined {
  switch (event.type) {
    case 'progress': {
      const status = event.status === 'processing' ? 'processing' : record.status;
      const progress = Math.max(record.progress, event.percent);
      const isNews = status !== record.status || progress !== record.progress;
      if (!isNews && now < plusSeconds(attempt.heartbeatAt, event.heartbeatSeconds)) return undefined;
      return { status, progress, attempts: record.attempts.with(-1, { ...attempt, heartbeatAt: now }) };
    }
    case 'complete':
      return {
        ...end(record, { outcome: 'completed', log: event.log }, now),
        ...finish('completed', now),
        progress: 100,
        output: event.output,
        findings: event.findings,
      };
    case 'fail':
      return {
        ...end(record, { outcome: 'failed', reason: event.message, log: event.log }, now),
        ...finish('failed', now),
        error: { code: event.code, message: event.message },
      };
    case 'lose': {
      const { reason, log, crashed } = event;
      if (crashed && record.attempts.some((earlier) => earlier.crashed)) {
        const failed = end(record, { outcome: 'failed', reason, log, crashed }, now);
        return { ...failed, ...finish('failed', now), error: CRASHED_TWICE };
      }
      const ended = end(record, { outcome: 'lost', reason, log, crashed }, now);
      if (attempt.number < MAX_ATTEMPTS) {
        return { ...ended, ...backOff(reason, event.backoffSeconds * 2 ** (attempt.number - 1), now) };
      }
      const message = `The conversion was interrupted ${MAX_ATTEMPTS} times. Ask for it again later.`;
      return { ...ended, ...finish('failed', now), error: { code: 'converter_unavailable', message } };
    }
  }
}

function end(
  record: ConversionRecord,
  how: Pick<Attempt, 'outcome' | 'reason' | 'log' | 'crashed'>,
  now: Date,
): Change {
  const attempt = runningAttempt(record);
  return attempt ? { attempts: record.attempts.with(-1, { ...attempt, ...how, finishedAt: now }) } : {};
}

function backOff(reason: string, seconds: number, now: Date): Change {
  const waiting: Waiting = { reason: 'BACK_OFF', message: `${reason} It will be tried again.` };
  return { status: 'queued', progress: 0, job: undefined, waiting, notBefore: plusSeconds(now, seconds) };
}

function finish(status: 'completed' | 'failed' | 'cancelled', now: Date): Change {
  const dropped = { sealed: undefined, waiting: undefined, notBefore: undefined };
  return { status, active: false, backlog: false, finishedAt: now, ...dropped };
}
