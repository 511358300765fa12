/** The port that workers call. */
import express, { type Express, type NextFunction, type Request, type RequestHandler, type Response } from 'express';
import type { ZodType } from 'zod';
import { absentServer } from '../../core/unavailable.ts';
import { LinkRequest, OutputRequest, Progress, Readiness, Report } from '../../core/worker-protocol.ts';
import type { Services } from '../world.ts';
import { giveOrders } from './assignments.ts';
import { createIdentifier, type Worker } from './identity.ts';
import { LinkFetcher } from './links.ts';
import { Gone, reserveOutput, takeProgress, takeResult } from './reports.ts';

type Handler<Message> = (services: Services, worker: Worker, message: Message, signal: AbortSignal) => Promise<object>;

type Responder<Message> = (
  worker: Worker,
  message: Message,
  response: Response,
  signal: AbortSignal,
) => Promise<unknown>;

export function createGateway(services: Services, draining: AbortSignal): Express {
  const identify = createIdentifier(services);
  const links = new LinkFetcher(services);

  function route<Message>(schema: ZodType<Message>, handle: Handler<Message>): RequestHandler {
    return guarded(schema, async (worker, message, response, signal) =>
      response.json(await handle(services, worker, message, signal)),
    );
  }

  function guarded<Message>(schema: ZodType<Message>, respond: Responder<Message>): RequestHandler {
    return async (request, response) => {
      const over = new AbortController();
      const end = (): void => over.abort('closed');
      draining.addEventListener('abort', end, { signal: over.signal });
      response.once('close', end);
      if (draining.aborted) end();
      const token = /^Bearer (.+)$/.exec(request.headers.authorization ?? '')?.[1];
      const worker = token && (await identify(token));
      const message = schema.safeParse(request.body);
      if (!worker) response.status(401).json({ error: 'This is not the token of a worker pod.' });
      else if (!message.success) response.status(400).json({ error: message.error.message });
      else await respond(worker, message.data, response, over.signal);
    };
  }

  return express()
    .disable('x-powered-by')
    .disable('etag')
    .use(express.json({ limit: '512kb' }))
    .post('/assignment', route(Readiness, giveOrders))
    .post('/progress', route(Progress, takeProgress))
    .post('/output', route(OutputRequest, reserveOutput))
    .post('/link', guarded(LinkRequest, links.answer.bind(links)))
    .post('/result', route(Report, takeResult))
    .use((error: Error, { path }: Request, response: Response, _next: NextFunction) => {
      if (error instanceof Gone) response.status(410).json({ error: error.message });
      else if ('expose' in error) response.status(400).json({ error: error.message });
      else if (absentServer(error)) {
        services.log.warn({ err: error, path }, 'gateway call put off');
        // On a new connection the worker may meet a replica that is not cut off.
        response.status(503).set('Connection', 'close').json({ error: 'Try again.' });
      } else {
        services.log.error({ err: error, path }, 'gateway call failed');
        response.status(500).json({ error: "The gateway failed. See the controller's log." });
      }
    });
}
