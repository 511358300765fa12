import { connect, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { Unavailable } from '../core/unavailable.ts';

export const SCANNER = 'The malware scanner';
const PING_INTERVAL_MS = 1000;
const REPLY_TIMEOUT_MS = 5000;

export type Verdict =
  { kind: 'clean' } | { kind: 'malware'; signature: string } | { kind: 'unscannable'; limit: string };

const SIZE_REFUSAL = 'size limit exceeded';
const TOO_LONG: Verdict = { kind: 'unscannable', limit: 'StreamMaxLength' };

/** A connection that clamd closed or refused, as against one on which it is silent. */
class Cut extends Unavailable {}

/** clamd, over its TCP protocol. */
export class Scanner {
  readonly #address: { host: string; port: number };
  #lastVerdictAt = -Infinity;

  constructor(host: string, port: number) {
    this.#address = { host, port };
  }

  /** A large file takes minutes, so a scan has no deadline: it ends when clamd falls silent. */
  async scan(chunks: AsyncIterable<Uint8Array>): Promise<Verdict> {
    const socket = connect({ ...this.#address, noDelay: true });
    const over = new AbortController();
    const stream = { bytes: 0 };
    const reply = readReply(socket);
    try {
      const sent = send(socket, chunks, stream).then(() => reply);
      // clamd may refuse a stream before its end, but only a stream that was sent whole is clean.
      const refused = reply.then((text) => (text.endsWith('OK') ? sent : text));
      const text = await Promise.race([sent, refused, this.#watch(over.signal)]);
      this.#lastVerdictAt = performance.now();
      return readVerdict(text);
    } catch (error) {
      if (error instanceof Cut && (await this.#refusesLength(stream.bytes))) return TOO_LONG;
      throw error;
    } finally {
      over.abort();
      socket.destroy();
    }
  }

  /** When the signatures were built. A database of local signatures alone has no date. */
  async signatureDate(): Promise<Date | undefined> {
    const date = (await this.#command('VERSION')).split('/')[2];
    return date ? new Date(`${date} UTC`) : undefined;
  }

  /** With its own queue full, clamd leaves pings unanswered. It is alive as long as other scans end. */
  async #watch(signal: AbortSignal): Promise<never> {
    for (;;) {
      await sleep(PING_INTERVAL_MS, undefined, { signal });
      await this.#command('PING').catch((error: unknown) => {
        if (performance.now() - this.#lastVerdictAt > REPLY_TIMEOUT_MS) throw error;
      });
    }
  }

  /**
   * clamd hangs up on a stream that is too long, and a write that fails then takes the unread reply with it. It judges
   * a chunk by its length alone, so announcing one of that length gets the reply again.
   */
  async #refusesLength(bytes: number): Promise<boolean> {
    const socket = this.#connectBriefly();
    socket.end(Buffer.concat([Buffer.from('zINSTREAM\0'), lengthOf(bytes)]));
    const reply = await readReply(socket).catch(() => '');
    socket.destroy();
    return reply.includes(SIZE_REFUSAL);
  }

  async #command(name: string): Promise<string> {
    const socket = this.#connectBriefly();
    socket.write(`z${name}\0`);
    return readReply(socket).finally(() => socket.destroy());
  }

  #connectBriefly(): Socket {
    return connect({ ...this.#address, signal: AbortSignal.timeout(REPLY_TIMEOUT_MS) });
  }
}

async function send(socket: Socket, chunks: AsyncIterable<Uint8Array>, stream: { bytes: number }): Promise<void> {
  socket.write('zINSTREAM\0');
  for await (const chunk of chunks) {
    if (chunk.length === 0) continue;
    stream.bytes += chunk.length;
    await sendChunk(socket, chunk).catch(lost);
  }
  socket.write(lengthOf(0));
}

/** Resolves once the kernel has all of it. */
function sendChunk(socket: Socket, chunk: Uint8Array): Promise<void> {
  return new Promise((resolve, reject) => {
    socket.cork();
    socket.write(lengthOf(chunk.length));
    socket.write(chunk, (error) => (error ? reject(error) : resolve()));
    socket.uncork();
  });
}

function lengthOf(bytes: number): Buffer {
  const field = Buffer.alloc(4);
  field.writeUInt32BE(bytes);
  return field;
}

function readReply(socket: Socket): Promise<string> {
  return new Promise<string>((resolve, reject) => {
    let text = '';
    socket.setEncoding('latin1').on('data', (more: string) => {
      text += more;
      if (text.includes('\0')) resolve(text.slice(0, text.indexOf('\0')));
    });
    socket.on('error', reject).on('close', () => reject(new Error('clamd closed the connection')));
  }).catch(lost);
}

function lost(cause: Error): never {
  throw cause.name === 'AbortError' ? new Unavailable(SCANNER, cause) : new Cut(SCANNER, cause);
}

function readVerdict(reply: string): Verdict {
  if (reply === 'stream: OK') return { kind: 'clean' };
  if (reply.includes(SIZE_REFUSAL)) return TOO_LONG;
  const signature = /^stream: (.+) FOUND$/.exec(reply)?.[1] ?? unavailable(new Error(`clamd said: ${reply}`));
  const limit = /^Heuristics\.Limits\.Exceeded\.?(.*)/.exec(signature)?.[1];
  return limit === undefined ? { kind: 'malware', signature } : { kind: 'unscannable', limit };
}

function unavailable(cause: unknown): never {
  throw new Unavailable(SCANNER, cause);
}
