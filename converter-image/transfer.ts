/** Moves the input to disk and the output to the store, by presigned addresses. */
import { createHash, type Hash } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import type { ClientRequest } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { type Assignment, INPUT_DELETED, type OutputAddress } from '../core/worker-protocol.ts';
import { ConversionFailure } from './engine.ts';
import { exchange, Setback } from './http.ts';

const SILENCE_MS = 30_000;
const CHUNK_BYTES = 1024 * 1024;

/** The upload address outlives finalize, so only the hash shows that these are the bytes that were scanned. */
export async function fetchInput(input: Assignment['input'], path: string, signal: AbortSignal): Promise<void> {
  const response = await exchange(input.url, { signal, silenceMs: SILENCE_MS });
  const length = Number(response.headers['content-length'] ?? input.size);
  if (response.statusCode !== 200 || length !== input.size) {
    response.destroy();
    if (response.statusCode === 404) throw new ConversionFailure(INPUT_DELETED.code, INPUT_DELETED.message);
    throw response.statusCode === 200 ? inputChanged() : new Setback(`the store answered ${response.statusCode}`);
  }
  const hash = createHash('sha256');
  const file = createWriteStream(path, { highWaterMark: CHUNK_BYTES });
  await pipeline(response, hashing(hash), file).catch((error: Error) => {
    throw response.complete ? error : new Setback(error.message);
  });
  if (hash.digest('hex') !== input.sha256) throw inputChanged();
}

/** Gives the SHA-256 of what was sent. */
export async function storeOutput(
  path: string,
  size: number,
  address: OutputAddress,
  signal: AbortSignal,
): Promise<string> {
  const hash = createHash('sha256');
  const send = (request: ClientRequest): Promise<void> =>
    pipeline(createReadStream(path, { highWaterMark: Math.min(size, CHUNK_BYTES) }), hashing(hash), request);
  const headers = { 'content-type': address.contentType, 'content-length': size };
  const response = await exchange(address.url, { method: 'PUT', headers, signal, silenceMs: SILENCE_MS, send });
  response.on('error', () => {}).resume();
  if (response.statusCode !== 200) throw new Setback(`the store answered ${response.statusCode}`);
  return hash.digest('hex');
}

function hashing(hash: Hash): (chunks: AsyncIterable<Buffer>) => AsyncIterable<Buffer> {
  return async function* (chunks) {
    for await (const chunk of chunks) {
      hash.update(chunk);
      yield chunk;
    }
  };
}

function inputChanged(): ConversionFailure {
  return new ConversionFailure('input_changed', 'The file was uploaded again after it was finalized. Upload it anew.');
}
