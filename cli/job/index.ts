/** `remold run`, and `remold convert --merge`, which is a job of one step. */
import type { Formats } from '../../client/index.ts';
import { isAddress } from '../../client/source.ts';
import type { Params } from '../../core/catalog/types.ts';
import type { Flags, SecretSource } from '../convert/flags.ts';
import { shownAddress } from '../convert/imports.ts';
import { readPasswords } from '../convert/passwords.ts';
import { kindOf } from '../convert/plan.ts';
import { carryOut, stopOnInterrupt, type World } from '../convert/world.ts';
import { UsageError } from '../failure.ts';
import { ownFormatsOf } from '../file-type.ts';
import { targetOf } from '../format-name.ts';
import type { Job } from './job.ts';
import { planJob } from './plan.ts';
import { runJob } from './run.ts';

export function runFile(path: string, flags: Flags): Promise<void> {
  return carryOut(flags, async (world, formats) => {
    const { readJob } = await import('./job-file.ts');
    await run(readJob(path, flags.output, formats), world, formats);
  });
}

export function merge(paths: string[], flags: Flags, plain: Params, secrets: SecretSource[]): Promise<void> {
  return carryOut(flags, async (world, formats) => {
    const { output, preset } = flags;
    const target = targetOf(flags.to, output, formats);
    if (!output || output === '-' || !target)
      throw new UsageError('--merge needs the file to make, as in --output all.pdf.');
    if (output.endsWith('/') || kindOf(output) === 'folder')
      throw new UsageError(`--merge makes a file, and ${output} is a folder.`);
    const [first = ''] = paths.map((path) => (isAddress(path) ? shownAddress(path) : path));
    const step = {
      name: 'merge',
      title: paths.length > 1 ? `${first} and ${paths.length - 1} more` : first,
      inputs: paths.map((file) => ({ file })),
      target_format: target,
      preset: preset === undefined ? undefined : { id: preset },
      options: { ...plain, ...(await readPasswords(secrets)) },
      preserve_metadata: flags.preserveMetadata,
      output,
      isMerge: true,
    };
    await run({ steps: [step] }, world, formats);
  });
}

async function run(job: Job, world: World, formats: Formats): Promise<void> {
  const { client, flags, ledger, imports, report } = world;
  if ((await client.apiVersion()) === 'v1') {
    throw new Error('The service is too old for merges and jobs: it has no /v2. Ask its operator to upgrade it.');
  }
  const plan = await planJob(job, { ...flags, ledger, imports, formats, own: ownFormatsOf(formats) });
  stopOnInterrupt(world);
  report.start(plan.settled, plan.tasks.size);
  if (plan.tasks.size > 0) await runJob(plan, flags.reference ?? job.reference, world);
}
