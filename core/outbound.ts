/** The one way out: every call to an address that a client chose. No message here repeats an address or a header. */
import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { isIP, type LookupFunction } from 'node:net';
import { unescape } from 'node:querystring';
import type { Readable } from 'node:stream';
import { Agent, type Dispatcher, request } from 'undici';
import { mayConnect, rangesIn } from './outbound-addresses.ts';
import type { SharedSettings } from './settings.ts';

const USES = {
  import: { setting: 'allowImports', name: 'imports', redirects: 5 },
  export: { setting: 'allowExports', name: 'exports', redirects: 0 },
  webhook: { setting: 'allowWebhooks', name: 'webhooks', redirects: 0 },
  link: { setting: 'allowFetchLinks', name: 'the fetching of links', redirects: 5 },
} as const;

export type Use = keyof typeof USES;
export type OutboundSettings = Pick<SharedSettings, 'outboundAllow' | (typeof USES)[Use]['setting']>;

const REDIRECTS = new Set([301, 302, 303, 307, 308]);
/** How long a server may be silent, before its answer or inside it. */
const SILENCE_MS = 30_000;
/** These frame a call, so a client may not set them. */
const OWN_HEADERS = /^(host|connection|keep-alive|upgrade|expect|te|trailer|transfer-encoding|content-length)$/i;
/** What to say of a failure, by the code of its error. The errors' own messages name the host. */
const CAUSES: [code: RegExp, message: string][] = [
  [/^(ENOTFOUND|EAI_)/, 'The host name could not be resolved.'],
  [/^ECONNREFUSED$/, 'The server refused the connection.'],
  [/^E(HOST|NET)UNREACH$/, 'The server cannot be reached.'],
  [/TIMEOUT$|^ETIMEDOUT$/, 'The server was silent for too long.'],
  [/CERT|SIGNATURE/, "The server's certificate is not trusted."],
  [/SSL|TLS|^EPROTO$/, 'The TLS handshake failed.'],
  [/CONTENT_LENGTH_MISMATCH$/, 'The body was not as long as announced.'],
  [/^(ECONNRESET|EPIPE|UND_ERR_SOCKET)$/, 'The server closed the connection too early.'],
];

/**
 * - `invalid`: the address or a header is malformed.
 * - `refused`: the operator does not allow the use, the scheme or the address.
 * - `too_large`: the answer is longer than the call allows.
 * - `failed`: the server could not be reached, or broke off. The same call may succeed later.
 */
export class OutboundError extends Error {
  readonly kind: 'invalid' | 'refused' | 'too_large' | 'failed';

  constructor(kind: OutboundError['kind'], message: string) {
    super(message);
    this.kind = kind;
  }
}

/** Where a client wants a call to go. Both parts are as secret as a password. */
export interface Destination {
  url: string;
  headers?: Record<string, string>;
}

interface Limits {
  /** For all of the call: its redirects, and the reading of the answer. */
  seconds: number;
  signal?: AbortSignal;
}

export interface Download {
  status: number;
  headers: Dispatcher.ResponseData['headers'];
  /** The address that answered, after the redirects. */
  url: URL;
  /** Throws an `OutboundError` unless it arrives whole, in time and within the size. */
  body: AsyncIterable<Buffer>;
  /** Drops the connection, for a caller that does not read the body to its end. */
  close(): void;
}

interface Sending extends Limits {
  method: 'PUT' | 'POST';
  /** The destination's own headers go over these. */
  headers: Record<string, string>;
  body: string | Readable;
}

export class Outbound {
  readonly #settings: OutboundSettings;
  readonly #allowed: string[];
  readonly #agent: Agent;
  /** Lookups share a few threads with the whole process, so a name that hangs must not take more than one. */
  readonly #lookups = new Map<string, Promise<LookupAddress[]>>();

