/** Turns any input into bytes of a known length, which an upload address needs. */
import { randomUUID } from 'node:crypto';
import { type FileHandle, open, unlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { addAbortSignal, Readable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { RemoldError } from './errors.ts';
import type { Input, UploadOptions } from './types.ts';

const CHUNK_BYTES = 256 * 1024;

export interface Source {
  size: number;
  canRepeat: boolean;
  read(): AsyncIterable<Uint8Array>;
}

export function pathOf(path: string | URL): string {
  return typeof path === 'string' ? path : fileURLToPath(path);
}

/** Whether the service is to fetch it. Any other text or URL is a path. */
export function isAddress(input: Input): boolean {
  return (typeof input === 'string' || input instanceof URL) && /^https?:\/\//i.test(input.toString());
}

export function nameOf(input: Input): string {
  if (typeof input === 'string' || input instanceof URL) return basename(pathOf(input));
  return 'path' in input && typeof input.path === 'string' ? basename(input.path) : 'file';
}

export async function withSource<Result>(
  input: Input,
  { size, signal }: UploadOptions,
  use: (source: Source) => Promise<Result>,
): Promise<Result> {
  if (input instanceof Uint8Array) return use({ size: input.length, canRepeat: true, read: () => slices(input) });
  if (typeof input !== 'string' && !(input instanceof URL)) {
    if (size === undefined) return withSpool(input, signal, use);
    return use({ size, canRepeat: false, read: () => exactly(size, input) });
  }
  const file = await open(input);
  try {
    if ((await file.stat()).isFile()) return await use(await fileSource(file));
    return await withSpool(file.createReadStream(), signal, use);
  } finally {
    await file.close();
  }
}

async function withSpool<Result>(
  stream: AsyncIterable<Uint8Array>,
  signal: AbortSignal | undefined,
  use: (source: Source) => Promise<Result>,
): Promise<Result> {
  const readable = stream instanceof Readable ? stream : Readable.from(stream);
  // A stream that fails while the spool is being opened must not end the process. Reading it throws the error.
  readable.on('error', () => {});
  const path = join(tmpdir(), `remold-${randomUUID()}`);
  const file = await open(path, 'wx+', 0o600);
  try {
    // With no name, the file is gone however the process ends.
    await unlink(path);
    await writeFile(file, signal ? addAbortSignal(signal, readable) : readable).catch((error: unknown) => {
      signal?.throwIfAborted();
      throw error;
    });
    return await use(await fileSource(file));
  } finally {
    await file.close();
  }
}

async function fileSource(file: FileHandle): Promise<Source> {
  const { size, mtimeMs } = await file.stat();
  async function* read(): AsyncIterable<Uint8Array> {
    for (let position = 0; position < size;) {
      const buffer = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, size - position));
      const { bytesRead } = await file.read({ buffer, position });
      position += bytesRead;
      // The check comes before the last chunk, so that a mix of two versions never arrives whole.
      const now = position === size ? await file.stat() : { size, mtimeMs };
      if (bytesRead === 0 || now.size !== size || now.mtimeMs !== mtimeMs) {
        throw new RemoldError('input_changed', 'The file changed while it was uploaded.');
      }
      yield buffer.subarray(0, bytesRead);
    }
  }
  return { size, canRepeat: true, read };
}

async function* slices(bytes: Uint8Array): AsyncIterable<Uint8Array> {
  for (let start = 0; start < bytes.length; start += CHUNK_BYTES) yield bytes.subarray(start, start + CHUNK_BYTES);
}

/** Holds the last chunk back until the stream ends, so that a longer stream never arrives cut to size. */
async function* exactly(size: number, stream: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  let seen = 0;
  let last: Uint8Array | undefined;
  for await (const chunk of stream) {
    seen += chunk.length;
    if (seen > size) break;
    if (seen < size) yield chunk;
    else last ??= chunk;
  }
  if (seen !== size || !last) throw new RemoldError('invalid_input', `The stream is not ${size} bytes long.`);
  yield last;
}
