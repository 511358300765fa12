import { listed } from '../findings.ts';
import type { View } from './html/view.ts';

export function warnOfLinks({ warn, links }: Pick<View, 'warn' | 'links'>, kind: string, addresses: string[]): void {
  const byAdvice = Map.groupBy(addresses, (address) => links?.adviceOn(address) ?? 'Embed them in the file.');
  for (const [advice, alike] of byAdvice) {
    // A query may hold a token, and says little.
    const names = [...new Set(alike.map((address) => address.replace(/[?#].*/s, '').slice(-60)))];
    warn('links_not_fetched', `These linked ${kind} are missing: ${listed(names)}. ${advice}`);
  }
}