  constructor(settings: OutboundSettings) {
    this.#settings = settings;
    this.#allowed = rangesIn(settings.outboundAllow);
    this.#agent = new Agent({
      connect: { lookup: this.#lookUp, autoSelectFamily: true },
      allowH2: false,
      headersTimeout: SILENCE_MS,
      bodyTimeout: SILENCE_MS,
    });
  }

  /** Throws what can be known without a call. A host's name is judged later, by the addresses that it has then. */
  check(use: Use, { url, headers = {} }: Destination): URL {
    const { setting, name } = USES[use];
    if (!this.#settings[setting]) throw new OutboundError('refused', `The operator has turned off ${name}.`);
    const address = URL.parse(url);
    if (!address) throw new OutboundError('invalid', 'The address is not a URL.');
    if (!/^https?:$/.test(address.protocol)) throw new OutboundError('refused', 'The address must be http or https.');
    const host = address.hostname.replaceAll(/^\[|\]$/g, '');
    if (isIP(host) && !mayConnect(host, this.#allowed)) throw notPublic();
    for (const header of Object.entries(headers)) checkHeader(...header);
    return address;
  }

  /** A GET. Any status is an answer, and the caller judges it. */
  async get(use: Use, from: Destination, limits: Limits & { maxBytes: number }): Promise<Download> {
    const deadline = deadlineOf(limits);
    let url = this.check(use, from);
    let headers = headersOf(url, from);
    for (let followed = 0; ; followed++) {
      const answer = await this.#call(url, { method: 'GET', headers }, deadline);
      const { statusCode: status, headers: answered } = answer;
      const close = (): void => void answer.body.destroy();
      if (!REDIRECTS.has(status) || typeof answered.location !== 'string') {
        return { status, headers: answered, url, body: read(answer, limits.maxBytes, deadline), close };
      }
      close();
      if (followed === USES[use].redirects) {
        throw new OutboundError('failed', `The server redirected more than ${followed} times.`);
      }
      const next = URL.parse(answered.location, url.href);
      if (!next) throw new OutboundError('failed', 'The server redirected to an address that is not a URL.');
      if (next.origin !== url.origin) headers = {};
      url = this.check(use, { url: next.href });
    }
  }

  /** Gives the status of the answer. A redirect is not followed. */
  async send(use: Use, to: Destination, { method, body, headers, ...limits }: Sending): Promise<number> {
    const url = this.check(use, to);
    const deadline = deadlineOf(limits);
    const answer = await this.#call(url, { method, body, headers: { ...headers, ...headersOf(url, to) } }, deadline);
    // A short body is read so that the connection can serve the next call. Nothing in it counts.
    await answer.body.dump({ limit: 16_384, signal: AbortSignal.timeout(1000) }).catch(() => {});
    return answer.statusCode;
  }

  async #call(
    url: URL,
    call: { method: string; headers: Record<string, string>; body?: string | Readable },
    deadline: Deadline,
  ): Promise<Dispatcher.ResponseData> {
    const headers = { 'user-agent': 'Remold', ...call.headers };
    const { signal } = deadline;
    const answer = await request(url, { ...call, headers, signal, dispatcher: this.#agent }).catch(deadline.explain);
    // An error reaches whoever reads the body. One that nobody reads must not end the process.
    answer.body.on('error', () => {});
    return answer;
  }

  /** The socket connects to what this gives it, so a name cannot change its address between judgement and use. */
  readonly #lookUp: LookupFunction = (host, _options, callback) => {
    const finding = this.#lookups.get(host) ?? lookup(host, { all: true }).finally(() => this.#lookups.delete(host));
    this.#lookups.set(host, finding);
    finding.then(
      (found) => {
        const allowed = found.filter(({ address }) => mayConnect(address, this.#allowed));
        callback(allowed.length > 0 ? null : notPublic(), allowed);
      },
      (error: Error) => callback(error, []),
    );
  };
}

function notPublic(): OutboundError {
  return new OutboundError('refused', 'The address is not public, and the operator has not allowed it.');
}

function checkHeader(name: string, value: string): void {
  if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name)) throw new OutboundError('invalid', 'The name of a header is not valid.');
  if (OWN_HEADERS.test(name)) throw new OutboundError('invalid', `The header ${name} cannot be set.`);
  if (/[^\t -~]/.test(value)) throw new OutboundError('invalid', `The header ${name} must be one line of ASCII.`);
}

/** In lower case. A user and password in the address become basic authentication, as they do for curl. */
function headersOf({ username, password }: URL, { headers = {} }: Destination): Record<string, string> {
  const basic = `Basic ${Buffer.from(unescape(`${username}:${password}`)).toString('base64')}`;
  const given = Object.entries(headers).map(([name, value]): [string, string] => [name.toLowerCase(), value]);
  return { ...((username || password) && { authorization: basic }), ...Object.fromEntries(given) };
}

interface Deadline {
  signal: AbortSignal;
  /** Throws the error in words for a client. */
  explain: (error: unknown) => never;
}

function deadlineOf({ seconds, signal }: Limits): Deadline {
  const timeout = AbortSignal.timeout(Math.ceil(seconds * 1000));
  return {
    signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
    explain(error) {
      if (error instanceof OutboundError) throw error;
      if (timeout.aborted) throw new OutboundError('failed', `The call took longer than ${Math.ceil(seconds)} s.`);
      const code = error instanceof Error && 'code' in error ? String(error.code) : '';
      throw new OutboundError('failed', CAUSES.find(([codes]) => codes.test(code))?.[1] ?? 'The call broke off.');
    },
  };
}

async function* read(
  { headers, body }: Dispatcher.ResponseData,
  maxBytes: number,
  deadline: Deadline,
): AsyncGenerator<Buffer> {
  const tooLarge = new OutboundError('too_large', `The answer is longer than ${maxBytes} bytes.`);
  let bytes = 0;
  try {
    if (Number(headers['content-length']) > maxBytes) throw tooLarge;
    for await (const chunk of body as AsyncIterable<Buffer>) {
      bytes += chunk.length;
      if (bytes > maxBytes) throw tooLarge;
      yield chunk;
    }
  } catch (error) {
    deadline.explain(error);
  } finally {
    body.destroy();
  }
}
