/** What to do next for one conversion. Pure. */
import { isWorkerType } from '../../core/catalog/types.ts';
import { isHandWritten } from '../../core/kube/conversion-resource.ts';
import { classOfRecord } from '../../core/records/conversions.ts';
import { type ConversionEvent, runningAttempt } from '../../core/records/lifecycle.ts';
import type { Attempt, Binding, ConversionRecord, Waiting } from '../../core/records/types.ts';
import type { ControllerSettings } from '../../core/settings.ts';
import { plusSeconds } from '../../core/time.ts';
import { OUT_OF_MEMORY, TIMED_OUT } from '../../core/worker-protocol.ts';
import type { Conversion, ConverterClass } from '../../crds/types.ts';
import type { Outcome } from '../job-outcome.ts';
import { isTerminal } from './status.ts';

/** How long the API has to write a resource before the controller does. */
const REPAIR_AFTER_SECONDS = 2;
/**
 * When a wait for a slot is written to the resource: once its line has stood still for a while, or it has lasted long.
 * A bulk of small files is through before anyone could read of its waits, and writing them would only slow it.
 */
const TELL_AFTER_SECONDS = { standing: 3, moving: 15 };
/** The worker reports its own timeout, with its log, unless it hangs. */
const TIMEOUT_GRACE_SECONDS = 5;
const LOOK_AGAIN_SECONDS = 10;
/** Time for a class that is deleted and made anew to come back, before its queue fails. */
const CLASS_GRACE_SECONDS = 10;

export interface Seen {
  record?: ConversionRecord;
  /** If the record has noted one, its absence was confirmed by a live read. */
  resource?: Conversion;
  namespaceUid: string;
  converterClass?: ConverterClass;
  /** If its class is missing, since when. */
  classGoneAt?: Date;
  /** Of the record's Job. `isStale`: its class has changed since it was made. */
  job?: Outcome & { isStale: boolean };
  /** Why Kubernetes refused the class's last Job. */
  refusal?: string;
  /** When a conversion of the same account and class last gave up its slot. */
  lineMovedAt?: number;
  /** Since when a worker's messages would have been heard. */
  listeningSince: Date;
}

export type Step =
  | { action: 'rest'; until?: Date; isQuiet?: boolean }
  | { action: 'adopt' | 'delete-resource'; resource: Conversion }
  | { action: 'write-resource' | 'stop-job'; record: ConversionRecord }
  | { action: 'record'; record: ConversionRecord; event: ConversionEvent };

export type Rules = Pick<
  ControllerSettings,
  'queueDeadlineSeconds' | 'heartbeatTimeoutSeconds' | 'retryBackoffSeconds'
>;

type Known = Seen & { record: ConversionRecord };
type Decision = Step | ConversionEvent;

export function decide(seen: Seen, rules: Rules, now: Date): Step {
  const { record, resource } = seen;
  if (!record) return withoutRecord(resource);
  const known = { ...seen, record };
  const decision = record.active ? (aboutResource(known, now) ?? aboutWork(known, rules, now)) : afterTheEnd(known);
  return 'action' in decision ? decision : { action: 'record', record, event: decision };
}

function withoutRecord(resource: Conversion | undefined): Step {
  if (!resource || resource.metadata.deletionTimestamp) return { action: 'rest' };
  // Its record has expired, or was erased with its account.
  if (!isHandWritten(resource) && resource.status.conversionId) return { action: 'delete-resource', resource };
  return isTerminal(resource.status) ? { action: 'rest' } : { action: 'adopt', resource };
}

/** A worker that has reported ends by itself, and after a completion its Job may already serve the next. */
function afterTheEnd({ record, job }: Known): Step {
  const hasReported = record.attempts.at(-1)?.jobName === record.job?.name && record.status !== 'cancelled';
  const mustStop = job && job.state !== 'ended' && !hasReported;
  return mustStop ? { action: 'stop-job', record } : { action: 'rest' };
}

function aboutResource(seen: Known, now: Date): Decision | undefined {
  const { record, resource, namespaceUid } = seen;
  if (resource) {
    const { name, uid, deletionTimestamp } = resource.metadata;
    if (resource.spec.cancelled || deletionTimestamp) return { type: 'cancel' };
    if (record.resource?.uid === uid) return undefined;
    const waiting = record.waiting ?? (record.job ? undefined : obstacleOf(seen));
    return { type: 'note', resource: { name, uid, namespaceUid }, waiting };
  }
  if (record.backlog) return undefined;
  if (record.resource?.namespaceUid === namespaceUid) return { type: 'cancel' };
  const repairAt = plusSeconds(record.queuedAt, REPAIR_AFTER_SECONDS);
  return now < repairAt ? { action: 'rest', until: repairAt } : { action: 'write-resource', record };
}

function aboutWork(seen: Known, rules: Rules, now: Date): Decision {
  const { record } = seen;
  const attempt = runningAttempt(record);
  if (attempt) return whileRunning(seen, attempt, rules, now);
  const deadline = plusSeconds(record.attempts.at(-1)?.finishedAt ?? record.queuedAt, rules.queueDeadlineSeconds);
  if (now >= deadline) {
    const message = 'No converter took the conversion in time. Ask for it again later.';
    return { type: 'abandon', code: 'converter_unavailable', message };
  }
  const decision = record.job ? whileStarting(seen, record.job, rules, now) : whileWaiting(seen, now);
  if (!('action' in decision) || decision.action !== 'rest') return decision;
  return { ...decision, until: earliest(deadline, decision.until) };
}

