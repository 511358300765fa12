import type { components } from '../api/openapi.generated.ts';
import type { RemoldError } from './errors.ts';

type Schemas = components['schemas'];

export type Formats = Schemas['FormatMatrix']['formats'];
export type Target = Schemas['Target'];
export type PresignRequest = Schemas['PresignRequest'];
export type Reservation = Schemas['Reservation'];
export type FinalizeRequest = Schemas['FinalizeRequest'];
export type FileRecord = Schemas['File'];
/** /v1 needs a preset. */
export type ConversionRequest = Schemas['ConversionRequest'] & Required<Pick<Schemas['ConversionRequest'], 'preset'>>;
export type Conversion = Schemas['Conversion'];
export type Bulk = Schemas['Bulk'];
export type Snapshot = Schemas['Snapshot'];
export type Warning = Schemas['Warning'];
export type Facts = NonNullable<Schemas['Facts']>;

/** A path, the bytes themselves, or a stream of them (Node's or the web's). */
export type Input = string | URL | Uint8Array | AsyncIterable<Uint8Array>;

export type Progress =
  | { step: 'upload' | 'download'; bytes: number; totalBytes: number }
  | { step: 'finalize' }
  | { step: 'convert'; conversion: Snapshot };

export interface Retry {
  error: RemoldError;
  /** The wait before the next attempt. */
  seconds: number;
}

export interface ClientOptions {
  /** `REMOLD_URL` if absent. `/v1` is added unless it ends so. */
  url?: string;
  /** `REMOLD_API_KEY` if absent. */
  apiKey?: string;
  /** How long one call keeps trying through an outage; 120 if absent. Waiting out a rate does not count. */
  retrySeconds?: number;
  onRetry?: (retry: Retry) => void;
}

export interface CallOptions {
  signal?: AbortSignal;
  /** Is asked before each retry. False throws the error instead. */
  shouldRetry?: (error: RemoldError) => boolean;
}

export interface ProgressOptions extends CallOptions {
  onProgress?: (progress: Progress) => void;
}

export interface CreateOptions extends CallOptions {
  /** A random one if absent. Give your own to stay safe across a restart of your program. */
  idempotencyKey?: string;
}

export interface UploadOptions extends ProgressOptions {
  /** That of the path if absent. Its ending tells text formats apart, such as Markdown from plain text. */
  filename?: string;
  /** Detected if absent. */
  mime?: string;
  /** The length of a stream. With it the stream is not spooled to disk, and so a broken upload cannot be retried. */
  size?: number;
}

export interface WaitOptions extends ProgressOptions {
  /** The longest time between two snapshots, from 1 to 60. If absent, 2 with `onProgress` and 60 without. */
  pollSeconds?: number;
}

export interface SaveOptions extends ProgressOptions {
  /** Replaces a file that exists. */
  overwrite?: boolean;
}

export interface ConvertOptions extends UploadOptions, WaitOptions, SaveOptions {
  /** The target format, such as `webp`. */
  to: string;
  /** A path, or a stream that is ended afterwards. Without it the output waits for `download` or `save`. */
  output?: string | URL | NodeJS.WritableStream;
  /** The first of the pair if absent. */
  preset?: string;
  options?: ConversionRequest['options'];
  preserveMetadata?: boolean;
}
