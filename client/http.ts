/** One HTTP exchange. It is not `fetch`, which gives up on an answer that takes five minutes, as a finalize may. */
import { type IncomingMessage, type OutgoingHttpHeaders, request as plainRequest } from 'node:http';
import { request as secureRequest } from 'node:https';
import { Readable } from 'node:stream';
import { RemoldError } from './errors.ts';

/** With no deadline, only TCP's probes notice a peer that has vanished. */
const KEEP_ALIVE_MS = 30_000;

export interface Exchange {
  method?: string;
  headers?: OutgoingHttpHeaders;
  body?: string | AsyncIterable<Uint8Array>;
  signal?: AbortSignal;
  /** How long the server may be silent. For ever if absent. */
  silenceMs?: number;
}

/** Resolves with the head of the answer. A failure of `body` itself is passed on as it is. */
export function send(url: URL, { method, headers, body, signal, silenceMs = 0 }: Exchange): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const request = (url.protocol === 'https:' ? secureRequest : plainRequest)(url, { method, headers });
    // Node's own `signal` option can destroy a kept-alive socket that has gone on to serve another request.
    const abort = (): void => void request.destroy(new Error('aborted'));
    signal?.addEventListener('abort', abort);
    request.once('close', () => signal?.removeEventListener('abort', abort));
    request.setSocketKeepAlive(true, KEEP_ALIVE_MS);
    request.setTimeout(silenceMs, () => silenceMs > 0 && request.destroy(new Error('it fell silent')));
    request.on('error', (error) => reject(signal?.aborted ? signal.reason : networkError(url, error)));
    request.once('response', resolve);
    if (typeof body !== 'object') return void request.end(body);
    const source = Readable.from(body, { objectMode: false });
    source.once('error', (error) => {
      reject(error);
      request.destroy();
    });
    request.once('close', () => source.destroy());
    // A store may refuse an upload before it has read it.
    request.once('response', (response) => response.once('end', () => request.writableEnded || request.destroy()));
    source.pipe(request);
  });
}

export async function* chunksOf(url: URL, response: IncomingMessage, signal?: AbortSignal): AsyncIterable<Buffer> {
  try {
    yield* response as AsyncIterable<Buffer>;
  } catch (error) {
    signal?.throwIfAborted();
    throw networkError(url, error as Error);
  }
}

export async function textOf(url: URL, response: IncomingMessage, signal?: AbortSignal): Promise<string> {
  const chunks = [];
  for await (const chunk of chunksOf(url, response, signal)) chunks.push(chunk);
  return Buffer.concat(chunks).toString();
}

export function retryAfterOf({ headers }: IncomingMessage): number | undefined {
  const text = headers['retry-after'] ?? '';
  const seconds = /^\d+$/.test(text) ? Number(text) : Math.ceil((Date.parse(text) - Date.now()) / 1000);
  return seconds > 0 ? seconds : undefined;
}

/** It names only the origin: the rest of a presigned address is a credential. */
function networkError({ origin }: URL, cause: NodeJS.ErrnoException): RemoldError {
  const reason = cause.message.trim() || cause.code;
  const wasCut = [undefined, 'ECONNRESET', 'EPIPE'].includes(cause.code) || /^(read|write) ETIME/.test(cause.message);
  return wasCut
    ? new RemoldError('connection_lost', `The connection to ${origin} was lost (${reason}).`, { cause })
    : new RemoldError('unreachable', `${origin} cannot be reached (${reason}).`, { cause });
}
