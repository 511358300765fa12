/** What the API and the controller share as processes: the log, ports, start-up and shutdown. */
import { once } from 'node:events';
import { createServer, type RequestListener, type Server, type ServerOptions } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Logger, pino, stdTimeFunctions } from 'pino';
import { StartupError } from './settings.ts';
import { absentServer } from './unavailable.ts';

export type { Logger };

/** Only these fields: an error of a parser or a client library may carry a request's body. */
function describeError(error: unknown): object {
  if (!(error instanceof Error)) return { message: String(error) };
  const stack = absentServer(error) ? undefined : error.stack;
  return {
    type: error.name,
    message: error.message,
    stack,
    cause: error.cause ? describeError(error.cause) : undefined,
  };
}

/** Runs `start`, and on SIGTERM or SIGINT the function that it returned. */
export async function runProgram(name: string, start: (log: Logger) => Promise<() => Promise<void>>): Promise<void> {
  const log = pino({
    base: { component: name },
    timestamp: stdTimeFunctions.isoTime,
    formatters: { level: (level) => ({ level }) },
    serializers: { err: describeError },
  });
  try {
    const stop = await start(log);
    log.info('started');
    await new Promise((resolve) => process.on('SIGTERM', resolve).on('SIGINT', resolve));
    log.info('draining');
    await stop();
    process.exit(0);
  } catch (error) {
    log.fatal(error instanceof StartupError ? {} : { err: error }, error instanceof Error ? error.message : 'failed');
    process.exit(1);
  }
}

/** Tries a step of start-up until the servers that it needs are there. */
export async function patiently(log: Logger, step: () => Promise<void>): Promise<void> {
  for (;;) {
    try {
      return await step();
    } catch (error) {
      if (!absentServer(error)) throw error;
      log.warn({ err: error }, 'waiting for a server');
      await sleep(500);
    }
  }
}

/** A request without a file that takes longer to arrive has stalled. Its answer may take any time. */
export const ARRIVAL_MS = 10_000;

const SERVER_OPTIONS: ServerOptions = {
  // Longer than the idle time of common proxies, so that it is they who close a connection.
  keepAliveTimeout: 125_000,
  headersTimeout: ARRIVAL_MS,
  connectionsCheckingInterval: 2000,
};

/** A listener that `takesFiles` sets each body's deadline itself, and sends `100 Continue` when it wants one. */
export async function listen(
  listener: RequestListener,
  host: string,
  port: number,
  { takesFiles = false } = {},
): Promise<Server> {
  const server = createServer({ ...SERVER_OPTIONS, requestTimeout: takesFiles ? 0 : ARRIVAL_MS }, listener);
  if (takesFiles) server.on('checkContinue', (request, response) => server.emit('request', request, response));
  await once(server.listen(port, host), 'listening');
  return server;
}

/** Takes no more connections, and gives the calls in flight some time to end. */
export async function drain(server: Server, seconds: number): Promise<void> {
  const closed = once(server.close(), 'close');
  server.prependListener('request', (_request, response) => response.setHeader('Connection', 'close'));
  const closeIdle = setInterval(() => server.closeIdleConnections(), 100);
  const closeAll = setTimeout(() => server.closeAllConnections(), seconds * 1000);
  await closed;
  clearInterval(closeIdle);
  clearTimeout(closeAll);
}
