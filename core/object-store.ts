import { Readable } from 'node:stream';
import {
  AbortMultipartUploadCommand,
  CreateBucketCommand,
  DeleteObjectCommand,
  GetObjectCommand,
  HeadBucketCommand,
  HeadObjectCommand,
  ListMultipartUploadsCommand,
  S3Client,
  S3ServiceException,
} from '@aws-sdk/client-s3';
import { Upload } from '@aws-sdk/lib-storage';
import { create as contentDisposition } from 'content-disposition';
import { Presigner } from './presigner.ts';
import type { FileFacts } from './records/types.ts';
import type { SharedSettings } from './settings.ts';
import { Unavailable } from './unavailable.ts';

export const STORE = 'The object store';
/** How long the store may be silent, before an answer or inside one. */
export const STORE_PATIENCE_MS = 7000;

/** Signatures cover the host, and clients and workers may reach the store by different ones. */
export type Audience = 'client' | 'worker';

export interface StoredObject {
  body: Readable;
  size: number;
  etag?: string;
}

/** One bucket. Whatever goes wrong with it is an `Unavailable`. */
export class ObjectStore {
  readonly bucket: string;
  readonly #inner: S3Client;
  /** A write is many calls, so this one's deadline is for silence on the connection. */
  readonly #writer: S3Client;
  readonly #signers: Record<Audience, Presigner>;

  constructor(settings: SharedSettings) {
    this.bucket = settings.s3Bucket;
    this.#inner = connect(settings, settings.s3Endpoint);
    this.#writer = connect(settings, settings.s3Endpoint, STORE_PATIENCE_MS);
    const signerAt = (endpoint?: string): Presigner =>
      new Presigner(endpoint ? connect(settings, endpoint) : this.#inner, this.bucket);
    this.#signers = { client: signerAt(settings.s3PublicEndpoint), worker: signerAt(settings.s3WorkerEndpoint) };
  }

  async createBucket(): Promise<void> {
    const input = { Bucket: this.bucket };
    if (await call((options) => this.#inner.send(new HeadBucketCommand(input), options))) return;
    await call((options) => this.#inner.send(new CreateBucketCommand(input), options));
  }

  /** The address binds the length and the type. */
  uploadAddress(audience: Audience, file: Pick<FileFacts, 'key' | 'mime' | 'size'>, seconds: number): Promise<string> {
    const headers = { 'content-type': file.mime, 'content-length': String(file.size) };
    return this.#signers[audience].sign({ method: 'PUT', key: file.key, seconds, headers }).catch(unavailable);
  }

  downloadAddress(
    audience: Audience,
    file: Pick<FileFacts, 'key' | 'mime' | 'name'>,
    seconds: number,
  ): Promise<string> {
    const query = { 'response-content-type': file.mime, 'response-content-disposition': attachmentNamed(file.name) };
    return this.#signers[audience].sign({ method: 'GET', key: file.key, seconds, query }).catch(unavailable);
  }

  /** With a part, only those bytes, and only of the version that has that ETag. */
  async read(key: string, part?: { offset: number; length: number; etag?: string }): Promise<StoredObject | undefined> {
    const range = part && { Range: `bytes=${part.offset}-${part.offset + part.length - 1}`, IfMatch: part.etag };
    const found = await call((options) =>
      this.#inner.send(new GetObjectCommand({ ...this.#at(key), ...range }), options),
    );
    return found && { body: found.Body as Readable, size: found.ContentLength ?? 0, etag: found.ETag };
  }

  /** Stores a stream of unknown length, one part at a time. If the stream fails, nothing stays, and its error is thrown. */
  async write(key: string, chunks: AsyncIterable<Buffer>): Promise<void> {
    const Body = Readable.from(chunks, { objectMode: false });
    const upload = new Upload({ client: this.#writer, params: { ...this.#at(key), Body }, queueSize: 1 });
    await upload.done().catch((error: unknown) => {
      if (error === Body.errored) throw error;
      unavailable(error);
    });
  }

  /** Removes the parts of a write whose process was killed. Without the right to, they are left to the bucket's rules. */
  async abortWrites(key: string): Promise<void> {
    const listing = new ListMultipartUploadsCommand({ Bucket: this.bucket, Prefix: key });
    await call(async (options) => {
      try {
        for (const { UploadId } of (await this.#inner.send(listing, options)).Uploads ?? []) {
          await this.#inner.send(new AbortMultipartUploadCommand({ ...this.#at(key), UploadId }), options);
        }
      } catch (error) {
        if (!['AccessDenied', 'NotImplemented', 'NoSuchUpload'].includes((error as Error).name)) throw error;
      }
    });
  }

  async sizeOf(key: string): Promise<number | undefined> {
    const found = await call((options) => this.#inner.send(new HeadObjectCommand(this.#at(key)), options));
    return found?.ContentLength;
  }

  async remove(key: string): Promise<void> {
    await call((options) => this.#inner.send(new DeleteObjectCommand(this.#at(key)), options));
  }

  #at(key: string): { Bucket: string; Key: string } {
    return { Bucket: this.bucket, Key: key };
  }
}

/** With `timeoutMs`, a call that meets silence for that long is tried once more. */
function connect(settings: SharedSettings, endpoint: string | undefined, timeoutMs?: number): S3Client {
  const agent = { keepAlive: true, maxSockets: Infinity };
  return new S3Client({
    endpoint,
    region: settings.s3Region,
    forcePathStyle: settings.s3ForcePathStyle,
    // Not every store knows the SDK's checksums, and the worker compares a SHA-256 anyway.
    requestChecksumCalculation: 'WHEN_REQUIRED',
    responseChecksumValidation: 'WHEN_REQUIRED',
    maxAttempts: timeoutMs ? 2 : undefined,
    requestHandler: { httpAgent: agent, httpsAgent: agent, connectionTimeout: timeoutMs, socketTimeout: timeoutMs },
  });
}

/** Gives nothing for a missing object. The deadline ends with the answer's head, so a long body is not cut off. */
async function call<Answer>(
  send: (options: { abortSignal: AbortSignal }) => Promise<Answer>,
): Promise<Answer | undefined> {
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), STORE_PATIENCE_MS);
  try {
    return await send({ abortSignal: deadline.signal });
  } catch (error) {
    if (error instanceof S3ServiceException && ['NoSuchKey', 'NotFound'].includes(error.name)) return undefined;
    return unavailable(error);
  } finally {
    clearTimeout(timer);
  }
}

function unavailable(cause: unknown): never {
  throw new Unavailable(STORE, cause);
}

/** A Content-Disposition in which any name stays text. */
export function attachmentNamed(name: string): string {
  const safe = name.toWellFormed().replaceAll(/[\p{Cc}/\\]/gu, '_');
  return contentDisposition(safe, { fallback: safe.replaceAll(/[^ -~]/gu, '_') });
}

/** Fails if the store falls silent or stops short. Time spent waiting for the consumer does not count. */
export async function* chunksOf({ body, size }: StoredObject): AsyncIterable<Buffer> {
  let timer = expire(body);
  let received = 0;
  try {
    for await (const chunk of body as AsyncIterable<Buffer>) {
      clearTimeout(timer);
      received += chunk.length;
      yield chunk;
      timer = expire(body);
    }
    if (received !== size) throw new Error(`Got ${received} of ${size} bytes`);
  } catch (error) {
    throw new Unavailable(STORE, error);
  } finally {
    clearTimeout(timer);
  }
}

function expire(body: Readable): NodeJS.Timeout {
  return setTimeout(() => body.destroy(new Error('The store fell silent')), STORE_PATIENCE_MS);
}
