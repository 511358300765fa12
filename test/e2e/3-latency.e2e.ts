import { setTimeout as sleep } from 'node:timers/promises';
import t from 'tap';
import { newClient } from './client.ts';
import { eventually, PATIENCE, podOf, release, standbyPod, standbyPods } from './installation.ts';
import { SAMPLES } from './samples.ts';

t.setTimeout(PATIENCE.timeout);
const client = await newClient();
const MEASURED = ['image', 'document'];
const ROUNDS = 5;
const SPACING_MS = 4000;

/** Prints the times, which depend on the machine. What it asserts is which Job did the work. */
async function measure(t, type, warm) {
  const file = await client.upload(await SAMPLES[type].input());
  const times = [];
  for (let round = 0; round < ROUNDS; round++) {
    if (warm) await standbyPod(type);
    await sleep(SPACING_MS);
    const start = performance.now();
    const id = await client.create(file, SAMPLES[type].target);
    const { status } = await client.finished(id);
    times.push(Math.round(performance.now() - start));
    t.equal(status, 'completed');
    t.match((await eventually(() => podOf(id))).metadata.name, warm ? `${type}-standby-` : `${id}-1-`);
  }
  times.sort((a, b) => a - b);
  const figures = `median ${times[ROUNDS >> 1]} ms, from ${times[0]} to ${times.at(-1)}`;
  t.comment(`Create to completed, ${type}, ${warm ? 'on a standby' : 'cold'}: ${figures}`);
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
