import { hash, timingSafeEqual } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { RequestListener } from 'node:http';
import { join } from 'node:path';
import express from 'express';
import { createSchema, createYoga } from 'graphql-yoga';
import { newId } from '../../core/ids.ts';
import { audit } from '../../core/records/audit.ts';
import { jobNameOf } from '../../core/records/lifecycle.ts';
import { type ApiKey, SCHEMA_VERSION, type Tier } from '../../core/records/types.ts';
import { bearerToken, hashSecret, newSecret } from '../api-keys.ts';
import type { Services } from '../services.ts';
import { found, refusal } from './errors.ts';

type KeyInput = Pick<ApiKey, 'accountId' | 'name' | 'scopes'>;

function mutations({
  database,
  settings,
}: Services): Record<string, (parent: unknown, args: never) => Promise<unknown>> {
  const note = (action: string, accountId: string, subject: string): Promise<void> =>
    audit(database, { action, actor: 'admin', accountId, subject, details: {} });
  return {
    async createAccount(_, { input }: { input: { name: string; tier: Tier } }) {
      const account = { _id: newId('account'), schema: SCHEMA_VERSION, ...input, createdAt: new Date() };
      await database.accounts.insertOne(account);
      await note('account.created', account._id, account._id);
      return account;
    },
    async setAccountTier(_, { id, tier }: { id: string; tier: Tier }) {
      const account = found(await database.accounts.findOneAndUpdate({ _id: id }, { $set: { tier } }), 'account', id);
      await note('account.tier_changed', id, id);
      return { ...account, tier };
    },
    async createApiKey(_, { input }: { input: KeyInput }) {
      const account = found(await database.accounts.findOne({ _id: input.accountId }), 'account', input.accountId);
      if (account.tier === 'free' && !settings.allowFreeTier) throw refusal('FORBIDDEN', 'A free account gets no key.');
      const secret = newSecret();
      const apiKey = {
        _id: newId('apiKey'),
        schema: SCHEMA_VERSION,
        ...input,
        hash: hashSecret(secret),
        prefix: secret.slice(0, 8),
        createdAt: new Date(),
      };
      await database.apiKeys.insertOne(apiKey);
      await note('api_key.created', account._id, apiKey._id);
      return { apiKey, secret };
    },
    async revokeApiKey(_, { id }: { id: string }) {
      const key = found(
        await database.apiKeys.findOneAndUpdate({ _id: id }, { $min: { revokedAt: new Date() } }),
        'API key',
        id,
      );
      await note('api_key.revoked', key.accountId, id);
      return key;
    },
  };
}

export function createAdminApp(services: Services): RequestListener {
  const { database, settings, registry } = services;
  const id = ({ _id }: { _id: string }): string => _id;
  const schema = createSchema({
    typeDefs: readFileSync(join(import.meta.dirname, 'schema.graphql'), 'utf8'),
    resolvers: {
      Tier: { FREE: 'free', PRO: 'pro', MAX: 'max' },
      Account: { id },
      ApiKey: { id },
      AuditEntry: { id },
      Conversion: { id, jobName: jobNameOf },
      Mutation: mutations(services),
      Query: {
        conversion: (_, args: { id: string }) => database.conversions.findOne({ _id: args.id }),
        async auditLog(_, { accountId, first = 50, after }: { accountId?: string; first?: number; after?: string }) {
          const filter = { accountId, ...(after && { _id: { $lt: after } }) };
          const rows = await database.audit.find(filter, { sort: { _id: -1 }, limit: first + 1 }).toArray();
          const nodes = rows.slice(0, first);
          return { nodes, pageInfo: { hasNextPage: rows.length > first, endCursor: nodes.at(-1)?._id } };
        },
      },
    },
  });
  const yoga = createYoga({ schema, cors: false, graphiql: false });
  const digest = (token = ''): Buffer => hash('sha256', token, 'buffer');
  return express()
    .get(
      '/metrics',
      async (_request, response) => void response.type(registry.contentType).send(await registry.metrics()),
    )
    .all('/graphql', async (request, response) => {
      if (timingSafeEqual(digest(bearerToken(request.headers.authorization)), digest(settings.adminToken)))
        await yoga(request, response);
      else
        response.status(401).json({ errors: [refusal('UNAUTHENTICATED', 'Send the admin token as a bearer token.')] });
    });
}
