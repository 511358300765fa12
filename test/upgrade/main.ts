/** `make upgrade`: goes from the last release to this checkout and back under load. It fails if a conversion suffers. */
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { breachIn, keepHistory, openStored } from '../support/stored.ts';
import { Installation } from './installation.ts';
import { checkOutRelease, load, RELEASE } from './release.ts';
import { startTraffic } from './traffic.ts';

const LANES = 6;
/** Of two controllers, the one that ran before keeps the lead, and both serve workers. */
const STAGES = [
  { api: ['old'], controller: ['old'], workers: 'old' },
  { api: ['old', 'new'], controller: ['old', 'new'], workers: 'old' },
  { api: ['new'], controller: ['old'], workers: 'new' },
  { api: ['old'], controller: ['new'], workers: 'old' },
  { api: ['new'], controller: ['new'], workers: 'new' },
  { api: ['new', 'old'], controller: ['new', 'old'], workers: 'new' },
  { api: ['old'], controller: ['old'], workers: 'old' },
];

// Twelve in a row hold every kind of sample.
const { values } = parseArgs({ options: { conversions: { type: 'string', default: '36' } } });
const perStage = Number(values.conversions);
if (!(perStage >= 1)) throw new Error('--conversions takes the number of conversions in each stage.');

const release = await checkOutRelease();
const installation = await Installation.start(release);
const stored = openStored(undefined, installation.stack);
let problems;
try {
  problems = await goThereAndBack();
} finally {
  await stored.close();
  await installation.stack.remove();
}
for (const problem of problems) console.log(`  ! ${problem}`);
console.log(problems.length > 0 ? 'FAILED' : 'passed');
process.exit(problems.length > 0 ? 1 : 0);

async function goThereAndBack() {
  console.log(`old is ${RELEASE}, new is this checkout`);
  await installation.become(STAGES[0]);
  // The release's client checks every answer against the release's openapi.yaml.
  const { newClient } = await load(release, 'test/support/client.ts');
  const clients = [await newClient(installation.access), await newClient(installation.access)];
  const readHistory = await keepHistory(stored);
  const traffic = startTraffic(clients, LANES);
  for (const stage of STAGES) if (traffic.problems.length === 0) await passThrough(stage, traffic);
  await traffic.finish();

  const unreadable = [];
  for (const { id, readAgain } of traffic.made)
    await readAgain().catch((error) => unreadable.push(`${id}, after the rollback: ${error.message}`));
  const doubled = [...(await readHistory())].flatMap(([id, states]) => {
    const breach = traffic.accepted.has(id) ? breachIn(states) : 'a repeated create made it a second time';
    return breach ? [`${id}: ${breach}`] : [];
  });
  console.log(
    `accepted ${traffic.accepted.size}, right ${traffic.made.length}, lost or wrong ${traffic.problems.length}, ` +
      `doubled ${doubled.length}, unreadable after the rollback ${unreadable.length}`,
  );
  return [...traffic.problems, ...doubled, ...unreadable];
}

/** Only conversions that begin in a stage count for it. Those from before it live through the change. */
async function passThrough(stage, traffic) {
  const began = performance.now();
  await installation.become(stage);
  const first = traffic.begun;
  const isOfStage = (number) => number >= first && number < first + perStage;
  while (traffic.ended.filter(isOfStage).length < perStage && traffic.problems.length === 0) await sleep(100);
  installation.checkAlive();
  const { api, controller, workers } = stage;
  const parts = `API ${api.join('+').padEnd(7)}  controller ${controller.join('+').padEnd(7)}  workers ${workers}`;
  console.log(`  ${parts}  ${traffic.ended.length} so far, ${Math.round((performance.now() - began) / 1000)} s`);
}
