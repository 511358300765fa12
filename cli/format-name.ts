import { closestMatch } from 'leven';
import type { Formats } from '../client/index.ts';
import { type FormatName, splitFilename, splitOwnFilename } from '../core/catalog/formats.ts';
import { UsageError } from './failure.ts';
import { ownFormatsOf } from './file-type.ts';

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

/** The format that a file's ending names. */
export function formatOfName(path: string | undefined, formats: Formats): string | undefined {
  return splitOwnFilename(path ?? '', ownFormatsOf(formats)).format;
}

/** The target that is asked for, else the one that the output file's ending names. The two must agree. */
export function targetOf(
  asked: string | undefined,
  file: string | undefined,
  formats: Formats,
  [askedBy, namedBy] = ['--to', '--output'],
): string | undefined {
  const ending = formatOfName(file, formats);
  const wanted = asked ?? ending;
  if (wanted === undefined) return undefined;
  const target = findTarget(wanted, [...new Set(Object.values(formats).flatMap(Object.keys))]);
  if (!ending || ending === target) return target;
  throw new UsageError(`${askedBy} is ${target}, but ${namedBy} names a file of ${ending}.`);
}
