import { readFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import {
  type LinkRequest,
  Orders,
  OutputAddress,
  type OutputRequest,
  type Progress,
  type Readiness,
  type Report,
} from '../core/worker-protocol.ts';
import { Interruption } from './engine.ts';
import { exchange, persist, Setback } from './http.ts';
import { log } from './log.ts';

/** Longer than the gateway holds a long poll, or waits for a link. */
const POLL_SILENCE_MS = 35_000;
const SILENCE_MS = 15_000;
/** With the pauses between them, about five seconds. */
const MAX_FAULTS = 9;
/** Compiling a schema takes longer than a worker will ever spend parsing with it. */
const UNCOMPILED = { jitless: true };

/** The attempt is no longer this worker's: it was cancelled, or given up. */
export class Dismissed extends Error {}

/** The gateway keeps answering 500, which is no outage: waiting will not mend it. */
export class GatewayFault extends Interruption {}

/** The controller's gateway. Calls outlast any outage, as only the controller can say that the work is over. */
export class Gateway {
  readonly #url: string;
  readonly #tokenFile: string;

  constructor(url: string, tokenFile: string) {
    this.#url = url.replace(/\/$/, '');
    this.#tokenFile = tokenFile;
  }

  async askForOrders(readiness: Readiness, signal: AbortSignal): Promise<Orders> {
    return Orders.parse(await this.#insist('/assignment', readiness, signal, POLL_SILENCE_MS), UNCOMPILED);
  }

  async askForOutputAddress(request: OutputRequest, signal: AbortSignal): Promise<OutputAddress> {
    return OutputAddress.parse(await this.#insist('/output', request, signal), UNCOMPILED);
  }

  async report(report: Report, signal: AbortSignal): Promise<void> {
    await this.#insist('/result', report, signal);
  }

  /** Tries once: the next heartbeat is its retry. */
  async tellProgress(progress: Progress, signal: AbortSignal): Promise<void> {
    await this.#post('/progress', progress, signal, SILENCE_MS);
  }

  /** Gives the answer unread, whether it holds the bytes or says why there are none. */
  askForLink(request: LinkRequest, signal: AbortSignal): Promise<IncomingMessage> {
    return insist('/link', signal, () => this.#send('/link', request, signal, POLL_SILENCE_MS, [200, 403, 404, 422]));
  }

  #insist(path: string, message: object, signal: AbortSignal, silenceMs = SILENCE_MS): Promise<unknown> {
    return insist(path, signal, () => this.#post(path, message, signal, silenceMs));
  }

  async #post(path: string, message: object, signal: AbortSignal, silenceMs: number): Promise<unknown> {
    return JSON.parse(await bodyOf(await this.#send(path, message, signal, silenceMs, [200])));
  }

  async #send(
    path: string,
    message: object,
    signal: AbortSignal,
    silenceMs: number,
    expected: number[],
  ): Promise<IncomingMessage> {
    // The kubelet renews the token in place.
    const token = readFileSync(this.#tokenFile, 'utf8').trim();
    const response = await exchange(this.#url + path, {
      method: 'POST',
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      signal,
      silenceMs,
      send: (request) => request.end(JSON.stringify(message)),
    });
    if (expected.includes(response.statusCode ?? 0)) return response;
    const body = await bodyOf(response);
    if (response.statusCode === 410) throw new Dismissed();
    if (response.statusCode === 500) throw new GatewayFault(`the gateway answered ${path} with 500`);
    const problem = `${response.statusCode} ${body.slice(0, 200)}`;
    throw response.statusCode === 400 ? new Error(problem) : new Setback(problem);
  }
}

function insist<Answer>(path: string, signal: AbortSignal, call: () => Promise<Answer>): Promise<Answer> {
  const warn = ({ message: reason }: Setback): void => log('warn', 'the gateway is away', { path, reason });
  let faults = 0;
  const counted = (): Promise<Answer> =>
    call().catch((error: unknown) => {
      if (!(error instanceof GatewayFault)) throw error;
      faults += 1;
      throw faults < MAX_FAULTS ? new Setback(error.message) : error;
    });
  return persist(counted, Infinity, signal, warn);
}

function bodyOf(response: IncomingMessage): Promise<string> {
  return text(response).catch((error: Error) => Promise.reject(new Setback(error.message)));
}
