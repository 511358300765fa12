/** Steady traffic of all five types through kills and freezes, and then a count of what became of it. */
import { hash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { SERVERS } from '../../cli/stack/launch.ts';
import { signal } from '../../cli/stack/processes.ts';
import { newV2Client, png } from '../support/client.ts';
import { startStack } from '../support/stack.ts';
import { breachIn, keepHistory, leftovers } from '../support/stored.ts';
import { until } from '../support/until.ts';
import { listenFor } from './one-call.ts';
import { outputsOf, startTwice } from './pipelines.ts';
import { sampleFor } from './samples.ts';
import { onStack } from './stage.ts';

const IN_FLIGHT = 16;
const ACCOUNTS = 2;
const LONGEST_FREEZE_SECONDS = 20;
const SEQUENCE_GAP_MS = 8000;
const TARGETS = [...SERVERS.map(({ name }) => name), 'controller', 'worker', 'worker'];

/** Lives are shortened, so that all has expired soon after the run. Leases and back-offs are the defaults. */
const LIFE_SECONDS = 100;
const settings = {
  uploadAddressSeconds: LIFE_SECONDS,
  uploadGraceSeconds: 5,
  inputRetentionSeconds: LIFE_SECONDS,
  outputRetentionSeconds: LIFE_SECONDS,
  recordRetentionSeconds: LIFE_SECONDS,
  resourceRetentionSeconds: 30,
  sweepIntervalSeconds: 5,
  // Each account brings each type only now and then.
  reuseLingerSeconds: 20,
};

export async function faults({ conversions, faults: count, seed, reuse, minutes }) {
  const classes = { all: { standby: 1, maxConversionsPerJob: reuse ? 50 : 1 } };
  return onStack(await startStack(undefined, { settings, classes }), (stack, stored) =>
    underTraffic(stack, stored, conversions, async (tally) => {
      const thaws = [];
      if (minutes) setTimeout(() => (tally.wanted = tally.begun), minutes * 60_000).unref();
      for (const [index, fault] of planFaults(count, seed).entries()) {
        // Paced by the work and not by the clock, so that a fast machine meets as many.
        const due = ((index + 0.5) * Math.max(conversions - IN_FLIGHT, 0)) / count;
        while (tally.ended < due && tally.wanted === conversions) await sleep(50);
        const isOver = () => tally.wanted < conversions || tally.ended === conversions;
        const pid = await until(() => isOver() || pidOf(stack, stored, fault.target), { seconds: 600 });
        if (pid === true) break;
        const what = fault.seconds ? `freeze ${fault.target} for ${fault.seconds} s` : `kill ${fault.target}`;
        console.log(`  ${new Date().toISOString()} after ${tally.ended}: ${what}`);
        signal(pid, fault.seconds ? 'SIGSTOP' : 'SIGKILL');
        thaws.push(sleep(fault.seconds * 1000).then(() => fault.seconds && signal(pid, 'SIGCONT')));
      }
      await Promise.all(thaws);
      console.log(`  ${thaws.length} faults`);
    }),
  );
}

/** Kills what `run/*.pid` names, one after another, without waiting for any to come back. */
export async function sequence() {
  return onStack(await startStack(undefined, { settings, classes: { all: { standby: 1 } } }), (stack, stored) =>
    underTraffic(stack, stored, Infinity, async (tally) => {
      const run = join(stack.home, 'run');
      for (const file of readdirSync(run).filter((name) => name.endsWith('.pid'))) {
        await sleep(SEQUENCE_GAP_MS);
        console.log(`  ${new Date().toISOString()} after ${tally.ended}: kill ${basename(file, '.pid')}`);
        signal(Number(readFileSync(join(run, file), 'utf8')), 'SIGKILL');
      }
      tally.wanted = tally.begun + IN_FLIGHT;
    }),
  );
}

/** Each round hits every target once, in an order that the seed picks. A target is killed and frozen in turn. */
function planFaults(count, seed) {
  const random = (...what) => hash('sha256', [seed, ...what].join(), 'buffer').readUInt32BE() / 2 ** 32;
  const rounds = Array.from({ length: Math.ceil(count / TARGETS.length) }, (_, round) =>
    TARGETS.map((target, index) => {
      const isFreeze = (round + Math.round(random('first', index))) % 2 === 1;
      const seconds = isFreeze ? Math.ceil(random('length', round, index) * LONGEST_FREEZE_SECONDS) : 0;
      return { target, seconds, place: random('place', round, index) };
    }).sort((a, b) => a.place - b.place),
  );
  return rounds.flat().slice(0, count);
}

async function pidOf(stack, stored, target) {
  if (target !== 'worker') return stack.pid(target);
  const atWork = await stored.records.findOne({ status: { $in: ['scanning', 'processing'] } }, { sort: { _id: -1 } });
  const pid = atWork && stack.pid(`pods/${atWork.attempts.at(-1).pod.name}`);
  if (!pid) return undefined;
  // An attempt is short, so its worker is held still while we make sure that it is not over.
  signal(pid, 'SIGSTOP');
  const isAtWork = await stored.records.findOne({ _id: atWork._id, active: true }).catch(() => false);
  if (!isAtWork) signal(pid, 'SIGCONT');
  return isAtWork ? pid : undefined;
}

async function underTraffic(stack, stored, wanted, disturb) {
  const clients = await Promise.all(Array.from({ length: ACCOUNTS }, () => newV2Client(stack)));
  const listener = await listenFor(clients);
  const readHistory = await keepHistory(stored);
  const tally = {
    wanted,
    begun: 0,
    ended: 0,
    accepted: new Set(),
    steps: new Set(),
    completed: 0,
    refused: [],
    lost: [],
    wrong: [],
  };
  const lanes = Array.from({ length: IN_FLIGHT }, async (_, lane) => {
    while (tally.begun < tally.wanted) {
      await convertOne(clients[lane % ACCOUNTS], tally.begun++, tally, listener);
      tally.ended += 1;
    }
  });
  await Promise.all([...lanes, disturb(tally)]);

  const known = tally.accepted.union(tally.steps);
  const unannounced = await listener.finish([...known]);
  const history = await readHistory();
  const twice = [...history].flatMap(([id, states]) => {
    const breach = known.has(id) ? breachIn(states) : 'a repeated create made it a second time';
    return breach ? [`${id}: ${breach}`] : [];
  });
  console.log('  waiting for everything to expire');
  const isClean = async () => (await sleep(2000).then(() => leftovers(stored))).length === 0;
  await until(isClean, { seconds: LIFE_SECONDS + 120 }).catch(() => {});
  const leaked = await leftovers(stored);
  const { accepted, completed, refused, lost, wrong } = tally;
  console.log(
    `accepted ${accepted.size}, completed ${completed}, lost ${lost.length}, finished twice ${twice.length}, ` +
      `wrong ${wrong.length}, leaked ${leaked.length}, steps of pipelines ${tally.steps.size}\n${describeAttempts(history)}`,
  );
  return [...refused, ...lost, ...twice, ...wrong, ...unannounced, ...leaked.map((what) => `leaked: ${what}`)];
}

/** The client repeats a call that gets a 503 or no answer, and a create under one Idempotency-Key. */
async function convertOne(client, index, tally, listener) {
  let [id, blame] = [`number ${index}`, tally.refused];
  try {
    // Some uploads are never finalized, for the sweep to find.
    if (index % 25 === 0) await client.stage(await png());
    const sample = await sampleFor(index);
    // A third go by one call and a seventh by a pipeline, in rhythms that meet every kind of sample.
    const isPipeline = index % 7 === 6;
    const direct = !isPipeline && index % 15 < 5 ? await listener.convert(client, sample) : undefined;
    if (isPipeline) id = await startTwice(client, sample);
    else id = direct?.id ?? (await client.convert(await client.upload(...sample.upload), sample.order));
    tally.accepted.add(id);
    blame = tally.lost;
    const outputs = isPipeline
      ? await outputsOf(client, id, (stepId) => tally.steps.add(stepId))
      : [direct?.output ?? (await client.download(id))];
    tally.completed += 1;
    blame = tally.wrong;
    for (const output of outputs) await sample.check(output);
  } catch (error) {
    blame.push(`${id}: ${error.message}`);
    console.log(`  ${new Date().toISOString()} ! ${id}: ${error.message}`);
  }
}

function describeAttempts(history) {
  const records = [...history.values()].map((states) => states.at(-1));
  const counts = (key) =>
    Object.entries(Object.groupBy(records, key))
      .map(([name, group]) => `${name}: ${group.length}`)
      .join(', ');
  return [
    `  by type      ${counts(({ workerType }) => workerType)}`,
    `  by attempts  ${counts(({ attempts }) => attempts.length)}`,
    `  by Job       ${counts(({ job }) => job?.origin)}`,
  ].join('\n');
}
