/** `make bench`: Remold beside the bare engines, on a stack of its own. It fails if a figure misses its target. */
import { mkdtemp, rm } from 'node:fs/promises';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { Argument, Command, Option } from 'commander';
import { startStack } from '../support/stack.ts';
import { bulks, memory, oneCall, single, withImageHash } from './conversions.ts';
import { events, nextStep, sharedJobs } from './follow-ups.ts';
import { Report } from './measure.ts';
import { merge } from './merge.ts';
import { admin, idle, lists, polls } from './service.ts';
import { stepsFor } from './steps.ts';
import { workIn } from './work.ts';

const PARTS = {
  standby: single,
  'one-call': oneCall,
  'image-hash': withImageHash,
  reuse: (bench) => bulks(bench, true),
  'share-jobs': sharedJobs,
  events,
  merge,
  'next-step': nextStep,
  polls,
  idle,
  cold: (bench) => single(bench, { standby: 0, variant: ', no standby' }),
  'no-reuse': (bench) => bulks(bench, false),
  memory,
  admin,
  lists,
};

const command = new Command('bench')
  .addArgument(new Argument('[parts...]', 'what to run').choices(Object.keys(PARTS)).default(Object.keys(PARTS)))
  .addOption(new Option('--only <work...>', 'which conversions').choices(Object.keys(workIn('.'))))
  .parse();
const [{ only }, [parts]] = [command.opts(), command.processedArgs];

const folder = await mkdtemp(join(tmpdir(), 'remold-bench-'));
const stack = await startStack(undefined, { classes: { browser: {} } });
const [work, inputs, report] = [workIn(folder), {}, new Report()];
const bench = {
  stack,
  folder,
  work,
  report,
  steps: stepsFor(stack),
  wants: (key) => !only || only.includes(key),
  inputOf: (key) => (inputs[key] ??= work[key].make(1)),
};

console.log(`${availableParallelism()} cores of ${cpus()[0].model}. clamd has the EICAR signature alone.`);
console.log('A ratio is of medians, with the quartiles of single rounds in brackets.\n');
try {
  for (const part of parts) await PARTS[part](bench);
} finally {
  await stack.remove();
  await rm(folder, { recursive: true });
}
console.log(report.misses.length > 0 ? `\nMissed: ${report.misses.join('; ')}` : '\nEvery target is met.');
process.exit(report.misses.length > 0 ? 1 : 0);
