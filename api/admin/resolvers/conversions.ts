import { GraphQLError } from 'graphql';
import { classOfRecord, optionsOfRecord, tryChange } from '../../../core/records/conversions.ts';
import { jobNameOf, waitingOf } from '../../../core/records/lifecycle.ts';
import type { ConversionRecord } from '../../../core/records/types.ts';
import { audited } from '../audited.ts';
import { changesOf } from '../changes.ts';
import { searchConversions } from '../conversion-search.ts';
import { found, refusal } from '../errors.ts';
import { orderAgain, retry } from '../retry.ts';
import type { Resolvers } from '../schema.generated.ts';
import { shownWorkerType } from '../worker-types.ts';

export const conversions: Resolvers = {
  Query: {
    conversion: (_, { id }, { load }) => load.conversion(id),
    conversions: (_, args, context) => searchConversions(context, args),
  },

  Conversion: {
    id: (record) => record._id,
    account: (record, _, { load }) => load.account(record.accountId),
    workerType: (record) => shownWorkerType(record.workerType),
    className: classOfRecord,
    waitingReason: (record) => waitingOf(record)?.reason,
    waitingMessage: (record) => waitingOf(record)?.message,
    input: ({ input, findings }) => ({ ...input, facts: findings?.input }),
    inputs: ({ input, moreInputs, findings }) =>
      moreInputs ? [input, ...moreInputs] : [{ ...input, facts: findings?.input }],
    assets: ({ assets = [] }) => assets.map(({ path, ...file }) => ({ path, file })),
    options: optionsOfRecord,
    output: ({ output, findings }) => output && { ...output, facts: findings?.output },
    warnings: (record) => record.findings?.warnings ?? [],
    targetFormat: (record) => record.target,
    errorCode: (record) => record.error?.code,
    errorMessage: (record) => record.error?.message,
    jobName: jobNameOf,
    retries: async (record, _, { load }) => (await load.retriesOfConversion(record._id))?.retries ?? [],
    async retryRefusal(record, _, context) {
      const order = await orderAgain(context, record);
      return order instanceof GraphQLError ? order.message : null;
    },
  },

  Attempt: {
    podName: (attempt) => attempt.pod.name,
    nodeName: (attempt) => attempt.pod.node,
  },

  Mutation: {
    cancelConversion: (_, { id }, { database }) =>
      audited(database, async (session, note) => {
        const known = found(await database.conversions.findOne({ _id: id }, { session }), 'conversion', id);
        // A write by someone else makes the transaction start again, so the compare-and-set cannot miss.
        const record = found(await tryChange(database, known, { type: 'cancel' }, session), 'conversion', id);
        if (record.status !== 'cancelled') {
          throw refusal('NOT_CANCELLABLE', `The conversion has ${record.status} already.`);
        }
        await note({ action: 'conversion.cancelled', accountId: record.accountId, subject: id });
        return record;
      }),
    retryConversion: async (_, { id }, context) =>
      retry(context, found(await context.load.conversion(id), 'conversion', id)),
  },

  Subscription: {
    conversionChanged: {
      subscribe: (_, args, context) => changesOf(context, args),
      resolve: (record: ConversionRecord) => record,
    },
  },
};
