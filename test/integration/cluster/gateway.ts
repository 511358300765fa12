/** The test plays a worker, with the token of a standby whose own process is stopped. */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { changeClass } from '../../support/classes.ts';
import { newClient, put } from '../../support/client.ts';
import { until } from '../../support/until.ts';
import { attemptsOf, freeze, readyStandby } from '../../support/workers.ts';

export async function gateway(t, stack) {
  async function post(token, path, message) {
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
    const response = await fetch(stack.gatewayUrl + path, { method: 'POST', headers, body: JSON.stringify(message) });
    return { status: response.status, body: await response.json() };
  }
  async function impersonate(client, except) {
    const standby = await readyStandby(stack, 'image', except);
    await freeze(standby);
    const token = readFileSync(standby.env.REMOLD_TOKEN_FILE, 'utf8');
    const id = await client.convert(await client.upload());
    await stack.kubectl('wait', '--for=condition=Admitted', '--timeout=120s', `conversion/${id}`);
    return { ...standby, token, id, about: { conversionId: id, attempt: 1 } };
  }

  await changeClass(stack, 'image', { standby: 1 });
  const [alice, bob] = [await newClient(stack), await newClient(stack)];
  const ours = await impersonate(alice, []);
  const theirs = await impersonate(bob, [ours.name]);
  await changeClass(stack, 'image', { standby: 0 });
  const ask = async ({ token }) => (await post(token, '/assignment', { hasServed: false })).body.assignment;

  await t.test('an attempt counts from when its worker asks, and asking twice is one attempt', async (t) => {
    t.equal((await alice.snapshot(ours.id)).attempt_count, 0);
    t.has([await ask(ours), await ask(ours), await ask(theirs)], [ours.about, ours.about, theirs.about]);
    t.has(await alice.snapshot(ours.id), { status: 'scanning', attempt_count: 1 });
  });

  await t.test("a worker's token opens only its own assignment", async (t) => {
    const result = { outcome: 'failed', code: 'invalid_input', message: 'x', log: '' };
    const messages = {
      '/progress': { status: 'processing', percent: 50 },
      '/output': { size: 1 },
      '/result': { result },
    };
    for (const [path, message] of Object.entries(messages)) {
      t.equal((await post(ours.token, path, { ...theirs.about, ...message })).status, 410, path);
    }
    t.has(await bob.snapshot(theirs.id), { status: 'scanning', progress_pct: 0 });
    t.notMatch(Object.keys(ours.env).join(' '), /AWS|MONGO|REDIS|KUBECONFIG|SEALING/);
  });

  await t.test('no other token opens anything', async (t) => {
    const tokenOf = async (...args) => (await stack.kubectl('create', 'token', 'remold-worker', ...args)).trim();
    const otherAudience = await tokenOf('--bound-object-kind=Pod', `--bound-object-name=${ours.pod}`);
    for (const token of [alice.secret, otherAudience, await tokenOf('--audience=remold.dev/worker')]) {
      t.equal((await post(token, '/assignment', { hasServed: false })).status, 401);
    }
  });

  await t.test('a message that does not fit the protocol is refused, and changes nothing', async (t) => {
    const loose = fc.dictionary(
      fc.constantFrom('status', 'percent', 'size', 'result', 'conversionId'),
      fc.jsonValue({ maxDepth: 1 }),
    );
    const messages = fc.oneof(
      fc.jsonValue(),
      loose.map((fields) => ({ ...ours.about, ...fields })),
    );
    const property = fc.property(fc.constantFrom('/progress', '/result'), messages, async (path, message) => {
      assert.equal((await post(ours.token, path, message)).status, 400);
    });
    await fc.assert(property, { seed: 4, numRuns: 150 });
    t.has(await alice.snapshot(ours.id), { status: 'scanning', progress_pct: 0 });
  });

  await t.test('a completion is believed only if its output is in the store', async (t) => {
    const result = { outcome: 'completed', size: 4, sha256: '0'.repeat(64), log: '' };
    const { url, contentType } = (await post(ours.token, '/output', { ...ours.about, size: 4 })).body;
    await put(url, 'ours', contentType);
    for (const { token, about } of [ours, theirs]) await post(token, '/result', { ...about, result });
    t.equal(String(await alice.download(ours.id)), 'ours');
    t.equal((await bob.download(theirs.id)).toString('latin1', 8, 12), 'WEBP');
    t.equal((await attemptsOf(stack, theirs.id)).length, 2);
  });

  await t.test('the Job of a worker that hangs after its work is removed', async (t) => {
    await until(async () => (await stack.kubectl('get', 'job', ours.name, theirs.name, '--ignore-not-found')) === '');
    t.equal((await alice.snapshot(ours.id)).status, 'completed');
  });
}
