import type { Rewrite } from '../parts.ts';
import { refuseLockedBook } from './locked.ts';
import { readEveryPage } from './reading-order.ts';

/** The code for CSS is slow to load, and office files do not need it. */
const showPages: Rewrite = async (parts, task) => (await import('./pages.ts')).showPages(parts, task);

export const BOOK_REWRITES: Rewrite[] = [refuseLockedBook, readEveryPage, showPages];
