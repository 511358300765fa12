import * as records from '../../core/records/pipelines.ts';
import { lastStepOf } from '../../core/records/pipeline-steps.ts';
import { type PipelineSnapshot, pipelineSnapshotOf } from '../../core/snapshots.ts';
import { getOutput } from './conversions.ts';
import { ApiError, quote } from './errors.ts';
import type { Call, Reply } from './operation.ts';
import { type Page, pageById } from './pages.ts';
import type { Reading } from './reader.ts';

export async function getPipeline({ reader, store }: Reading, call: Call): Promise<Reply<PipelineSnapshot>> {
  return { status: 200, body: await pipelineSnapshotOf(store, await reader.readPipeline(call)) };
}

export async function getPipelineOutput(services: Reading, call: Call): Promise<Reply> {
  const { name, status, conversionId } = lastStepOf(await services.reader.readPipeline(call));
  if (status === 'completed') return getOutput(services, { ...call, id: conversionId });
  const message = `The last step, ${quote(name)}, is ${status}, and only a completed one has an output.`;
  throw new ApiError('not_ready', message, { details: { status, step: name } });
}

export async function cancelPipeline(services: Reading, call: Call): Promise<Reply<PipelineSnapshot>> {
  const { _id } = await services.reader.readPipeline(call);
  await records.cancelPipeline(services.database, _id);
  return getPipeline(services, call);
}

export async function listPipelines({ database, store }: Reading, call: Call): Promise<Reply<Page<PipelineSnapshot>>> {
  const page = await pageById(database.pipelines, { accountId: call.caller.account._id }, call, {
    projection: records.WITHOUT_DRAFTS,
  });
  const data = page.data.map(async (pipeline) =>
    pipelineSnapshotOf(store, await records.readState(database, pipeline)),
  );
  return { status: 200, body: { ...page, data: await Promise.all(data) } };
}
