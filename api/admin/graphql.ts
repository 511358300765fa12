import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { RequestHandler } from 'express';
import { createSchema, createYoga } from 'graphql-yoga';
import type { Services } from '../services.ts';
import { type Context, createLoaders } from './context.ts';
import { presentError } from './errors.ts';
import { useLimits } from './limits.ts';
import { accounts } from './resolvers/accounts.ts';
import { auditLog } from './resolvers/audit-log.ts';
import { classes } from './resolvers/classes.ts';
import { conversions } from './resolvers/conversions.ts';
import { files } from './resolvers/files.ts';
import { followUps } from './resolvers/follow-ups.ts';
import { keys } from './resolvers/keys.ts';
import { pipelines } from './resolvers/pipelines.ts';
import { stats } from './resolvers/stats.ts';
import { values } from './resolvers/values.ts';
import type { Resolvers } from './schema.generated.ts';
import { accessOf } from './tokens.ts';

const MAX_BODY_BYTES = 100_000;

const access: Resolvers = { Query: { canMutate: (_, __, { canMutate }) => canMutate } };

export function graphqlHandler(services: Services): RequestHandler {
  const load = createLoaders(services.database);
  const yoga = createYoga<object, Context>({
    schema: createSchema<Context>({
      typeDefs: readFileSync(join(import.meta.dirname, 'schema.graphql'), 'utf8'),
      resolvers: [values, access, accounts, keys, conversions, pipelines, followUps, files, classes, stats, auditLog],
    }),
    context: ({ request }) => ({
      ...services,
      load,
      canMutate: accessOf(request.headers.get('authorization'), services.settings) === 'write',
      requestId: randomUUID(),
    }),
    plugins: [useLimits()],
    maskedErrors: { maskError: (error) => presentError(error, services.log) },
    maxRequestBodySize: MAX_BODY_BYTES,
    // By default Yoga allows any origin, and serves pages that load from a CDN.
    cors: false,
    graphiql: false,
    landingPage: false,
    multipart: false,
    logging: false,
  });
  return (request, response) => yoga(request, response);
}
