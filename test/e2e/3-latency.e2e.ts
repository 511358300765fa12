import { setTimeout as sleep } from 'node:timers/promises';
import t from 'tap';
import { newClient } from './client.ts';
import { eventually, kubectl, PATIENCE, podOf, release, standbyPod, standbyPods } from './installation.ts';
import { SAMPLES } from './samples.ts';

t.setTimeout(PATIENCE.timeout);
const client = await newClient();
const MEASURED = ['image', 'document'];
const ROUNDS = 5;
const SPACING_MS = 4000;

/** Prints the times, which depend on the machine. What it asserts is which Job did the work. */
async function measure(t, type, warm) {
  const file = await client.upload(await SAMPLES[type].input());
  if (warm) await eventually(async () => readyAt(await standbyPod(type)));
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    await sleep(Math.max(0, (rounds.at(-1)?.start ?? Date.now()) + SPACING_MS - Date.now()));
    const start = Date.now();
    const id = await client.create(file, SAMPLES[type].target);
    const { status } = await client.finished(id);
    rounds.push({ id, start, ms: Date.now() - start });
    t.equal(status, 'completed');
  }
  let wereReady = 0;
  for (const { id, start } of rounds) {
    const pod = await eventually(() => podOf(id));
    t.match(pod.metadata.name, warm ? `${type}-standby-` : `${id}-1-`);
    if ((await readyAt(pod)) < start) wereReady += 1;
  }
  const times = rounds.map(({ ms }) => ms).sort((a, b) => a - b);
  const figures = `median ${times[ROUNDS >> 1]} ms, from ${times[0]} to ${times.at(-1)}; ${wereReady} of ${ROUNDS} were warm`;
  t.comment(`Create to completed, ${type}, ${warm ? 'on a standby' : 'cold'}: ${figures}`);
}

/** When a pod's worker had loaded its engine, if it has. */
async function readyAt({ metadata }) {
  return Date.parse(/"time":"([^"]+)".*"msg":"ready"/.exec(await kubectl('logs', metadata.name))?.[1]);
}

t.test('conversions that come 4 seconds apart each get a standby', PATIENCE, async (t) => {
  for (const type of MEASURED) await measure(t, type, true);
});

t.test('with standby: 0, each conversion gets a new Job', PATIENCE, async (t) => {
  await release('upgrade', { converters: Object.fromEntries(MEASURED.map((type) => [type, { standby: 0 }])) });
  for (const type of MEASURED) {
    await eventually(async () => (await standbyPods(type)).length === 0);
    await measure(t, type, false);
  }
});
