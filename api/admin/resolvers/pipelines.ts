import { warningsOf } from '../../../core/records/pipeline-steps.ts';
import { cancelPipeline, readPipeline, readState, WITHOUT_DRAFTS } from '../../../core/records/pipelines.ts';
import { auditAdmin } from '../audited.ts';
import { found } from '../errors.ts';
import { pageById } from '../pages.ts';
import type { Resolvers } from '../schema.generated.ts';

export const pipelines: Resolvers = {
  Query: {
    pipeline: (_, { id }, { database }) => readPipeline(database, { _id: id }),
    async pipelines(_, args, { database }) {
      const filter = { accountId: args.accountId ?? undefined, status: args.status ?? undefined };
      const page = await pageById(database.pipelines, filter, args, WITHOUT_DRAFTS);
      return { ...page, nodes: await Promise.all(page.nodes.map((pipeline) => readState(database, pipeline))) };
    },
  },

  Conversion: {
    pipelineId: ({ step }) => step?.pipelineId,
    pipeline: ({ step }, _, { database }) => step && readPipeline(database, { _id: step.pipelineId }),
    stepName: ({ step }) => step?.name,
  },

  Pipeline: {
    id: (pipeline) => pipeline._id,
    account: (pipeline, _, { load }) => load.account(pipeline.accountId),
    warnings: warningsOf,
  },

  PipelineStep: {
    targetFormat: (step) => step.target,
    // The step's own copy lacks the logs.
    conversion: ({ conversion }, _, { load }) => conversion && load.conversion(conversion._id),
  },

  Mutation: {
    async cancelPipeline(_, { id }, { database }) {
      await cancelPipeline(database, id, ({ accountId }, session) =>
        auditAdmin(database, { action: 'pipeline.cancelled', accountId, subject: id }, session),
      );
      return found(await readPipeline(database, { _id: id }), 'pipeline', id);
    },
  },
};
