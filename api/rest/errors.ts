import { Refusal } from '../../core/catalog/plan.ts';
import { absentServer } from '../../core/unavailable.ts';
import type { components } from '../openapi.generated.ts';
import { QueueFull } from '../quota.ts';
import { Busy } from '../../core/fair-queue.ts';

type Code = components['schemas']['ErrorCode'];

const STATUS_OF: Record<Code, number> = {
  invalid_request: 400,
  unsupported_pair: 400,
  unknown_preset: 400,
  unknown_option: 400,
  not_applicable: 400,
  invalid_value: 400,
  bulk_too_large: 400,
  upload_missing: 400,
  not_ready: 400,
  not_cancellable: 400,
  address_refused: 400,
  unauthorized: 401,
  forbidden: 403,
  pro_option: 403,
  not_found: 404,
  method_not_allowed: 405,
  upload_stalled: 408,
  idempotency_conflict: 409,
  cancelled: 409,
  output_expired: 410,
  file_too_large: 413,
  request_too_large: 413,
  mime_mismatch: 422,
  malware_detected: 422,
  unscannable: 422,
  import_failed: 422,
  invalid_input: 422,
  password_required: 422,
  invalid_option: 422,
  limit_exceeded: 422,
  input_changed: 422,
  input_deleted: 422,
  rate_limited: 429,
  conversion_rate_limited: 429,
  daily_limit_reached: 429,
  queue_full: 429,
  internal_error: 500,
  timeout: 500,
  out_of_memory: 500,
  unavailable: 503,
  converter_unavailable: 503,
  still_running: 504,
};

/** Nobody knows when a queue will have room, and each refusal costs a count of it. */
const QUEUE_FULL_RETRY_MS = 15_000;

interface Extras {
  details?: Record<string, unknown>;
  headers?: Record<string, string>;
}

/** An answer for the client. Its message never holds a secret. */
export class ApiError extends Error {
  readonly code: Code;
  readonly status: number;
  readonly details: Extras['details'];
  readonly headers: Extras['headers'];

  constructor(code: Code, message: string, { details, headers }: Extras = {}) {
    super(message);
    this.code = code;
    this.status = STATUS_OF[code];
    this.details = details;
    this.headers = headers;
  }
}

export function unavailable(what: string): ApiError {
  return new ApiError('unavailable', `${what} is unavailable. Repeat the call.`, { headers: { 'Retry-After': '2' } });
}

/** Every 429 carries the same four headers, for the limit that refused. */
export function tooMany(code: Code, message: string, limit: number, msLeft: number): ApiError {
  const seconds = Math.max(1, Math.ceil(msLeft / 1000));
  const headers = {
    'Retry-After': String(seconds),
    'X-RateLimit-Limit': String(limit),
    'X-RateLimit-Remaining': '0',
    'X-RateLimit-Reset': String(Math.ceil((Date.now() + msLeft) / 1000)),
  };
  return new ApiError(code, `${message} Try again in ${seconds} s.`, { headers });
}

function busy({ server }: Busy): ApiError {
  const extras = { details: { busy: true }, headers: { 'Retry-After': '2' } };
  return new ApiError('unavailable', `${server} is busy. Repeat the call.`, extras);
}

export function notFound(kind: string, id: string): ApiError {
  return new ApiError('not_found', `This account has no ${kind} with the id ${quote(id)}.`);
}

export function invalidField(name: string, fault: string): ApiError {
  const field = name.slice(0, 60);
  return new ApiError('invalid_request', `${field} ${fault}.`, { details: { field } });
}

export function outputGone(): ApiError {
  return new ApiError('output_expired', 'The output has expired or was deleted. Convert the file again.');
}

export function quote(text: string): string {
  return JSON.stringify(text.length > 80 ? `${text.slice(0, 80)}…` : text);
}

export function toApiError(error: unknown): ApiError {
  if (error instanceof ApiError) return error;
  if (error instanceof Refusal) return new ApiError(error.code, error.message, { details: { field: error.field } });
  if (error instanceof QueueFull) return tooMany('queue_full', error.message, error.limit, QUEUE_FULL_RETRY_MS);
  if (error instanceof Busy) return busy(error);
  const server = absentServer(error);
  if (server) return unavailable(server);
  return new ApiError('internal_error', 'Something went wrong on our side. Give the operator the X-Request-Id.');
}
