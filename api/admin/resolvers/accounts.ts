import { z } from 'zod';
import { newId } from '../../../core/ids.ts';
import { SCHEMA_VERSION } from '../../../core/records/types.ts';
import { dayOf, MAX_DAYS, usageByDay } from '../../rest/usage.ts';
import { audited } from '../audited.ts';
import { eraseAccount } from '../erase.ts';
import { checked, found } from '../errors.ts';
import { pageById } from '../pages.ts';
import type { Resolvers } from '../schema.generated.ts';

const line = z
  .string()
  .trim()
  .max(200, 'must be at most 200 characters')
  .regex(/^\P{Cc}*$/u, 'must hold no control characters');
export const label = line.min(1, 'must not be empty');

const DAYS = `must be from 1 to ${MAX_DAYS}`;
const Days = z.object({ last: z.int(DAYS).min(1, DAYS).max(MAX_DAYS, DAYS) });

export const accounts: Resolvers = {
  Query: {
    account: (_, { id }, { load }) => load.account(id),
    accounts(_, args, { database }) {
      const { search } = checked(z.object({ search: line.nullish() }), args);
      // A page shows a run of spaces as one.
      const pattern = search?.replaceAll(/[\\^$.*+?()[\]{}|]/g, '\\$&').replaceAll(/ +/g, ' +');
      const filter = search
        ? { $or: [{ _id: search.toLowerCase() }, { name: { $regex: pattern, $options: 'i' } }] }
        : {};
      return pageById(database.accounts, filter, args);
    },
  },

  Account: {
    id: (account) => account._id,
    apiKeys: async (account, _, { load }) => (await load.keysOfAccount(account._id))?.keys ?? [],
    async usage({ _id }, _, { load }) {
      const [conversions, files] = await Promise.all([load.conversionsOfAccount(_id), load.filesOfAccount(_id)]);
      return { conversions: 0, unfinished: 0, failed: 0, files: 0, storedBytes: 0, ...conversions, ...files };
    },
    async days({ _id }, args, { database }) {
      const today = dayOf(new Date());
      const days = await usageByDay(database, _id, today - checked(Days, args).last + 1, today);
      return days.map((day) => ({
        ...day,
        since: new Date(day.date),
        inputBytes: day.input_bytes,
        outputBytes: day.output_bytes,
        runSeconds: day.duration_ms / 1000,
      }));
    },
    erasureStartedAt: async ({ _id }, _, { load }) => (await load.erasureOfAccount(_id))?.startedAt,
  },

  Mutation: {
    createAccount(_, { input }, { database }) {
      const details = { ...checked(z.object({ name: label }), input), tier: input.tier };
      const account = { _id: newId('account'), schema: SCHEMA_VERSION, ...details, createdAt: new Date() };
      return audited(database, async (session, note) => {
        await database.accounts.insertOne(account, { session });
        await note({ action: 'account.created', accountId: account._id, subject: account._id, details });
        return account;
      });
    },
    setAccountTier: (_, { id, tier }, { database }) =>
      audited(database, async (session, note) => {
        const stored = await database.accounts.findOneAndUpdate({ _id: id }, { $set: { tier } }, { session });
        const before = found(stored, 'account', id);
        const details = { from: before.tier, to: tier };
        await note({ action: 'account.tier_changed', accountId: id, subject: id, details });
        return { ...before, tier };
      }),
    async eraseAccount(_, { id }, context) {
      await eraseAccount(context, id);
      return { id };
    },
  },
};
