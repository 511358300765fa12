import type { Rewrite } from '../parts.ts';

export const WORD_REWRITES: Rewrite[] = [];
