import { z } from 'zod';
import { newId } from '../../../core/ids.ts';
import { type ApiKey, SCHEMA_VERSION, SCOPES } from '../../../core/records/types.ts';
import { hashSecret, newSecret } from '../../api-keys.ts';
import { audited } from '../audited.ts';
import { checked, found, refusal } from '../errors.ts';
import type { Resolvers } from '../schema.generated.ts';
import { label } from './accounts.ts';

const PREFIX_LENGTH = 9;

const rate = z
  .int()
  .min(1, 'must be at least 1')
  .nullish()
  .transform((perMinute) => perMinute ?? undefined);

const scopes = z.array(z.enum(SCOPES, `must be one of ${SCOPES.join(', ')}`)).transform((given) => [...new Set(given)]);

const ScopeChanges = z.object({ addScopes: scopes.default([]), removeScopes: scopes.default([]) });

const KeySettings = z.object({
  name: label,
  scopes,
  requestsPerMinute: rate,
  conversionsPerMinute: rate,
});

export const keys: Resolvers = {
  ApiKey: {
    id: (key) => key._id,
    account: (key, _, { load }) => load.account(key.accountId),
  },

  Mutation: {
    createApiKey(_, { input }, { database, settings }) {
      const { accountId } = input;
      const details = checked(KeySettings, input);
      const secret = newSecret();
      const apiKey: ApiKey = {
        _id: newId('apiKey'),
        schema: SCHEMA_VERSION,
        accountId,
        ...details,
        hash: hashSecret(secret),
        prefix: secret.slice(0, PREFIX_LENGTH),
        createdAt: new Date(),
      };
      return audited(database, async (session, note) => {
        const account = found(await database.accounts.findOne({ _id: accountId }, { session }), 'account', accountId);
        if (account.tier === 'free' && !settings.allowFreeTier) {
          throw refusal('FORBIDDEN', 'A free account gets no key. Raise its tier, or turn on allowFreeTier.');
        }
        await database.apiKeys.insertOne(apiKey, { session });
        await note({ action: 'api_key.created', accountId, subject: apiKey._id, details });
        return { apiKey, secret };
      });
    },
    updateApiKey: (_, { id, input }, { database }) =>
      audited(database, async (session, note) => {
        const before = found(await database.apiKeys.findOne({ _id: id }, { session }), 'API key', id);
        if (before.revokedAt) throw refusal('BAD_USER_INPUT', 'The key is revoked, and that is final. Make a new one.');
        const key = { ...before, ...checked(KeySettings, { ...before, ...input }) };
        const { addScopes, removeScopes } = checked(ScopeChanges, input);
        key.scopes = [...new Set([...key.scopes, ...addScopes])].filter((scope) => !removeScopes.includes(scope));
        await database.apiKeys.replaceOne({ _id: id }, key, { session });
        await note({ action: 'api_key.updated', accountId: key.accountId, subject: id, details: { ...input } });
        return key;
      }),
    revokeApiKey: (_, { id }, { database }) =>
      audited(database, async (session, note) => {
        const update = { $min: { revokedAt: new Date() } };
        const stored = await database.apiKeys.findOneAndUpdate({ _id: id }, update, {
          session,
          returnDocument: 'after',
        });
        const key = found(stored, 'API key', id);
        await note({ action: 'api_key.revoked', accountId: key.accountId, subject: id });
        return key;
      }),
  },
};
