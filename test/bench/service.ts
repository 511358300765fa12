/** The cost of the service itself: polls, idleness, and the admin port over many records. */
import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { Pool } from 'undici';
import { openDatabase } from '../../core/records/database.ts';
import { changeClass } from '../support/classes.ts';
import { graphql, newClient } from '../support/client.ts';
import { storeHistory } from '../support/history.ts';
import { listCostsAt } from '../support/list-costs.ts';
import { calm, cpuMsOf, median, megabytesOf, time } from './measure.ts';

const CONNECTIONS = 64;
const IDLE_SECONDS = 60;

/** Microseconds for each answer, over three seconds of as many requests as the server can take. */
async function load(origin, ids, secret) {
  const pool = new Pool(origin, { connections: CONNECTIONS });
  const headers = { authorization: `Bearer ${secret}` };
  const end = performance.now() + 3000;
  let count = 0;
  async function poll() {
    while (performance.now() < end) {
      const { statusCode, body } = await pool.request({
        method: 'GET',
        path: `/v1/conversions/${ids[count++ % ids.length]}`,
        headers,
      });
      assert.equal(statusCode, 200);
      await body.dump();
    }
  }
  const ms = await time(() => Promise.all(Array.from({ length: CONNECTIONS }, poll)));
  await pool.close();
  return (ms * 1000) / count;
}

/** Of completed conversions, which cost the most: each answer has a new download address. */
export async function polls({ stack, steps, work, inputOf, report }) {
  const path = await inputOf('thumbnail');
  await changeClass(stack, 'image', { maxConversionsPerJob: 100 });
  const ids = (await steps.bulk(work.thumbnail, Array(100).fill(await steps.upload(path, await readFile(path))))).map(
    ({ id }) => id,
  );
  await changeClass(stack, 'image', { maxConversionsPerJob: 1 });
  const { accountId } = (await graphql(stack, 'query($id: ID!) { conversion(id: $id) { accountId } }', { id: ids[0] }))
    .conversion;
  const { secret } = await newClient(stack, { accountId });
  const bare = fork(new URL('bare-route.ts', import.meta.url));
  const [port] = await once(bare, 'message');
  const [ours, theirs] = [[], []];
  for (let round = 0; round <= 5; round += 1) {
    await calm();
    ours.push(await load(new URL(stack.url).origin, ids, secret));
    theirs.push(await load(`http://127.0.0.1:${port}`, ids, secret));
  }
  bare.disconnect();
  report.ratio('A status poll, under load', ours.slice(1), theirs.slice(1), 10, 'µs');
}

/** With a standby for each class, once the Jobs of the parts before it have expired. */
export async function idle({ stack, report }) {
  const types = (await stack.kubectl('get', 'converterclasses', '-o', 'jsonpath={.items[*].metadata.name}')).split(' ');
  for (const type of types) await changeClass(stack, type, { standby: 1 });
  await sleep(75_000);
  const names = ['api', 'controller'];
  const before = names.map((name) => cpuMsOf(stack.pid(name)));
  await sleep(IDLE_SECONDS * 1000);
  for (const [index, name] of names.entries()) {
    const pid = stack.pid(name);
    report.figure(`The idle ${name}, CPU`, (cpuMsOf(pid) - before[index]) / IDLE_SECONDS / 10, 1, '% of a core');
    report.figure(`The idle ${name}, memory`, megabytesOf(pid, 'VmRSS'), 200, 'MB resident');
  }
  for (const type of types) await changeClass(stack, type, { standby: 0 });
}

const FIELDS = 'nodes { id status workerType account { name } input { name } attempts { jobName } }';
const FIGURES = 'completed failed waitSeconds { p50 p95 } runSeconds { p50 p95 }';
const PAGES = {
  'A page of conversions': `{ conversions { ${FIELDS} } }`,
  'A filtered page': `{ conversions(accountId: "acc-1", status: COMPLETED, workerType: VIDEO) { ${FIELDS} } }`,
};
const STATS = `{ stats { total { ${FIGURES} } series(points: 48) { ${FIGURES} } failures { code count } } }`;

/** The records span the 30 days for which they are kept. */
export async function admin({ stack, report }) {
  const database = openDatabase(stack);
  const timing = { end: Date.now(), gapMs: 25_000 };
  async function sample(query, count) {
    const times = [];
    for (let round = 0; round < 2 * count; round += 1) times.push(await time(() => graphql(stack, query)));
    return times.slice(count);
  }
  async function samplePages() {
    await calm();
    const times = [];
    for (const query of Object.values(PAGES)) times.push(await sample(query, 100));
    return times;
  }
  await storeHistory(database, 0, 1000, timing);
  const few = await samplePages();
  await storeHistory(database, 1000, 100_000, timing);
  const many = await samplePages();
  for (const [index, name] of Object.keys(PAGES).entries())
    report.ratio(`${name}, 100,000 records to 1,000`, many[index], few[index], 2);
  report.figure('Stats of the last day, 100,000 records', median(await sample(STATS, 5)) / 1000, 1, 'seconds');
  await database.client.close();
}

/** Counts, not times: the keys that two pages of each list of /v2 read. */
export async function lists({ stack, report }) {
  const [few, many] = await listCostsAt(stack, [1000, 100_000]);
  for (const [name, { keys }] of Object.entries(many)) {
    const detail = `${keys} keys at 100,000 records beside ${few[name].keys} at 1,000`;
    report.figure(`A list, ${name}`, (keys || 1) / (few[name].keys || 1), 1, detail);
  }
}
