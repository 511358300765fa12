import { assetPath, checkAssets } from '../catalog/assets.ts';
import type { Catalog } from '../catalog/index.ts';
import { findPair, type Plan, planPair, Refusal, type Wish } from '../catalog/plan.ts';
import { cannotJoin, joiningPair, withJpegsKept } from '../catalog/several.ts';
import type { Offer } from '../catalog/types.ts';
import { TIERS } from '../tiers.ts';
import type { Order } from './conversions.ts';
import { allOf, type Inputs } from './inputs.ts';
import type { Account, ReadyFile, Tier } from './types.ts';

/** An order that has no ids yet. */
export type PlannedOrder = Pick<Order, 'account' | 'file' | 'moreFiles' | 'assets' | 'plan' | 'preserveMetadata'>;

/** What is asked of the inputs. */
export type Asked = Omit<Wish, 'sourceMime' | 'free'>;

/** Plans a wish for one input or several from their types alone, so the files need not exist yet. Throws `Refusal`. */
export function planInputs(
  tier: Tier,
  { files, assets = {} }: Inputs<{ mime: string }>,
  { target, preset, options, preserveMetadata }: Asked,
  catalog: Catalog,
): Plan {
  const mimes = files.map(({ mime }) => mime);
  const paths = Object.keys(assets);
  if (mimes.length + paths.length > 1 && !catalog.abilities.includes('inputs')) {
    const message = 'Several inputs and assets need a controller of this version, and none has led yet.';
    throw new Refusal('unavailable', paths.length > 0 ? 'assets' : 'input_file_ids', `${message} Repeat the call.`);
  }
  const wish = { sourceMime: mimes[0] ?? '', target, preset, options, preserveMetadata, free: tier === 'free' };
  const pair = mimes.length > 1 ? pairOfSeveral(tier, mimes, target, catalog) : findPair(wish, catalog);
  if (paths.length > 0) checkAssets(paths, pair);
  const plan = planPair(pair, wish, catalog);
  return mimes.length > 1 ? withJpegsKept(plan) : plan;
}

/** Plans a wish for files under the account's tier of today. Throws `Refusal`. */
export function planOrder(account: Account, inputs: Inputs<ReadyFile>, asked: Asked, catalog: Catalog): PlannedOrder {
  const plan = planInputs(account.tier, inputs, asked, catalog);
  checkTotalSize(account.tier, inputs);
  const [file, ...moreFiles] = inputs.files;
  if (!file) throw new Error('An order needs an input');
  const assets = Object.entries(inputs.assets ?? {}).map(([path, asset]) => ({ path: assetPath(path), file: asset }));
  return { account, file, moreFiles, assets, plan, preserveMetadata: asked.preserveMetadata ?? false };
}

/** One file was judged when it came, and an output may be larger than an upload. */
export function checkTotalSize(tier: Tier, inputs: Inputs<{ size: number }>): void {
  const all = allOf(inputs);
  const total = all.reduce((sum, { size }) => sum + size, 0);
  const { maxFileBytes } = TIERS[tier];
  if (all.length === 1 || total <= maxFileBytes) return;
  const message = `The ${all.length} files have ${total} bytes together, and the ${tier} tier allows ${maxFileBytes}.`;
  throw new Refusal('file_too_large', inputs.files.length > 1 ? 'input_file_ids' : 'assets', message);
}

export function checkInputCount(tier: Tier, count: number): void {
  const { bulkMax } = TIERS[tier];
  if (count <= Math.max(1, bulkMax)) return;
  if (bulkMax === 0) throw new Refusal('forbidden', 'input_file_ids', 'Several inputs need the Pro or Max tier.');
  throw new Refusal(
    'bulk_too_large',
    'input_file_ids',
    `There are more than the ${bulkMax} inputs that the ${tier} tier allows.`,
  );
}

function pairOfSeveral(tier: Tier, mimes: string[], target: string, catalog: Catalog): Offer {
  checkInputCount(tier, mimes.length);
  const pair = joiningPair(mimes, target, catalog);
  if (!pair) throw cannotJoin(mimes, target);
  return pair;
}