function whileWaiting(seen: Known, now: Date): Decision {
  const { record, lineMovedAt = 0 } = seen;
  if (!seen.converterClass && !isWorkerType(classOfRecord(record))) return withoutClass(seen, now);
  if (record.backlog) return { action: 'rest' };
  if (record.notBefore && now < record.notBefore) return { action: 'rest', until: record.notBefore };
  const tellAt = earliest(
    plusSeconds(latest(record.queuedAt, new Date(lineMovedAt)), TELL_AFTER_SECONDS.standing),
    plusSeconds(record.queuedAt, TELL_AFTER_SECONDS.moving),
  );
  const obstacle = obstacleOf(seen);
  const isBrief = now < tellAt && obstacle.reason === 'NO_FREE_SLOT' && record.waiting?.reason === obstacle.reason;
  return isBrief ? { action: 'rest', until: tellAt, isQuiet: true } : tell(record, obstacle);
}

/** Work waits for the class of a worker type, as every installation has those. Any other may be gone for good. */
function withoutClass(seen: Known, now: Date): Decision {
  const { record, classGoneAt = record.queuedAt } = seen;
  const givenUpAt = plusSeconds(classGoneAt, CLASS_GRACE_SECONDS);
  if (now < givenUpAt) return tell(record, obstacleOf(seen), givenUpAt);
  const message = `The operator has removed the ${classOfRecord(record)} converter, which this conversion needs.`;
  return { type: 'abandon', code: 'converter_unavailable', message };
}

/** Why admission has passed a conversion over. */
function obstacleOf({ record, converterClass, refusal }: Known): Waiting {
  const name = classOfRecord(record);
  if (!converterClass) return { reason: 'CLASS_MISSING', message: `There is no ConverterClass ${name}.` };
  if (converterClass.spec.paused) return { reason: 'PAUSED', message: `ConverterClass ${name} is paused.` };
  if (refusal) return { reason: 'JOB_REFUSED', message: refusal };
  const { maxConcurrent, maxConcurrentPerAccount: share = maxConcurrent } = converterClass.spec;
  // True whichever of the two limits holds it back, so that a queue is not rewritten whenever that changes.
  const message =
    share < maxConcurrent
      ? `Every slot of ConverterClass ${name} that its account may use is taken: maxConcurrentPerAccount is ${share}.`
      : `Every slot of ConverterClass ${name} is taken.`;
  return { reason: 'NO_FREE_SLOT', message };
}

function whileStarting({ record, job, listeningSince }: Known, bound: Binding, rules: Rules, now: Date): Decision {
  const unbind = { type: 'unbind', jobName: bound.name, backoffSeconds: rules.retryBackoffSeconds } as const;
  if (!job || job.state === 'ended') {
    const isHopeless = job?.failure?.code === 'out_of_memory' && bound.origin === 'new';
    return isHopeless
      ? { type: 'abandon', ...OUT_OF_MEMORY }
      : { ...unbind, reason: job?.reason ?? 'Its Job is gone.' };
  }
  if (job.state === 'running') {
    const silentAt = plusSeconds(latest(bound.boundAt, job.since, listeningSince), rules.heartbeatTimeoutSeconds);
    if (now >= silentAt) return { ...unbind, reason: 'Its worker never asked for it.' };
    return record.waiting ? { type: 'wait', waiting: undefined } : { action: 'rest', until: silentAt };
  }
  if (job.isStale) return { ...unbind, reason: 'Its class changed before its worker started.', backoffSeconds: 0 };
  const waiting = job.waiting.reason === 'STARTING' ? undefined : job.waiting;
  return tell(record, waiting, plusSeconds(now, LOOK_AGAIN_SECONDS));
}

function whileRunning({ job, listeningSince }: Known, attempt: Attempt, rules: Rules, now: Date): Decision {
  const lose = { type: 'lose', attempt: attempt.number, backoffSeconds: rules.retryBackoffSeconds } as const;
  if (job?.state === 'ended') {
    const { failure, reason, log, crashed } = job;
    return failure ? { type: 'fail', attempt: attempt.number, ...failure, log } : { ...lose, reason, log, crashed };
  }
  const overdueAt = plusSeconds(latest(attempt.deadline, listeningSince), TIMEOUT_GRACE_SECONDS);
  const silentAt = plusSeconds(latest(attempt.heartbeatAt, listeningSince), rules.heartbeatTimeoutSeconds);
  if (now >= silentAt) return { ...lose, reason: 'Its worker fell silent.' };
  if (now >= overdueAt) return { type: 'fail', attempt: attempt.number, ...TIMED_OUT };
  return { action: 'rest', until: earliest(overdueAt, silentAt) };
}

function tell(record: ConversionRecord, waiting: Waiting | undefined, until?: Date): Decision {
  return record.waiting?.message === waiting?.message ? { action: 'rest', until } : { type: 'wait', waiting };
}

function earliest(time: Date, other: Date | undefined): Date {
  return other && other < time ? other : time;
}

function latest(...times: Date[]): Date {
  return new Date(Math.max(...times.map(Number)));
}
