import { AUDIO_TARGETS, pairsToAudio } from './media.ts';
import type { Pair } from './types.ts';

const SOURCES = [...AUDIO_TARGETS, 'aiff', 'wma', 'amr', 'caf', 'ac3'] as const;

export const AUDIO_PAIRS: Pair[] = SOURCES.flatMap((source) => pairsToAudio(source, 'audio'));
