/** The values of the enums that forms offer. The types make each list complete. */
import type {
  ConversionStatus,
  ErrorCode,
  PipelineStatus,
  SendingStatus,
  StepStatus,
  Tier,
  WorkerType,
} from './operations.generated.ts';

export type Tone = 'good' | 'bad' | 'busy' | 'waiting' | 'plain';

export const STATUS_TONES: Record<ConversionStatus, Tone> = {
  QUEUED: 'waiting',
  SCANNING: 'busy',
  PROCESSING: 'busy',
  COMPLETED: 'good',
  FAILED: 'bad',
  CANCELLED: 'plain',
};

export const STEP_TONES: Record<StepStatus, Tone> = { ...STATUS_TONES, WAITING: 'plain', SKIPPED: 'plain' };
export const SENDING_TONES: Record<SendingStatus, Tone> = { FAILED: 'bad', PENDING: 'waiting', DONE: 'good' };

function every<Value extends string>(values: Record<Value, unknown>): Value[] {
  return Object.keys(values) as Value[];
}

export const STATUSES = every(STATUS_TONES);
export const SENDING_STATUSES = every(SENDING_TONES);
export const PIPELINE_STATUSES = every<PipelineStatus>({ PROCESSING: 0, COMPLETED: 0, FAILED: 0, CANCELLED: 0 });
export const TIERS = every<Tier>({ FREE: 0, PRO: 0, MAX: 0 });
export const WORKER_TYPES = every<WorkerType>({ IMAGE: 0, AUDIO: 0, VIDEO: 0, DOCUMENT: 0, ARCHIVE: 0, OTHER: 0 });
export const ERROR_CODES = every<ErrorCode>({
  INVALID_INPUT: 0,
  PASSWORD_REQUIRED: 0,
  INVALID_OPTION: 0,
  LIMIT_EXCEEDED: 0,
  INPUT_CHANGED: 0,
  INPUT_DELETED: 0,
  TIMEOUT: 0,
  OUT_OF_MEMORY: 0,
  CONVERTER_UNAVAILABLE: 0,
  INTERNAL_ERROR: 0,
});

/** Nothing for text that is none of the values, as an address may hold anything. */
export function oneOf<Value extends string>(values: Value[], text: string | undefined): Value | undefined {
  return values.find((value) => value === text);
}
