import { advancePipeline } from '../../core/records/pipelines.ts';
import type { ConversionRecord } from '../../core/records/types.ts';
import type { World } from '../world.ts';

/** Starts the steps that waited for these conversions. A repeat starts none twice. */
export async function startNextSteps({ database, feed, log }: World, ended: ConversionRecord[]): Promise<void> {
  for (const pipelineId of new Set(ended.flatMap(({ step }) => step?.pipelineId ?? []))) {
    for (const record of await advancePipeline(database, pipelineId)) {
      log.info({ conversionId: record._id, requestId: record.requestId, pipelineId }, 'step started');
      feed.emit('record', record);
    }
  }
}
