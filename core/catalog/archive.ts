import type { Pair } from './types.ts';

export const ARCHIVE_PAIRS: Pair[] = [];
