/** `make soak`: long runs against a stack of their own. It prints figures, and fails if one is out of bounds. */
import { Argument, Command, InvalidArgumentError } from 'commander';
import { backlog } from './backlog.ts';
import { deletions } from './deletions.ts';
import { disk } from './disk.ts';
import { faults, sequence } from './faults.ts';
import { films } from './films.ts';
import { large } from './large.ts';
import { failover, outages, OUTAGES } from './outages.ts';
import { finalizes, zips } from './scans.ts';

const DEFAULT_PARTS = { disk, finalizes, zips, films, faults };
const PARTS = { ...DEFAULT_PARTS, sequence, outages, failover, backlog, deletions, large };

function count(text) {
  if (!Number.isInteger(Number(text)) || Number(text) < 0) throw new InvalidArgumentError('Give a whole number.');
  return Number(text);
}

const command = new Command('soak')
  .addArgument(
    new Argument('[parts...]', 'what to run')
      .choices([...Object.keys(PARTS), 'all'])
      .default(Object.keys(DEFAULT_PARTS)),
  )
  .option('--conversions <count>', 'faults: conversions', count, 1000)
  .option('--faults <count>', 'faults: kills and freezes', count, 50)
  .option('--seed <number>', 'faults: picks the faults', count, 1)
  .option('--reuse', 'faults: lets a Job serve 50 conversions')
  .option('--minutes <count>', 'faults: begins no conversion after this time', count)
  .option('--seconds <count>', 'outages: the length of each', count, 60)
  .option('--servers <names...>', 'outages: whose', OUTAGES)
  .option('--stacks <count>', 'outages: stacks side by side, of 1.5 GB each', count, 3)
  .option('--queued <count>', 'backlog: conversions', count, 10_000)
  .option('--accounts <count>', 'backlog: accounts', count, 50)
  .option('--finalizes <count>', 'finalizes: how many at once', count, 150)
  .option('--finalize-bytes <count>', 'finalizes: the size of each file', count, 20e6)
  .option('--zips <count>', 'zips: archives', count, 12)
  .option('--zip-entries <count>', 'zips: files in each', count, 50_000)
  .option('--doomed <count>', 'deletions: queued conversions', count, 2100)
  .option('--bytes <count>', 'large: the size of the file', count, 2e9)
  .parse();

const [asked] = command.processedArgs;
let hasFailed = false;
for (const name of asked.includes('all') ? Object.keys(PARTS) : asked) {
  console.log(`\n== ${name}`);
  const began = performance.now();
  const problems = await PARTS[name](command.opts());
  for (const problem of problems) console.log(`  ! ${problem}`);
  console.log(`${problems.length > 0 ? 'FAILED' : 'passed'} in ${Math.round((performance.now() - began) / 1000)} s`);
  hasFailed ||= problems.length > 0;
}
process.exit(hasFailed ? 1 : 0);
