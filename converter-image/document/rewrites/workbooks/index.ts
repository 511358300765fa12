import type { Rewrite } from '../parts.ts';

export const WORKBOOK_REWRITES: Rewrite[] = [];
