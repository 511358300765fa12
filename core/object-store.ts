import type { Readable } from 'node:stream';
import {
  CreateBucketCommand,
  DeleteObjectCommand,
  GetObjectCommand,
  HeadBucketCommand,
  HeadObjectCommand,
  S3Client,
  S3ServiceException,
} from '@aws-sdk/client-s3';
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
  readonly #signers: Record<Audience, Presigner>;

  constructor(settings: SharedSettings) {
    this.bucket = settings.s3Bucket;
    this.#inner = connect(settings, settings.s3Endpoint);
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

function connect(settings: SharedSettings, endpoint: string | undefined): S3Client {
  const agent = { keepAlive: true, maxSockets: Infinity };
  return new S3Client({
    endpoint,
    region: settings.s3Region,
    forcePathStyle: settings.s3ForcePathStyle,
    // Not every store knows the SDK's checksums, and the worker compares a SHA-256 anyway.
    requestChecksumCalculation: 'WHEN_REQUIRED',
    responseChecksumValidation: 'WHEN_REQUIRED',
    requestHandler: { httpAgent: agent, httpsAgent: agent },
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

function attachmentNamed(name: string): string {
  const safe = name.toWellFormed().replaceAll(/[\p{Cc}/\\]/gu, '_');
  return contentDisposition(safe, { fallback: safe.replaceAll(/[^ -~]/gu, '_') });
}
