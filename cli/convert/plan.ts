/** Everything that `remold convert` can settle before it uploads a byte. */
import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Params } from '../../core/catalog/types.ts';
import type { Formats } from '../../client/index.ts';
import { UsageError } from '../failure.ts';
import { ownFormatsOf } from '../file-type.ts';
import { formatOfName, targetOf } from '../format-name.ts';
import type { Flags } from './flags.ts';
import type { Imports } from './imports.ts';
import { findInputs } from './inputs.ts';
import type { Ledger } from './ledger.ts';
import { placeOrders } from './orders.ts';
import { planOutputs, withoutEarlierOutputs } from './outputs.ts';
import type { Outcome, Task } from './task.ts';

export interface Plan {
  tasks: Task[];
  /** The files that are skipped, or cannot be converted. */
  settled: Outcome[];
  notes: string[];
}

export async function planRun(
  paths: string[],
  flags: Flags & { options: Params },
  formats: Formats,
  ledger: Ledger,
  imports?: Imports,
): Promise<Plan> {
  const { target, outputFile, outputFolder } = findDestination(paths, flags, formats);
  const wish = { ...flags, target };
  const own = ownFormatsOf(formats);
  const setting = { ...flags, wish, ledger, own, outputFile };
  const found = withoutEarlierOutputs(
    await findInputs(paths, { outputFolder, recursive: flags.recursive, own, imports, assets: flags.assets }),
    setting,
  );
  const { orders, outcomes, notes } = placeOrders(found.files, wish, formats);
  const planned = planOutputs(orders, found.seen, setting);
  return {
    tasks: planned.filter((item) => 'order' in item),
    settled: [...found.outcomes, ...outcomes, ...planned.filter((item) => 'status' in item)],
    notes: !outputFile && formatOfName(flags.output, formats) ? [asFolder(flags.output), ...notes] : notes,
  };
}

/** `--output` is a file if it has a format's ending and there is one input file. Else it is a folder. */
function findDestination(
  paths: string[],
  { to, output }: Flags,
  formats: Formats,
): { target: string; outputFile?: string; outputFolder?: string } {
  if (output === '' || output === '-') throw new UsageError('--output needs the path of a folder or a file.');
  const isOneFile = paths.length === 1 && kindOf(paths[0]) !== 'folder';
  const outputFile = isOneFile && kindOf(output) !== 'folder' && formatOfName(output, formats) ? output : undefined;
  const target = targetOf(to, outputFile, formats);
  if (!target) {
    const other = formatOfName(output, formats) ? ' Or add --merge, to make one file of all inputs.' : '';
    throw new UsageError(`Name the target format with --to, as in --to pdf.${other}`);
  }
  if (outputFile) return { target, outputFile, outputFolder: dirname(outputFile) };
  if (kindOf(output) === 'other')
    throw new UsageError(`--output must be a folder here, and ${output} is not one. Add --merge to make one file.`);
  return { target, outputFolder: output };
}

function asFolder(output = ''): string {
  return `warning: ${output} is taken as a folder, with an output for each input. Add --merge to make one file of all.`;
}

export function kindOf(path = ''): 'folder' | 'other' | undefined {
  try {
    return statSync(path).isDirectory() ? 'folder' : 'other';
  } catch {
    return undefined;
  }
}
