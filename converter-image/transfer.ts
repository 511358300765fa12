/** Moves the input to disk and the output to the store, by presigned addresses. */
import { createHash, type Hash } from 'node:crypto';
import { closeSync, createReadStream, openSync, readFileSync, writeFileSync } from 'node:fs';
import type { ClientRequest, IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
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
  if ((await save(response, path)) !== input.sha256) throw inputChanged();
}

/** Gives the SHA-256. The worker has nothing else to do, and a write in place costs less than one on another thread. */
async function save(response: IncomingMessage, path: string): Promise<string> {
  const hash = createHash('sha256');
  const file = openSync(path, 'w');
  try {
    for await (const chunk of hashed(response, hash)) writeFileSync(file, chunk);
  } catch (error) {
    const { syscall, message } = error as NodeJS.ErrnoException;
    throw syscall === 'write' ? error : new Setback(message);
  } finally {
    closeSync(file);
  }
  return hash.digest('hex');
}

/** Gives the SHA-256 of what was sent. */
export async function storeOutput(
  path: string,
  size: number,
  address: OutputAddress,
  signal: AbortSignal,
): Promise<string> {
  const hash = createHash('sha256');
  const send = async (request: ClientRequest): Promise<unknown> => {
    if (size > CHUNK_BYTES)
      return pipeline(hashed(createReadStream(path, { highWaterMark: CHUNK_BYTES }), hash), request);
    // A stream would make a small upload half as long again.
    const bytes = readFileSync(path);
    hash.update(bytes);
    return request.end(bytes);
  };
  const headers = { 'content-type': address.contentType, 'content-length': size };
  const response = await exchange(address.url, { method: 'PUT', headers, signal, silenceMs: SILENCE_MS, send });
  const answer = await text(response).catch(() => '');
  if (response.statusCode === 200) return hash.digest('hex');
  // S3 takes 5 GiB in one upload, and a proxy before a store may take less.
  if (response.statusCode === 413 || answer.includes('<Code>EntityTooLarge</Code>')) {
    throw new ConversionFailure(
      'limit_exceeded',
      `The output has ${size} bytes, which is more than the storage takes.`,
    );
  }
  throw new Setback(`the store answered ${response.statusCode}`);
}

async function* hashed(chunks: AsyncIterable<Buffer>, hash: Hash): AsyncIterable<Buffer> {
  for await (const chunk of chunks) {
    hash.update(chunk);
    yield chunk;
  }
}

function inputChanged(): ConversionFailure {
  return new ConversionFailure('input_changed', 'The file was uploaded again after it was finalized. Upload it anew.');
}
