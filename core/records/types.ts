/** The documents in MongoDB. Released ones must stay readable: add optional fields, or raise `SCHEMA_VERSION`. */
import type { Params } from '../catalog/types.ts';
import type { Keyed } from '../sealing.ts';
import type { ErrorCode, Facts, Findings, Resolved } from '../worker-protocol.ts';

export const SCHEMA_VERSION = 1;

interface Stored {
  _id: string;
  schema: number;
}

export type Tier = 'free' | 'pro' | 'max';

export interface Account extends Stored {
  name: string;
  tier: Tier;
  createdAt: Date;
}

export const SCOPES = ['files:write', 'files:delete', 'convert:write', 'history:read', 'webhooks:write'] as const;
export type Scope = (typeof SCOPES)[number];

export interface ApiKey extends Stored {
  accountId: string;
  name: string;
  /** The SHA-256 of the secret, in hexadecimal. */
  hash: string;
  /** The secret's first characters, by which its owner can tell it from others. */
  prefix: string;
  scopes: Scope[];
  requestsPerMinute?: number;
  conversionsPerMinute?: number;
  createdAt: Date;
  revokedAt?: Date;
}

/** Written before an object's address is signed, and kept until nothing can arrive at that address any more. */
interface FileBase extends Stored {
  accountId: string;
  key: string;
  name: string;
  mime: string;
  size: number;
  /** The conversion that it is the output of. */
  conversionId?: string;
  /** The API itself writes its object, and may have left parts of it. Gone once the file is ready. */
  streaming?: boolean;
  /** The address of an imported page, which its links are relative to. */
  importedFrom?: Keyed;
  /** When the last upload to its address must have ended. */
  keepUntil: Date;
  /** When the sweep next looks at it. */
  sweepAt: Date;
}

export interface ReadyFile extends FileBase {
  state: 'ready';
  sha256: string;
  createdAt: Date;
  expiresAt: Date;
}

export type FileRecord = ReadyFile | (FileBase & { state: 'reserved' | 'deleted' });

export const STATUSES = ['queued', 'scanning', 'processing', 'completed', 'failed', 'cancelled'] as const;
export type Status = (typeof STATUSES)[number];

export const WAITING_REASONS = [
  'PENDING',
  'BACKLOG',
  'PAUSED',
  'NO_FREE_SLOT',
  'BACK_OFF',
  'CLASS_MISSING',
  'JOB_REFUSED',
  'STARTING',
  'UNSCHEDULABLE',
  'IMAGE_PULL',
] as const;

export interface Waiting {
  reason: (typeof WAITING_REASONS)[number];
  message: string;
}

/** A copy of what a conversion needs to know of a file, as it outlives the file's record. */
export interface FileFacts {
  fileId: string;
  key: string;
  name: string;
  mime: string;
  size: number;
  sha256: string;
}

/** A conversion's input or output, beside what its worker found out about it. */
export type DescribedFile = FileFacts & { facts?: Facts };

/** The Job that holds a conversion's slot. */
export interface Binding {
  name: string;
  origin: 'new' | 'standby' | 'reused';
  /** 1 for the first conversion that this Job serves. */
  ordinal: number;
  /** Whether the Job may stay for another conversion. */
  reusable: boolean;
  /** The bulk whose items alone this Job serves. */
  bulkId?: string;
  timeoutSeconds: number;
  boundAt: Date;
}

export interface WorkerPod {
  name: string;
  uid: string;
  node?: string;
}

/** It counts from when a worker takes it. */
export interface Attempt {
  number: number;
  jobName: string;
  pod: WorkerPod;
  outputFileId: string;
  startedAt: Date;
  deadline: Date;
  heartbeatAt: Date;
  finishedAt?: Date;
  outcome?: 'completed' | 'failed' | 'cancelled' | 'lost';
  /** It was lost to a fault of the worker's own process. */
  crashed?: boolean;
  /** For operators alone, like `log`: why it was lost or failed. */
  reason?: string;
  log?: string;
}

export type SendingStatus = 'pending' | 'done' | 'failed';

/** The sending of an output to the client's own address. */
export interface Export {
  status: SendingStatus;
  tries: number;
  firstTriedAt?: Date;
  /** Why the last try failed. */
  error?: string;
  /** The address and its headers, until the export has ended. */
  sealed?: Keyed;
}

export interface ConversionRecord extends Stored {
  /** Rises with every write, which is a compare-and-set on it. */
  rev: number;
  accountId: string;
  /** The account's tier when it asked. */
  tier: Tier;
  requestId: string;
  bulkId?: string;
  /** Its place in a pipeline. */
  step?: { pipelineId: string; name: string };
  retryOf?: string;
  /** The caller's own text. */
  reference?: string;

