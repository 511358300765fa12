/** How a pipeline stands, and what becomes of its steps next. Pure. */
import { Refusal } from '../catalog/plan.ts';
import { type ErrorCode, INPUT_DELETED } from '../worker-protocol.ts';
import { fileIdsOf } from './inputs.ts';
import { apply } from './lifecycle.ts';
import { checkTotalSize } from './orders.ts';
import {
  type ConversionRecord,
  type FileFacts,
  type PipelineRecord,
  type PipelineStatus,
  SCHEMA_VERSION,
  type Status,
  type Step,
} from './types.ts';

export type StepStatus = Status | 'waiting' | 'skipped';

export interface StepState extends Step {
  status: StepStatus;
  conversion?: ConversionRecord;
}

/** A pipeline as its conversions show it, which its document may not have caught up with. */
export interface PipelineState extends Omit<PipelineRecord, 'steps'> {
  steps: StepState[];
}

/** A pipeline's document after a change, and the conversions that are to be inserted with it. */
export interface Advance {
  pipeline: PipelineRecord;
  started: ConversionRecord[];
}

type Heading = Pick<PipelineRecord, '_id' | 'accountId' | 'requestId' | 'reference'>;

/** Starts the steps that need no other. */
export function newPipeline(heading: Heading, drafts: ConversionRecord[], now: Date): Advance {
  const steps = drafts.map((draft): Step => {
    const fileIds = new Set(fileIdsOf(draft));
    const needs = drafts.filter(({ _id }) => fileIds.has(_id)).map(({ step }) => step?.name ?? '');
    return {
      name: draft.step?.name ?? '',
      conversionId: draft._id,
      target: draft.target,
      needs,
      state: 'waiting',
      draft,
    };
  });
  const blank = { schema: SCHEMA_VERSION, rev: 0, status: 'processing', active: true, waiting: 0 } as const;
  return advance({ ...heading, ...blank, holds: [], steps, createdAt: now }, [], new Set(), now);
}

export function stateOf(pipeline: PipelineRecord, conversions: ConversionRecord[]): PipelineState {
  const byId = new Map(conversions.map((record) => [record._id, record]));
  const steps = new Map<string, StepState>();
  for (const step of pipeline.steps) {
    const conversion = step.state === 'started' ? byId.get(step.conversionId) : undefined;
    const isDoomed = step.needs.some((name) => leftNoOutput(steps.get(name)));
    // A started step lacks its record only if an older release has removed that.
    const statuses = { started: conversion?.status ?? 'cancelled', skipped: 'skipped' } as const;
    const status = step.state === 'waiting' ? (isDoomed ? 'skipped' : 'waiting') : statuses[step.state];
    steps.set(step.name, { ...step, status, conversion });
  }
  const state = { ...pipeline, steps: [...steps.values()] };
  return pipeline.active ? { ...state, ...outcomeOf(state) } : state;
}

/** Its output is the pipeline's. */
export function lastStepOf({ _id, steps }: PipelineState): StepState {
  const last = steps.at(-1);
  if (!last) throw new Error(`The pipeline ${_id} has no step`);
  return last;
}

export function warningsOf({ steps }: PipelineState): { step: string; code: string; message: string }[] {
  return steps.flatMap(({ name, conversion }) =>
    (conversion?.findings?.warnings ?? []).map((warning) => ({ step: name, ...warning })),
  );
}

function leftNoOutput(step: StepState | undefined): boolean {
  return step?.status === 'failed' || step?.status === 'cancelled' || step?.status === 'skipped';
}

function outcomeOf({ steps, createdAt }: PipelineState): Pick<PipelineRecord, 'status' | 'active' | 'finishedAt'> {
  if (steps.some(({ status, conversion }) => status === 'waiting' || conversion?.active)) {
    return { status: 'processing', active: true };
  }
  const ends = steps.map(({ conversion }) => Number(conversion?.finishedAt ?? createdAt));
  const unlessFailed: PipelineStatus = steps.some(leftNoOutput) ? 'cancelled' : 'completed';
  const status = steps.some((step) => step.status === 'failed') ? 'failed' : unlessFailed;
  return { status, active: false, finishedAt: new Date(Math.max(...ends)) };
}

/** Starts each step whose inputs exist, and skips each that will never have them. `gone` holds deleted files' ids. */
export function advance(
  pipeline: PipelineRecord,
  conversions: ConversionRecord[],
  gone: Set<string>,
  now: Date,
): Advance {
  const { steps: states } = stateOf(pipeline, conversions);
  const outputs = new Map(conversions.flatMap(({ _id, output }) => (output ? [[_id, output] as const] : [])));
  const isDone = (name: string): boolean => states.some((step) => step.name === name && step.status === 'completed');
  const started: ConversionRecord[] = [];
  const steps = pipeline.steps.map((step): Step => {
    if (!step.draft || !step.needs.every(isDone)) return step;
    const record = { ...withOutputs(step.draft, outputs), queuedAt: now };
    const obstacle = obstacleTo(record, gone);
    started.push(obstacle ? apply(record, { type: 'abandon', ...obstacle }, now) : record);
    return { ...step, state: 'started', draft: undefined };
  });
  return { pipeline: withSteps(pipeline, steps, [...conversions, ...started]), started };
}

/** `conversions` must all have ended. */
export function skipRest(pipeline: PipelineRecord, conversions: ConversionRecord[], now: Date): PipelineRecord {
  return { ...withSteps(pipeline, pipeline.steps.map(skip), conversions), finishedAt: now };
}

/** The draft's secrets go with it. */
function skip(step: Step): Step {
  return step.state === 'waiting' ? { ...step, state: 'skipped', draft: undefined } : step;
}

/** Skips the steps that can no longer run. Gives the very same object if nothing has changed. */
function withSteps(pipeline: PipelineRecord, changed: Step[], conversions: ConversionRecord[]): PipelineRecord {
  const { status, active, finishedAt, steps: states } = stateOf({ ...pipeline, steps: changed }, conversions);
  const steps = changed.map((step, index) => (states[index]?.status === 'skipped' ? skip(step) : step));
  if (status === pipeline.status && steps.every((step, index) => step === pipeline.steps[index])) return pipeline;
  const drafts = steps.flatMap(({ draft }) => draft ?? []);
  const holds = [...new Set(drafts.flatMap(fileIdsOf))];
  return { ...pipeline, rev: pipeline.rev + 1, status, active, finishedAt, steps, waiting: drafts.length, holds };
}

function withOutputs(draft: ConversionRecord, outputs: Map<string, FileFacts>): ConversionRecord {
  const real = (file: FileFacts): FileFacts => {
    const { fileId, key, name, mime, size, sha256 } = outputs.get(file.fileId) ?? file;
    return { fileId, key, name, mime, size, sha256 };
  };
  const moreInputs = draft.moreInputs?.map(real);
  const moreBytes = moreInputs?.reduce((sum, { size }) => sum + size, 0) ?? draft.moreBytes;
  return { ...draft, input: real(draft.input), moreInputs, moreBytes };
}

/** What create could not know. */
function obstacleTo(record: ConversionRecord, gone: Set<string>): { code: ErrorCode; message: string } | undefined {
  if (fileIdsOf(record).some((id) => gone.has(id))) return INPUT_DELETED;
  const { tier, input, moreInputs = [], assets = [] } = record;
  try {
    checkTotalSize(tier, { files: [input, ...moreInputs, ...assets] });
    return undefined;
  } catch (error) {
    if (error instanceof Refusal) return { code: 'limit_exceeded', message: error.message };
    throw error;
  }
}
