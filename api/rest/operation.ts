import type { components } from '../openapi.generated.ts';
import type { Caller } from './auth.ts';

export type Schemas = components['schemas'];

/** A request that has passed authentication, its scope and the schema. */
export interface Call<Body = unknown> {
  caller: Caller;
  requestId: string;
  /** The `{id}` of the path, or empty. */
  id: string;
  body: Body;
  waitSeconds: number;
  idempotencyKey?: string;
  /** Calls back when the client has its answer, or has gone. */
  onClose(callback: () => void): void;
}

export interface Reply<Body = undefined> {
  status: number;
  body: Body;
  headers?: Record<string, string>;
}
