/** Conversions, bulks and pipelines as their owner sees them: in the API's answers, and as the `data` of events. */
import type { components } from '../api/openapi.generated.ts';
import type { ObjectStore } from './object-store.ts';
import { type Database, LISTING_INDEXES } from './records/database.ts';
import { exportOf } from './records/follow-ups.ts';
import { type PipelineState, warningsOf } from './records/pipeline-steps.ts';
import type { ConversionRecord } from './records/types.ts';
import { wholeSeconds } from './time.ts';
import type { Facts } from './worker-protocol.ts';

const DOWNLOAD_ADDRESS_SECONDS = 300;

type Schemas = components['schemas'];
export type Snapshot = Schemas['Snapshot'];
export type BulkSnapshot = Schemas['BulkSnapshot'];
export type PipelineSnapshot = Schemas['Pipeline'];
export type V1Snapshot = Omit<Snapshot, 'reference' | 'bulk_id' | 'pipeline_id' | 'export'>;

export async function snapshotOf(store: ObjectStore, record: ConversionRecord): Promise<Snapshot> {
  const exported = exportOf(record);
  return {
    ...(await v1SnapshotOf(store, record)),
    reference: record.reference ?? null,
    bulk_id: record.bulkId ?? null,
    pipeline_id: record.step?.pipelineId ?? null,
    export: exported ? { status: exported.status, error: exported.error ?? null } : null,
  };
}

/** The conversions of a bulk, in the order of its request. A bulk has no document of its own. */
export function findBulk(database: Database, accountId: string, bulkId: string): Promise<ConversionRecord[]> {
  return database.conversions
    .find({ bulkId, accountId }, { hint: LISTING_INDEXES.bulk, sort: { _id: 1 }, projection: { 'attempts.log': 0 } })
    .toArray();
}

export async function bulkSnapshotOf(store: ObjectStore, id: string, items: ConversionRecord[]): Promise<BulkSnapshot> {
  const counts: BulkSnapshot['counts'] = {};
  for (const { status } of items) counts[status] = (counts[status] ?? 0) + 1;
  return {
    id,
    total: items.length,
    finished: items.every((item) => !item.active),
    counts,
    items: await Promise.all(items.map((item) => snapshotOf(store, item))),
  };
}

export async function pipelineSnapshotOf(store: ObjectStore, pipeline: PipelineState): Promise<PipelineSnapshot> {
  const steps = pipeline.steps.map(async ({ name, status, conversion }) => ({
    name,
    status,
    conversion: conversion ? await snapshotOf(store, conversion) : null,
  }));
  return {
    id: pipeline._id,
    status: pipeline.status,
    reference: pipeline.reference ?? null,
    created_at: wholeSeconds(pipeline.createdAt),
    completed_at: pipeline.finishedAt ? wholeSeconds(pipeline.finishedAt) : null,
    warnings: warningsOf(pipeline),
    steps: await Promise.all(steps),
  };
}

export async function v1SnapshotOf(store: ObjectStore, record: ConversionRecord): Promise<V1Snapshot> {
  const { startedAt, finishedAt, findings } = record;
  return {
    id: record._id,
    status: record.status,
    progress_pct: record.progress,
    worker_type: record.workerType,
    source_format: record.input.mime,
    target_format: record.target,
    attempt_count: record.attempts.length,
    error_code: record.error?.code ?? null,
    error_message: record.error?.message ?? null,
    queued_at: wholeSeconds(record.queuedAt),
    started_at: startedAt ? wholeSeconds(startedAt) : null,
    completed_at: finishedAt ? wholeSeconds(finishedAt) : null,
    duration_ms: startedAt && finishedAt ? Math.max(0, finishedAt.getTime() - startedAt.getTime()) : null,
    warnings: findings?.warnings ?? [],
    input_facts: factsOf(findings?.input),
    output: await outputOf(store, record),
  };
}

export async function outputOf(
  store: ObjectStore,
  { output, findings }: ConversionRecord,
): Promise<Snapshot['output']> {
  if (!output || output.expiresAt <= new Date()) return null;
  return {
    file_id: output.fileId,
    download_url: await store.downloadAddress('client', output, DOWNLOAD_ADDRESS_SECONDS),
    expires_in: DOWNLOAD_ADDRESS_SECONDS,
    filename: output.name,
    mime_type: output.mime,
    size_bytes: output.size,
    sha256: output.sha256,
    facts: factsOf(findings?.output),
  };
}

function factsOf(facts: Facts | undefined): Schemas['Facts'] {
  if (!facts) return null;
  const { durationSeconds, ...others } = facts;
  return { ...others, duration_seconds: durationSeconds };
}
