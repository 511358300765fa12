import type { components } from '../api/openapi.generated.ts';
import type { RemoldError } from './errors.ts';

type Schemas = components['schemas'];

export type Formats = Schemas['FormatMatrix']['formats'];
export type Target = Schemas['Target'];
export type PresignRequest = Schemas['PresignRequest'];
export type Reservation = Schemas['Reservation'];
export type FinalizeRequest = Schemas['FinalizeRequest'];
export type FileRecord = Schemas['File'];
export type ImportRequest = Schemas['ImportRequest'];
export type CreateRequest = Schemas['ConversionRequest'];
/** A request that names what /v1 needs. */
export type ConversionRequest = CreateRequest & Required<Pick<CreateRequest, 'input_file_id' | 'preset'>>;
export type Conversion = Schemas['Conversion'];
export type Bulk = Schemas['Bulk'];
export type Snapshot = Schemas['Snapshot'];
export type Warning = Schemas['Warning'];
export type Facts = NonNullable<Schemas['Facts']>;
export type BulkSnapshot = Schemas['BulkSnapshot'];
export type PipelineRequest = Schemas['PipelineRequest'];
export type StepRequest = Schemas['StepRequest'];
export type Pipeline = Schemas['Pipeline'];
export type Usage = Schemas['Usage'];
export type Webhook = Schemas['Webhook'];
export type WebhookWithSecret = Schemas['WebhookWithSecret'];
export type WebhookRequest = Schemas['WebhookRequest'];
export type WebhookChange = Schemas['WebhookChange'];
export type Delivery = Schemas['Delivery'];
export type Version = 'v1' | 'v2';

export type WebhookEvent = { timestamp: string } & (
  | { type: 'conversion.completed' | 'conversion.failed' | 'conversion.cancelled'; data: Snapshot }
  | { type: 'bulk.finished'; data: BulkSnapshot }
  | { type: 'pipeline.finished'; data: Pipeline }
  | { type: 'webhook.test'; data: { webhook_id: string } }
);

/** A path, an http or https address, the bytes themselves, or a stream of them (Node's or the web's). */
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
  /** `REMOLD_URL` if absent. It may end in `/v1`, in `/v2` or in neither. */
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

export interface BulkOptions extends CreateOptions {
  /** Lets the items follow one another in a Job, which is quicker for small files. An older service does without. */
  shareJobs?: boolean;
}

export interface PollOptions extends CallOptions {
  /** Answers at the end of the work, or when this time is up. At most 60. */
  waitSeconds?: number;
}

export interface ListOptions extends CallOptions {
  /** The most items to give. All if absent. */
  limit?: number;
}

export interface ConversionFilter extends ListOptions {
  status?: Snapshot['status'];
  reference?: string;
  bulkId?: string;
  createdAfter?: Date | string;
  createdBefore?: Date | string;
}

export interface UsageOptions extends CallOptions {
  /** A UTC day, such as `2027-01-31`. The last 30 days if both are absent. */
  from?: string;
  to?: string;
}

export interface UploadOptions extends ProgressOptions {
  /** That of the path if absent. Its ending tells text formats apart, such as Markdown from plain text. */
  filename?: string;
  /** Detected if absent. */
  mime?: string;
  /** The length of a stream. With it the stream is not spooled to disk, and so a broken upload cannot be retried. */
  size?: number;
  /** What the service sends along when it fetches an address. */
  headers?: Record<string, string>;
}

export interface WaitOptions extends ProgressOptions {
  /** The longest time between two snapshots, from 1 to 60. If absent, 2 with `onProgress` and 60 without. */
  pollSeconds?: number;
}

export interface PipelineWaitOptions extends CallOptions, Pick<WaitOptions, 'pollSeconds'> {
  onProgress?: (pipeline: Pipeline) => void;
}

export interface SaveOptions extends ProgressOptions {
  /** Replaces a file that exists. */
  overwrite?: boolean;
}

export interface ConvertOptions extends UploadOptions, MergeOptions {
  /** For HTML or Markdown: the files that it links to, by their paths from its folder. */
  assets?: Record<string, Input>;
}

/** An input of a merge, with what its bytes do not say. */
export interface Described extends Pick<ConvertOptions, 'filename' | 'mime' | 'size' | 'headers' | 'assets'> {
  input: Input;
}

export interface MergeOptions extends WaitOptions, SaveOptions {
  /** The target format, such as `webp`. */
  to: string;
  /** A path, or a stream that is ended afterwards. Without it the output waits for `download` or `save`. */
  output?: string | URL | NodeJS.WritableStream;
  /** The first of the pair if absent. */
  preset?: string;
  options?: ConversionRequest['options'];
  preserveMetadata?: boolean;
  /** Your own text, which comes back in snapshots and events. */
  reference?: string;
  /** An address to which the service also sends the output, once the conversion has completed. */
  export?: CreateRequest['export'];
}
