import type { Task } from '../engine.ts';
import { listed } from '../findings.ts';

export function warnOfLinks({ warn }: Pick<Task, 'warn'>, kind: string, addresses: string[]): void {
  if (addresses.length === 0) return;
  // A query may hold a token, and says little.
  const names = [...new Set(addresses.map((address) => address.replace(/[?#].*/s, '').slice(-60)))];
  warn(
    'links_not_fetched',
    `Linked ${kind} are never opened, so these are missing: ${listed(names)}. Embed them in the file.`,
  );
}
