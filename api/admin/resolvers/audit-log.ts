import { pageById } from '../pages.ts';
import type { Resolvers } from '../schema.generated.ts';

export const auditLog: Resolvers = {
  Query: {
    auditLog: (_, args, { database }) => pageById(database.audit, { accountId: args.accountId ?? undefined }, args),
  },

  AuditEntry: {
    id: (entry) => entry._id,
    account: ({ accountId }, _, { load }) => (accountId ? load.account(accountId) : null),
    apiKey: ({ action, subject, actor }, _, { load }) => load.apiKey(action.startsWith('api_key.') ? subject : actor),
  },
};
