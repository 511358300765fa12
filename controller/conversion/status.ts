/** How a record shows in its resource. Values in, values out. */
import { classOfRecord, sourceOfRecord } from '../../core/records/conversions.ts';
import { jobNameOf, waitingOf } from '../../core/records/lifecycle.ts';
import type { ConversionRecord } from '../../core/records/types.ts';
import { wholeSeconds } from '../../core/time.ts';
import { type Conversion, type ConversionStatus, LABELS, type Phase } from '../../crds/types.ts';
import { camelCase, type Finding, toCondition } from '../conditions.ts';

export interface Notice {
  type: 'Normal' | 'Warning';
  reason: string;
  message: string;
}

/** Waits that are routine make no event. */
const ROUTINE = new Set(['Pending', 'Starting', 'NoFreeSlot']);

export function isTerminal({ phase }: ConversionStatus): boolean {
  return phase === 'Completed' || phase === 'Failed' || phase === 'Cancelled';
}

export function statusOf(record: ConversionRecord, resource: Conversion, now: Date): ConversionStatus {
  const waiting = waitingOf(record);
  const { output, findings, startedAt, finishedAt } = record;
  const status: ConversionStatus = {
    phase: camelCase(record.status) as Phase,
    conversionId: record._id,
    sourceFormat: sourceOfRecord(record),
    workerType: record.workerType,
    className: classOfRecord(record),
    jobName: jobNameOf(record),
    attempts: record.attempts.length,
    progress: record.progress,
    queuedAt: wholeSeconds(record.queuedAt),
    startedAt: startedAt && wholeSeconds(startedAt),
    completedAt: finishedAt && wholeSeconds(finishedAt),
    waiting: waiting && { reason: camelCase(waiting.reason), message: waiting.message },
    output: output && { fileId: output.fileId, sizeBytes: output.size, sha256: output.sha256, facts: findings?.output },
    inputFacts: findings?.input,
    warnings: findings?.warnings,
    error: record.error,
  };
  return withConditions(status, record.job !== undefined, resource, now);
}

/** For a hand-written Conversion that cannot run, and so has no record. */
export function refusedStatus(
  error: { code: string; message: string },
  resource: Conversion,
  now: Date,
): ConversionStatus {
  return withConditions({ phase: 'Failed', completedAt: wholeSeconds(now), error }, false, resource, now);
}

/** The events that tell of a resource's new status. In a bulk, that all goes well is no news. */
export function noticesOf({ metadata, status: before }: Conversion, after: ConversionStatus): Notice[] {
  const goesWell = !after.waiting && !after.error && !after.warnings?.length && after.attempts === 1;
  const isRoutine = goesWell && after.phase !== 'Cancelled' && metadata.labels?.[LABELS.bulk] !== undefined;
  return isRoutine ? [] : noticesBetween(before, after);
}

function noticesBetween(before: ConversionStatus, after: ConversionStatus): Notice[] {
  const { reason, message } = summarize(after);
  if (isTerminal(after)) {
    return isTerminal(before) ? [] : [{ type: after.phase === 'Failed' ? 'Warning' : 'Normal', reason, message }];
  }
  if (after.waiting) {
    const isNews = reason !== before.waiting?.reason && !ROUTINE.has(reason);
    return isNews ? [{ type: reason === 'Paused' ? 'Normal' : 'Warning', reason, message }] : [];
  }
  return after.attempts === before.attempts ? [] : [{ type: 'Normal', reason: 'Started', message }];
}

function withConditions(status: ConversionStatus, hasJob: boolean, resource: Conversion, now: Date): ConversionStatus {
  const summary = summarize(status);
  const verdict = status.phase === 'Completed' ? 'True' : 'False';
  const findings: Finding[] = [
    hasJob
      ? { type: 'Admitted', status: 'True', reason: 'Admitted', message: `Its Job is ${status.jobName}.` }
      : { type: 'Admitted', status: 'False', ...summary },
    { type: 'Succeeded', status: isTerminal(status) ? verdict : 'Unknown', ...summary },
  ];
  const { generation } = resource.metadata;
  const conditions = findings.map((finding) => toCondition(finding, resource.status.conditions, generation, now));
  return { ...status, observedGeneration: generation, conditions };
}

function summarize({
  phase,
  waiting,
  error,
  output,
  jobName,
  attempts,
  warnings = [],
}: ConversionStatus): Pick<Finding, 'reason' | 'message'> {
  if (waiting) return waiting;
  if (error) return { reason: camelCase(error.code), message: error.message };
  if (output) {
    const codes = [...new Set(warnings.map(({ code }) => code))].join(', ');
    const made = `Job ${jobName} made ${output.fileId}, of ${output.sizeBytes} bytes.`;
    return { reason: phase, message: codes ? `${made} It warns of ${codes}.` : made };
  }
  if (phase === 'Cancelled') return { reason: phase, message: 'The conversion was cancelled.' };
  return { reason: phase, message: `Job ${jobName} has taken attempt ${attempts}.` };
}
