import type { Pair } from './types.ts';

/** Where its class is present, a pair here replaces the one of the same source and target that names no class. */
export const BROWSER_PAIRS: Pair[] = [];
