import type { RequestListener } from 'node:http';
import express, { type ErrorRequestHandler } from 'express';
import type { Services } from '../services.ts';
import { consoleRouter } from './console.ts';
import { presentError } from './errors.ts';
import { graphqlHandler } from './graphql.ts';
import { requireToken } from './tokens.ts';

/** The admin port: GraphQL for those who hold a token, and for anyone the metrics and the console's code. */
export function createAdminApp(services: Services): RequestListener {
  const { registry, settings, log } = services;
  const onError: ErrorRequestHandler = (error, _request, response, _next) => {
    response.status(500).json({ errors: [presentError(error, log)] });
  };
  return express()
    .disable('x-powered-by')
    .use((_request, response, next) => {
      response.set('X-Content-Type-Options', 'nosniff');
      next();
    })
    .get('/metrics', async (_request, response) => {
      response.setHeader('Content-Type', registry.contentType).end(await registry.metrics());
    })
    .all('/graphql', requireToken(settings), graphqlHandler(services))
    .use(consoleRouter())
    .use((_request, response) => void response.status(404).type('text').send('Try /, /graphql or /metrics.\n'))
    .use(onError);
}
