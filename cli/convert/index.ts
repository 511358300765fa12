/** `remold convert`. */
import type { Params } from '../../core/catalog/types.ts';
import type { Flags, SecretSource } from './flags.ts';
import { readPasswords } from './passwords.ts';
import { planRun } from './plan.ts';
import { Run } from './run.ts';
import { carryOut, stopOnInterrupt } from './world.ts';

export function convert(paths: string[], flags: Flags, plain: Params, secrets: SecretSource[]): Promise<void> {
  return carryOut(flags, async (world, formats) => {
    const { client, report, ledger, imports } = world;
    const options = { ...plain, ...(await readPasswords(secrets)) };
    const assets = flags.assets && (await client.apiVersion()) !== 'v1';
    const { tasks, settled, notes } = await planRun(paths, { ...flags, options, assets }, formats, ledger, imports);
    if (tasks.length + settled.length === 0) notes.push('There are no files to convert.');
    for (const note of notes) report.note(note);
    stopOnInterrupt(world);
    report.start(settled, tasks.length);
    await new Run(tasks, world).finish();
  });
}
