/** `remold convert`. */
import type { Params } from '../../core/catalog/types.ts';
import { defaultHome } from '../stack/home.ts';
import type { Flags, SecretSource } from './flags.ts';
import { Imports } from './imports.ts';
import { Ledger } from './ledger.ts';
import { readPasswords } from './passwords.ts';
import { planRun } from './plan.ts';
import { Run } from './run.ts';
import { cleanUp, exitCodeOf, openWorld, stopOnInterrupt } from './world.ts';

export async function convert(paths: string[], flags: Flags, plain: Params, secrets: SecretSource[]): Promise<void> {
  const world = openWorld(flags);
  const { client, report } = world;
  const formats = await client.formats();
  const options = { ...plain, ...(await readPasswords(secrets)) };
  const ledger = new Ledger(defaultHome());
  const imports = new Imports(client);
  try {
    const { tasks, settled, notes } = await planRun(paths, { ...flags, options }, formats, ledger, imports);
    if (tasks.length + settled.length === 0) notes.push('There are no files to convert.');
    for (const note of notes) report.note(note);
    stopOnInterrupt(world);
    report.start(settled, tasks.length);
    await new Run(tasks, world, ledger).finish();
  } finally {
    await cleanUp(imports.fileIds, world);
  }
  report.end();
  if (report.outcomes.some(({ status }) => status === 'cancelled')) report.note('Run the command again to go on.');
  process.exitCode = exitCodeOf(world);
}
