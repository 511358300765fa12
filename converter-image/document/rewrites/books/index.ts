import type { Rewrite } from '../parts.ts';
import { keepDroppedMarkup } from './dropped-markup.ts';

export const BOOK_REWRITES: Rewrite[] = [keepDroppedMarkup];