  /** What clients see. `classOfRecord` says where it runs. */
  workerType: string;
  /** The only input, or the first. `fileIdsOf` gives all that it reads. */
  input: FileFacts;
  moreInputs?: FileFacts[];
  assets?: (FileFacts & { path: string })[];
  /** The size of `moreInputs` and `assets` together, which an index can hold. */
  moreBytes?: number;
  target: string;
  preset: string;
  /** As they were sent, less the passwords, and with `FILE_COUNT`. `optionsOfRecord` gives them without it. */
  options: Params;
  /** An older API leaves it out. */
  resolved?: Resolved;
  preserveMetadata: boolean;
  /** Stays true when `sealed` is dropped, so that a retry knows that it lacks something. */
  hasPassword: boolean;
  sealed?: Keyed;

  status: Status;
  /** Whether the status is not terminal. Partial indexes need it as a field. */
  active: boolean;
  progress: number;
  /** Waits in MongoDB alone, until there is room for its resource. */
  backlog: boolean;
  resource?: { name: string; uid: string; namespaceUid: string };
  /** Absent while it waits for a slot. A finished conversion keeps its last. */
  job?: Binding;
  /** Jobs that ended before their worker took the conversion. They cost no attempt. */
  falseStarts: number;
  attempts: Attempt[];
  waiting?: Waiting;
  /** The end of a back-off. */
  notBefore?: Date;

  queuedAt: Date;
  startedAt?: Date;
  finishedAt?: Date;
  /** Deleting the file moves `expiresAt` to that moment. */
  output?: FileFacts & { expiresAt: Date };
  /** The warnings and facts of a completed conversion. An older worker reports none. */
  findings?: Findings;
  error?: { code: ErrorCode; message: string };

  /** Its bulk lets its items follow one another in a Job. */
  shareJobs?: boolean;
  export?: Export;
  /** There until all is done that follows the terminal status. `dueAt` is the earliest for the export's next try. */
  followUp?: { dueAt: Date };
}

export const PIPELINE_STATUSES = ['processing', 'completed', 'failed', 'cancelled'] as const;
export type PipelineStatus = (typeof PIPELINE_STATUSES)[number];

export interface Step {
  name: string;
  /** Allotted at create, so that no step can get two conversions. */
  conversionId: string;
  target: string;
  /** The names of the earlier steps whose outputs it reads. */
  needs: string[];
  state: 'waiting' | 'started' | 'skipped';
  /** Its record, while it waits. An output that it will read goes by the id of the conversion that is to make it. */
  draft?: ConversionRecord;
}

export interface PipelineRecord extends Stored {
  /** Rises with every write. */
  rev: number;
  accountId: string;
  requestId: string;
  reference?: string;
  status: PipelineStatus;
  active: boolean;
  steps: Step[];
  /** How many steps wait. They count among their account's unfinished conversions. */
  waiting: number;
  /** The ids of all that the drafts read, which expiry spares. */
  holds: string[];
  createdAt: Date;
  finishedAt?: Date;
}

export const EVENT_TYPES = [
  'conversion.completed',
  'conversion.failed',
  'conversion.cancelled',
  'bulk.finished',
  'pipeline.finished',
] as const;
export type EventType = (typeof EVENT_TYPES)[number];

export interface Webhook extends Stored {
  accountId: string;
  /** Which of its account's few places it takes. A unique index on that bounds their number. */
  place: number;
  url: string;
  events: EventType[];
  enabled: boolean;
  /** Its `secret`, and the `previous` one, which signs too until `previousUntil`. */
  sealed: Keyed;
  previousUntil?: Date;
  createdAt: Date;
}

/** One event on its way to one webhook. Its id is the `webhook-id` of every try. */
export interface Delivery extends Stored {
  accountId: string;
  webhookId: string;
  type: EventType | 'webhook.test';
  /** The id of what the event tells of. */
  subject: string;
  occurredAt: Date;
  status: SendingStatus;
  /** Only while it is pending. A try moves it to when that counts as lost. */
  dueAt?: Date;
  /** Someone asked for the next try. */
  requested?: boolean;
  tries: number;
  firstTriedAt?: Date;
  lastTriedAt?: Date;
  /** What the last try was answered, and why it failed. */
  httpStatus?: number;
  error?: string;
  /** Only once it is done or has failed. */
  expiresAt?: Date;
}

export interface IdempotencyRow extends Stored {
  accountId: string;
  fingerprint: Keyed;
  /** The body of the 202, as JSON. */
  answer: string;
  expiresAt: Date;
}

export interface AuditEntry extends Stored {
  at: Date;
  action: string;
  /** `admin`, or the id of an API key. */
  actor: string;
  accountId?: string;
  /** The id or name of what was acted on. */
  subject: string;
  details: Record<string, unknown>;
}
