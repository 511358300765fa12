/** `remold-client`, and `remold/client`. It imports nothing but Node's own modules, and runs on Node 20 and later. */
export { type ErrorCode, RemoldError } from './errors.ts';
export { verifyEvent } from './events.ts';
export type { Pipelines } from './pipelines.ts';
export { Remold } from './remold.ts';
export type * from './types.ts';
export type { Webhooks } from './webhooks.ts';
