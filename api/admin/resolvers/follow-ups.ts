import { exportOf } from '../../../core/records/follow-ups.ts';
import { deliverAgain, nextTryOf } from '../../../core/records/webhooks.ts';
import { audited } from '../audited.ts';
import { found } from '../errors.ts';
import { pageById } from '../pages.ts';
import type { Resolvers } from '../schema.generated.ts';

export const followUps: Resolvers = {
  Query: {
    webhooks: (_, args, { database }) => pageById(database.webhooks, { accountId: args.accountId ?? undefined }, args),
    deliveries(_, args, { database }) {
      const { accountId, webhookId, status } = args;
      const filter = {
        accountId: accountId ?? undefined,
        webhookId: webhookId ?? undefined,
        status: status ?? undefined,
      };
      return pageById(database.deliveries, filter, args);
    },
    exports: (_, args, { database }) => pageById(database.conversions, { 'export.status': args.status }, args),
  },

  Conversion: {
    export(record) {
      const shown = exportOf(record);
      const isDue = shown?.status === 'pending' && !record.active;
      return shown && { ...shown, nextTryAt: isDue ? record.followUp?.dueAt : undefined };
    },
  },

  Webhook: {
    id: (webhook) => webhook._id,
    account: (webhook, _, { load }) => load.account(webhook.accountId),
    origin: (webhook) => new URL(webhook.url).origin,
  },

  Delivery: {
    id: (delivery) => delivery._id,
    account: (delivery, _, { load }) => load.account(delivery.accountId),
    webhook: (delivery, _, { load }) => load.webhook(delivery.webhookId),
    event: (delivery) => delivery.type,
    subjectId: (delivery) => delivery.subject,
    nextTryAt: nextTryOf,
  },

  Mutation: {
    retryDelivery: (_, { id }, { database }) =>
      audited(database, async (session, note) => {
        const delivery = found(await deliverAgain(database, { _id: id }, session), 'delivery', id);
        await note({ action: 'delivery.retried', accountId: delivery.accountId, subject: id });
        return delivery;
      }),
  },
};
