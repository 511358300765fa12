/** The public port. */
import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import express, { type Express, type NextFunction, type Request, type RequestHandler, type Response } from 'express';
import type { Document } from 'openapi-backend';
import { parse } from 'yaml';
import type { Services } from '../services.ts';
import { createAuthenticator } from './auth.ts';
import { type Arrival, createBackend } from './backend.ts';
import { readBody } from './body.ts';
import { docsRouter } from './docs.ts';
import { ApiError, quote, toApiError, unavailable } from './errors.ts';
import { createMetrics, type RestMetrics } from './metrics.ts';
import type { Reply } from './operation.ts';
import { Rates } from './rates.ts';

/** `started` resolves once the database is known to be usable. Until then only the probes and the docs answer. */
export async function createPublicApp(services: Services, started: Promise<void>): Promise<Express> {
  const definition = parse(await readFile(new URL('../openapi.yaml', import.meta.url), 'utf8')) as Document;
  const metrics = createMetrics(services);
  let hasStarted = false;
  void started.then(() => (hasStarted = true));

  const app = express().disable('x-powered-by').disable('etag');
  app.use(identify);
  app.use('/v1', (_request, _response, next) => next(hasStarted ? undefined : unavailable('The database')));
  app.use('/v1', await createRestHandler(services, structuredClone(definition), metrics));
  app.get('/healthz', (_request, response) => void response.json({ status: 'ok' }));
  // An outage behind the API leaves it ready: a 503 with Retry-After serves a client better than no endpoint.
  app.get('/readyz', (_request, response) => {
    if (!hasStarted || services.draining.aborted) throw unavailable('This replica');
    response.json({ status: 'ok' });
  });
  app.use(docsRouter(definition));
  app.use((request) => {
    throw new ApiError('not_found', `There is no route ${quote(request.path)}. The API is under /v1.`);
  });
  app.use((error: unknown, _request: Request, response: Response, _next: NextFunction) => {
    const { status, code, message, details, headers } = toApiError(error instanceof URIError ? BAD_ADDRESS : error);
    metrics.rejections.inc({ code });
    if (status >= 500 && !(error instanceof ApiError)) {
      services.log[status === 500 ? 'error' : 'warn']({ err: error, requestId: requestIdOf(response) }, 'call failed');
    }
    send(response, { status, headers, body: { error: { code, message, details } } });
  });
  return app;
}

/** As proxies log a call whose client did not wait for the answer. */
const CLIENT_LEFT = 499;
const POLL_PATH = /^\/v1\/conversions\/(?!bulk$)[^/]+\/?$/;
const BAD_ADDRESS = new ApiError('invalid_request', 'The path is not validly percent-encoded.');

async function createRestHandler(
  services: Services,
  definition: Document,
  metrics: RestMetrics,
): Promise<RequestHandler> {
  const rates = new Rates(services);
  const authenticate = createAuthenticator(services);
  const backend = await createBackend(services, rates, definition);

  return async (request, response) => {
    const requestId = requestIdOf(response);
    const labels = { operation: 'none' };
    const stopTimer = metrics.requests.startTimer();
    const onClose = (callback: () => void): void => void response.once('close', callback);
    const [path = '', search] = request.originalUrl.split('?', 2);
    // Any other parameter, such as a cache buster, is ignored.
    const wait = search && POLL_PATH.test(path) ? new URLSearchParams(search).get('wait') : null;
    onClose(() => {
      const operation = wait && labels.operation === 'getConversion' ? 'waitForConversion' : labels.operation;
      const { method } = request;
      const status = response.headersSent ? response.statusCode : CLIENT_LEFT;
      const ms = Math.round(stopTimer({ operation, status }) * 1000);
      services.log[method === 'GET' ? 'debug' : 'info']({ requestId, method, path, status, ms }, 'call');
    });

    const caller = await authenticate(request.headers);
    await rates.chargeRequest(caller);
    const body = request.method === 'POST' ? await readBody(request, response) : undefined;
    const headers = { 'content-type': 'application/json', ...pick(request, 'idempotency-key') };
    const query: Record<string, string> = wait === null ? {} : { wait };
    const routed = { method: request.method, path, headers, body, query };
    const arrival: Arrival = { caller, requestId, onClose, labels };
    send(response, (await backend.handleRequest(routed, arrival)) as Reply<unknown>);
  };
}

function pick(request: Request, header: string): Record<string, string> {
  const value = request.get(header);
  return value === undefined ? {} : { [header]: value };
}

/** A proxy's own id is kept, so that its log and ours can be joined. */
function identify(request: Request, response: Response, next: NextFunction): void {
  const given = request.get('x-request-id');
  response.setHeader('X-Request-Id', given && /^[\w.:-]{1,100}$/.test(given) ? given : randomUUID());
  next();
}

function requestIdOf(response: Response): string {
  return String(response.getHeader('X-Request-Id'));
}

function send(response: Response, { status, headers, body }: Reply<unknown>): void {
  const json = body === undefined ? undefined : JSON.stringify(body);
  const content = json && {
    'Content-Type': 'application/json; charset=utf-8',
    'Content-Length': Buffer.byteLength(json),
  };
  response.writeHead(status, {
    'Cache-Control': 'no-store',
    'X-Content-Type-Options': 'nosniff',
    ...content,
    ...headers,
  });
  response.end(json);
}
