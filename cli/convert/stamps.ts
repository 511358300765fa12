/** How the command knows a file again. */
import { hash } from 'node:crypto';
import { type BigIntStats, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { canonical } from '../stack/home.ts';
import type { Source } from './task.ts';

export function sourceAt(path: string, stats = statSync(path, { bigint: true })): Source {
  return { path, id: idOf(path), inode: inodeOf(stats), stamp: stampOf(stats) };
}

export function stampOf({ size, mtimeMs }: BigIntStats): string {
  return `${size}:${mtimeMs}`;
}

export function inodeOf({ dev, ino }: BigIntStats): string {
  return `${dev}:${ino}`;
}

export function idOf(path: string): string {
  return join(canonical(dirname(path)), basename(path));
}

/** One stamp for all that a page links to. */
export function assetStampOf({ assets }: Source): string {
  return assets?.size ? hash('sha256', JSON.stringify([...assets].map(([path, { stamp }]) => [path, stamp]))) : '';
}
