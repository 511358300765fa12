/** A worker's HTTP. It uses `node:http`, which loads far sooner than `fetch`, and sets no limit on a long transfer. */
import type { ClientRequest, IncomingMessage, RequestOptions } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';

const FIRST_RETRY_MS = 50;
const MAX_RETRY_MS = 1000;

/** An `import` would read every export, and `WebSocket` loads all of `fetch`: a fifth of a worker's start. */
const builtinHttp = process.getBuiltinModule('node:http');

export interface Exchange extends Pick<RequestOptions, 'method' | 'headers' | 'signal'> {
  /** How long the connection may be silent. */
  silenceMs: number;
  /** Writes the body and ends the request. */
  send?: (request: ClientRequest) => unknown;
}

/** Something that the next try may not meet. */
export class Setback extends Error {}

export function exchange(url: string, { silenceMs, send, ...options }: Exchange): Promise<IncomingMessage> {
  const { request: open } = url.startsWith('https:') ? process.getBuiltinModule('node:https') : builtinHttp;
  return new Promise((resolve, reject) => {
    const request = open(url, { ...options, timeout: silenceMs }, resolve);
    request.on('timeout', () => request.destroy(new Error(`no answer for ${silenceMs} ms`)));
    request.on('error', (error) => reject(new Setback(error.message)));
    Promise.resolve(send ? send(request) : request.end()).catch((error: Error) => request.destroy(error));
  });
}

/** Repeats `action` while it meets setbacks, for `seconds` from the first of them. */
export async function persist<Result>(
  action: () => Promise<Result>,
  seconds: number,
  signal: AbortSignal,
  onSetback?: (setback: Setback) => void,
): Promise<Result> {
  let giveUpAt: number | undefined;
  for (let tries = 0; ; tries += 1) {
    try {
      return await action();
    } catch (error) {
      signal.throwIfAborted();
      giveUpAt ??= Date.now() + seconds * 1000;
      if (!(error instanceof Setback) || Date.now() > giveUpAt) throw error;
      if (tries === 0) onSetback?.(error);
    }
    await sleep(Math.min(FIRST_RETRY_MS * 2 ** tries, MAX_RETRY_MS), undefined, { signal }).catch(() => {});
    signal.throwIfAborted();
  }
}
