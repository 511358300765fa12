import type { Pair } from './types.ts';

export const VIDEO_PAIRS: Pair[] = [];
