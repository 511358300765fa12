import type { Pair } from './types.ts';

export const DOCUMENT_PAIRS: Pair[] = [];
