import { pageById } from '../pages.ts';
import type { Resolvers } from '../schema.generated.ts';

export const files: Resolvers = {
  Query: {
    file: (_, { id }, { load }) => load.file(id),
    files: (_, args, { database }) => pageById(database.files, { accountId: args.accountId ?? undefined }, args),
  },

  File: {
    id: (file) => file._id,
    account: (file, _, { load }) => load.account(file.accountId),
    mimeType: (file) => file.mime,
    sizeBytes: (file) => file.size,
  },

  ConversionFile: {
    mimeType: (facts) => facts.mime,
    sizeBytes: (facts) => facts.size,
    file: (facts, _, { load }) => load.file(facts.fileId),
  },
};
