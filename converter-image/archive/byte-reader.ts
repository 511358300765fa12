import type { Readable } from 'node:stream';
import type { Task } from '../engine.ts';
import { type Finished, run, type RunOptions } from '../run.ts';
import { Damaged } from './failures.ts';

export const ZEROS = Buffer.alloc(1 << 20);

export function isZeros(data: Buffer): boolean {
  return data.equals(ZEROS.subarray(0, data.length));
}

/** Takes exact amounts from a stream. */
export class ByteReader {
  /** How many bytes have been taken. */
  position = 0;
  /** Whether a read has met the end of the stream. */
  ended = false;
  readonly #chunks: AsyncIterator<Buffer>;
  #held: Buffer = Buffer.alloc(0);

  constructor(stream: Readable) {
    this.#chunks = stream[Symbol.asyncIterator]();
  }

  /** The next bytes, which stay to be taken. Short only at the end. */
  async peek(length: number): Promise<Buffer> {
    while (this.#held.length < length && !this.ended) {
      const next = await this.#chunks.next();
      if (next.done) this.ended = true;
      else this.#held = this.#held.length > 0 ? Buffer.concat([this.#held, next.value]) : next.value;
    }
    return this.#held.subarray(0, length);
  }

  /** Whatever is at hand, up to `length` bytes. Empty only at the end. */
  async some(length: number): Promise<Buffer> {
    if (length > 0 && this.#held.length === 0) await this.peek(1);
    const piece = this.#held.subarray(0, length);
    this.#held = this.#held.subarray(piece.length);
    this.position += piece.length;
    return piece;
  }

  /** Exactly `length` bytes, or with no length, all that are left. */
  async *pieces(length = Infinity): AsyncGenerator<Buffer> {
    for (let left = length; left > 0;) {
      const piece = await this.some(Math.min(left, ZEROS.length));
      if (piece.length === 0 && length === Infinity) return;
      if (piece.length === 0) throw new Damaged();
      left -= piece.length;
      yield piece;
    }
  }

  async read(length: number): Promise<Buffer> {
    return Buffer.concat(await Array.fromAsync(this.pieces(length)));
  }
}

/**
 * Runs a program and parses its output. There is no `result` if the output stopped early:
 * only the program's own last words can say why.
 */
export async function readOutputOf<Result>(
  task: Task,
  [program, ...args]: [string, ...string[]],
  options: RunOptions,
  parse: (reader: ByteReader) => Promise<Result>,
): Promise<Finished & { result?: Result }> {
  let result: Result | undefined;
  async function consume(stdout: Readable): Promise<void> {
    const reader = new ByteReader(stdout);
    try {
      result = await parse(reader);
    } catch (error) {
      if (!reader.ended || !(error instanceof Damaged)) throw error;
    }
  }
  const finished = await run(task, program, args, { ...options, consume });
  return { ...finished, result };
}
