/** How the body of a request arrives: when it is asked for, and how long it may take. */
import type { IncomingMessage, ServerResponse } from 'node:http';
import { ARRIVAL_MS } from '../../core/program.ts';
import { ApiError } from './errors.ts';
import { paced, PACE_RULE } from './pace.ts';

/** A body that may be a large file. The client is not asked for it until `read`. */
export interface Upload {
  headers: IncomingMessage['headers'];
  read(): AsyncIterable<Buffer>;
}

const deadlines = new WeakMap<IncomingMessage, NodeJS.Timeout>();

/** Takes the place of Node's `requestTimeout`, which no single request can lift. It also ends the rest of a refused body. */
export function expectSoon(request: IncomingMessage, response: ServerResponse): void {
  if (!request.headers['content-length'] && !request.headers['transfer-encoding']) return;
  const timer = setTimeout(() => {
    if (request.complete) return;
    if (!response.headersSent) request.socket.write('HTTP/1.1 408 Request Timeout\r\nConnection: close\r\n\r\n');
    request.socket.destroy();
  }, ARRIVAL_MS).unref();
  deadlines.set(request, timer);
  request.once('end', () => clearTimeout(timer));
}

/** A client that has asked first is told to go ahead only now, so that a refusal costs it no upload. */
export function invite(request: IncomingMessage, response: ServerResponse): void {
  if (request.headers.expect) response.writeContinue();
}

export function uploadOf(request: IncomingMessage, response: ServerResponse): Upload {
  async function* read(): AsyncIterable<Buffer> {
    clearTimeout(deadlines.get(request));
    invite(request, response);
    try {
      yield* paced(request.iterator({ destroyOnReturn: false }), stalled);
    } catch (error) {
      throw error instanceof ApiError ? error : new ApiError('invalid_request', 'The body was cut off.');
    } finally {
      // Many clients read no answer until they have sent everything.
      expectSoon(request.resume(), response);
    }
  }
  return { headers: request.headers, read };
}

function stalled(): ApiError {
  return new ApiError('upload_stalled', `The upload ${PACE_RULE}.`, { headers: { Connection: 'close' } });
}
