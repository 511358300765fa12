/** The files that a page links to, each under its path from the page's folder. */
import { posix } from 'node:path';
import { quote, Refusal } from './plan.ts';
import type { Offer } from './types.ts';

export const MAX_ASSETS = 200;
const MAX_PATH_LENGTH = 512;

/** Whether an input of this format has links that Remold can follow. */
export function mayLink(format: string | undefined): boolean {
  return format === 'html' || format === 'md';
}

/** The one spelling of a path, under which a worker knows the asset: `./img\a.png` is `img/a.png`. */
export function assetPath(path: string): string {
  return posix.normalize(path.normalize('NFC').replaceAll('\\', '/'));
}

export function checkAssets(paths: string[], { source, program }: Offer): void {
  if (program || !mayLink(source)) refuse('go only with one HTML or Markdown input');
  if (paths.length > MAX_ASSETS) refuse(`holds ${paths.length} files, and the limit is ${MAX_ASSETS}`);
  const seen = new Set<string>();
  for (const sent of paths) {
    const path = assetPath(sent);
    const fault = seen.has(path) ? 'is there twice' : faultOf(path);
    if (fault) refuse(`has the path ${quote(sent)}, which ${fault}`);
    seen.add(path);
  }
}

function faultOf(path: string): string | undefined {
  if (/^\.\.(\/|$)/.test(path)) return "climbs out of the page's folder";
  if (/^(\/|[a-z][a-z\d+.-]*:\/)/i.test(path)) return "is not relative to the page's folder";
  if (path === '.' || path.endsWith('/')) return 'names no file';
  if (/[\p{Cc}\p{Cs}]/u.test(path)) return 'holds a control character';
  return path.length > MAX_PATH_LENGTH ? `is longer than ${MAX_PATH_LENGTH} characters` : undefined;
}

function refuse(fault: string): never {
  throw new Refusal('invalid_request', 'assets', `assets ${fault}.`);
}
