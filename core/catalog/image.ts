import type { Pair } from './types.ts';

export const IMAGE_PAIRS: Pair[] = [];
