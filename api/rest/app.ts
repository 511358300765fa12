/** The public port. */
import { randomUUID } from 'node:crypto';
import { pipeline, Readable } from 'node:stream';
import express, { type Express, type NextFunction, type Request, type RequestHandler, type Response } from 'express';
import type { Operation } from 'openapi-backend';
import { type Version, VERSIONS } from '../contract.ts';
import type { Services } from '../services.ts';
import { expectSoon, uploadOf } from './arrival.ts';
import { createAuthenticator } from './auth.ts';
import { type Arrival, createBackend, takesUpload } from './backend.ts';
import { readBody } from './body.ts';
import { docsRouter } from './docs.ts';
import { ApiError, quote, toApiError, unavailable } from './errors.ts';
import { createHandlers } from './handlers.ts';
import { createMetrics, type RestMetrics } from './metrics.ts';
import type { Handlers, Reply } from './operation.ts';
import { Rates } from './rates.ts';

/** `started` resolves once the database is known to be usable. Until then only the probes and the docs answer. */
export async function createPublicApp(services: Services, started: Promise<void>): Promise<Express> {
  const metrics = createMetrics(services);
  const rates = new Rates(services);
  const shared = {
    metrics,
    rates,
    authenticate: createAuthenticator(services),
    handlers: createHandlers(services, rates),
  };
  let hasStarted = false;
  void started.then(() => (hasStarted = true));

  const app = express().disable('x-powered-by').disable('etag');
  app.use((request, response, next) => {
    identify(request, response);
    expectSoon(request, response);
    next();
  });
  app.use(docsRouter(services.store));
  for (const version of VERSIONS) {
    app.use(`/${version}`, (_request, _response, next) => next(hasStarted ? undefined : unavailable('The database')));
    app.use(`/${version}`, await createRestHandler(services, version, shared));
  }
  app.get('/healthz', (_request, response) => void response.json({ status: 'ok' }));
  // An outage behind the API leaves it ready: a 503 with Retry-After serves a client better than no endpoint.
  app.get('/readyz', (_request, response) => {
    if (!hasStarted || services.draining.aborted) throw unavailable('This replica');
    response.json({ status: 'ok' });
  });
  app.use((request) => {
    throw new ApiError('not_found', `There is no route ${quote(request.path)}. The API is under /v1 and /v2.`);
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
/** How long a client may leave an output unread. */
const READER_PATIENCE_MS = 60_000;
const BAD_ADDRESS = new ApiError('invalid_request', 'The path is not validly percent-encoded.');

/** What the versions have in common. */
interface Shared {
  metrics: RestMetrics;
  rates: Rates;
  authenticate: ReturnType<typeof createAuthenticator>;
  handlers: Handlers;
}

async function createRestHandler(
  services: Services,
  version: Version,
  { metrics, rates, authenticate, handlers }: Shared,
): Promise<RequestHandler> {
  const backend = await createBackend(version, handlers);

  return async (request, response) => {
    const requestId = requestIdOf(response);
    const labels = { operation: 'none' };
    const stopTimer = metrics.requests.startTimer();
    const closed = new Promise((resolve) => response.once('close', resolve));
    const onClose = (callback: () => void): void => void closed.then(callback);
    const { method } = request;
    const [path = '', search] = request.originalUrl.split(/\?(.*)/s);
    const hasBody = method === 'POST' || method === 'PATCH';
    const matched = search || hasBody ? backend.matchOperation({ method, path, headers: {} }) : undefined;
    const query = search ? declaredIn(matched, search) : {};
    onClose(() => {
      const operation = query.wait ? labels.operation.replace(/^get/, 'waitFor') : labels.operation;
      const status = response.headersSent ? response.statusCode : CLIENT_LEFT;
      const ms = Math.round(stopTimer({ operation, status }) * 1000);
      services.log[method === 'GET' ? 'debug' : 'info']({ requestId, method, path, status, ms }, 'call');
    });

    const caller = await authenticate(request.headers);
    await rates.chargeRequest(caller);
    const body = hasBody && !takesUpload(matched) ? await readBody(request, response) : undefined;
    const headers = { 'content-type': 'application/json', ...pick(request, 'idempotency-key') };
    const routed = { method, path, headers, body, query: { ...query } };
    const arrival: Arrival = {
      version,
      caller,
      requestId,
      query,
      upload: uploadOf(request, response),
      onClose,
      labels,
    };
    send(response, (await backend.handleRequest(routed, arrival)) as Reply<unknown>);
  };
}

/** Any other parameter, such as a cache buster, is ignored. */
function declaredIn(operation: Operation | undefined, search: string): Record<string, string> {
  const sent = new URLSearchParams(search);
  const names = (operation?.parameters ?? []).flatMap((one) => ('in' in one && one.in === 'query' ? [one.name] : []));
  return Object.fromEntries(names.filter((name) => sent.has(name)).map((name) => [name, sent.get(name) ?? '']));
}

function pick(request: Request, header: string): Record<string, string> {
  const value = request.get(header);
  return value === undefined ? {} : { [header]: value };
}

/** A proxy's own id is kept, so that its log and ours can be joined. */
function identify(request: Request, response: Response): void {
  const given = request.get('x-request-id');
  response.setHeader('X-Request-Id', given && /^[\w.:-]{1,100}$/.test(given) ? given : randomUUID());
}

function requestIdOf(response: Response): string {
  return String(response.getHeader('X-Request-Id'));
}

function send(response: Response, { status, headers, body }: Reply<unknown>): void {
  const json = body === undefined || body instanceof Readable ? undefined : JSON.stringify(body);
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
  // If either side breaks off, the connection closes short of its Content-Length.
  if (body instanceof Readable) pipeline(body, response.setTimeout(READER_PATIENCE_MS), () => {});
  else response.end(json);
}
