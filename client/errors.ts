import type { components } from '../api/openapi.generated.ts';

type Schemas = components['schemas'];

export type ErrorCode =
  | Schemas['ErrorCode']
  | NonNullable<Schemas['Snapshot']['error_code']>
  | 'cancelled'
  | 'not_configured'
  | 'unreachable'
  | 'connection_lost'
  | 'transfer_failed'
  | 'unexpected_response'
  | 'output_exists'
  | 'service_too_old'
  | 'invalid_signature';

interface Facts {
  status?: number;
  details?: Record<string, unknown>;
  requestId?: string;
  retryAfterSeconds?: number;
  conversion?: Schemas['Snapshot'];
  pipeline?: Schemas['Pipeline'];
  cause?: unknown;
}

/** A refusal of the API, a conversion that did not complete, or a fault on the way. `code` says which. */
export class RemoldError extends Error {
  override readonly name = 'RemoldError';
  readonly code: ErrorCode;
  /** The HTTP status, if there was an answer. */
  declare readonly status?: number;
  declare readonly details?: Record<string, unknown>;
  declare readonly requestId?: string;
  declare readonly retryAfterSeconds?: number;
  /** The last snapshot of a conversion that failed or was cancelled. */
  declare readonly conversion?: Schemas['Snapshot'];
  /** The same of a pipeline. */
  declare readonly pipeline?: Schemas['Pipeline'];

  constructor(code: ErrorCode, message: string, { cause, ...facts }: Facts = {}) {
    super(message, cause === undefined ? {} : { cause });
    this.code = code;
    Object.assign(this, facts);
  }
}
