import type { Pair } from './types.ts';

export const AUDIO_PAIRS: Pair[] = [];
