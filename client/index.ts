/** `remold/client`. It imports nothing but Node's own modules, and runs on Node 20 and later. */
export { type ErrorCode, RemoldError } from './errors.ts';
export { Remold } from './remold.ts';
export type * from './types.ts';
