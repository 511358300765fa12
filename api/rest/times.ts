import { z } from 'zod';
import { invalidField, quote } from './errors.ts';
import type { Call } from './operation.ts';

const Time = z.union([z.iso.date(), z.iso.datetime({ offset: true })]);

/** A parameter of the query that is a time, or a date, which means its start in UTC. */
export function timeIn({ query }: Call, name: string): Date | undefined {
  // The plus of an offset arrives as a space unless it was escaped.
  const text = query[name]?.replace(/ (?=\d\d:\d\d$)/, '+');
  if (text === undefined) return undefined;
  if (Time.safeParse(text).success) return new Date(text);
  throw invalidField(name, `must be like 2027-01-31 or 2027-01-31T12:00:00Z, not ${quote(text)}`);
}
