import type { Pair, Preset } from './types.ts';

/** The pairs that reading a scan adds. */
export const OCR_PAIRS: Pair[] = [];

/** What is appended to the presets of any built-in pair. A preset's own `options` come and go with it. */
export function ocrPresets(_pair: Pair): Preset[] {
  return [];
}
