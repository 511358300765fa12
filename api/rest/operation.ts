import type { Version } from '../contract.ts';
import type { components, operations } from '../openapi.generated.ts';
import type { Upload } from './arrival.ts';
import type { Caller } from './auth.ts';

export type Schemas = components['schemas'];

/** A request that has passed authentication, its scope and the schema. */
export interface Call<Body = unknown> {
  version: Version;
  operation: string;
  caller: Caller;
  requestId: string;
  /** The `{id}` of the path, or empty. */
  id: string;
  /** All parameters of the path, by name. */
  params: Record<string, string>;
  /** The parameters of the query that the operation declares, as they were sent. */
  query: Record<string, string | undefined>;
  body: Body;
  /** The body of an operation that takes multipart/form-data, still to be read. */
  upload: Upload;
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

/** By `operationId`. The schema has vouched for the body, so each handler may name its own type for it. */
export type Handlers = Record<keyof operations, (call: Call<never>) => Reply<unknown> | Promise<Reply<unknown>>>;
