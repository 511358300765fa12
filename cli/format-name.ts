import { closestMatch } from 'leven';
import { type FormatName, splitFilename } from '../core/catalog/formats.ts';
import { UsageError } from './failure.ts';

/** Takes a format as people spell it: `jpg`, `JPEG` or `.jpg`. */
export function formatNamed(text: string): FormatName | undefined {
  const { stem, format } = splitFilename(`.${text.replace(/^\./, '')}`);
  return stem === '' ? format : undefined;
}

export function findTarget(text: string, offered: string[]): string {
  const target = formatNamed(text) ?? text.toLowerCase();
  if (offered.includes(target)) return target;
  const near = formatNamed(text) ? undefined : closestMatch(target, offered, { maxDistance: 2 });
  const hint = near ? `Did you mean ${near}?` : `The targets are ${offered.toSorted().join(', ')}.`;
  throw new UsageError(`${JSON.stringify(text)} is not offered as a target. ${hint}`);
}
