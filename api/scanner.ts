import { connect, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { release } from '../core/large-reads.ts';
import { Unavailable } from '../core/unavailable.ts';

const SCANNER = 'The malware scanner';
const PING_INTERVAL_MS = 1000;
const REPLY_TIMEOUT_MS = 5000;

export type Verdict =
  { kind: 'clean' } | { kind: 'malware'; signature: string } | { kind: 'unscannable'; limit: string };

/** clamd, over its TCP protocol. */
export class Scanner {
  readonly #address: { host: string; port: number };

  constructor(host: string, port: number) {
    this.#address = { host, port };
  }

  /**
   * Uses the chunks up: each is empty once it is sent.
   * A large file takes minutes, so a scan has no deadline: it ends when clamd stops answering pings.
   */
  async scan(chunks: AsyncIterable<Uint8Array>): Promise<Verdict> {
    const socket = connect({ ...this.#address, noDelay: true });
    const over = new AbortController();
    const reply = readReply(socket);
    try {
      const sent = send(socket, chunks).then(() => reply);
      // clamd may refuse a stream before its end, but only a stream that was sent whole is clean.
      const refused = reply.then((text) => (text.endsWith('OK') ? sent : text));
      return readVerdict(await Promise.race([sent, refused, this.#watch(over.signal)]));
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

  async #watch(signal: AbortSignal): Promise<never> {
    for (;;) {
      await sleep(PING_INTERVAL_MS, undefined, { signal });
      await this.#command('PING');
    }
  }

  async #command(name: string): Promise<string> {
    const socket = connect({ ...this.#address, signal: AbortSignal.timeout(REPLY_TIMEOUT_MS) });
    socket.write(`z${name}\0`);
    return readReply(socket).finally(() => socket.destroy());
  }
}

async function send(socket: Socket, chunks: AsyncIterable<Uint8Array>): Promise<void> {
  socket.write('zINSTREAM\0');
  for await (const chunk of chunks) {
    if (chunk.length === 0) continue;
    await sendChunk(socket, chunk).catch(unavailable);
    release(chunk);
  }
  socket.write(Buffer.alloc(4));
}

/** Resolves once the kernel has all of it. */
function sendChunk(socket: Socket, chunk: Uint8Array): Promise<void> {
  const length = Buffer.allocUnsafe(4);
  length.writeUInt32BE(chunk.length);
  return new Promise((resolve, reject) => {
    socket.cork();
    socket.write(length);
    socket.write(chunk, (error) => (error ? reject(error) : resolve()));
    socket.uncork();
  });
}

function readReply(socket: Socket): Promise<string> {
  return new Promise<string>((resolve, reject) => {
    let text = '';
    socket.setEncoding('latin1').on('data', (more: string) => {
      text += more;
      if (text.includes('\0')) resolve(text.slice(0, text.indexOf('\0')));
    });
    socket.on('error', reject).on('close', () => reject(new Error('clamd closed the connection')));
  }).catch(unavailable);
}

function readVerdict(reply: string): Verdict {
  if (reply === 'stream: OK') return { kind: 'clean' };
  if (reply.includes('size limit exceeded')) return { kind: 'unscannable', limit: 'StreamMaxLength' };
  const signature = /^stream: (.+) FOUND$/.exec(reply)?.[1] ?? unavailable(new Error(`clamd said: ${reply}`));
  const limit = /^Heuristics\.Limits\.Exceeded\.?(.*)/.exec(signature)?.[1];
  return limit === undefined ? { kind: 'malware', signature } : { kind: 'unscannable', limit };
}

function unavailable(cause: unknown): never {
  throw new Unavailable(SCANNER, cause);
}
