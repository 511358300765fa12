import type { Catalog } from '../catalog/index.ts';
import { planConversion, type Wish } from '../catalog/plan.ts';
import type { Order } from './conversions.ts';
import type { Account, ReadyFile } from './types.ts';

/** An order that has no ids yet. */
export type PlannedOrder = Pick<Order, 'account' | 'file' | 'plan' | 'preserveMetadata'>;

/** Plans a wish for a file under the account's tier of today. Throws the catalog's `Refusal`. */
export function planOrder(
  account: Account,
  file: ReadyFile,
  { target, preset, options, preserveMetadata = false }: Omit<Wish, 'sourceMime' | 'free'>,
  catalog: Catalog,
): PlannedOrder {
  const free = account.tier === 'free';
  const plan = planConversion({ sourceMime: file.mime, target, preset, options, preserveMetadata, free }, catalog);
  return { account, file, plan, preserveMetadata };
}
