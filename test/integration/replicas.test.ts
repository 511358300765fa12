/** Races: between two APIs, between two controllers, and between a worker and those who have given it up. */
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request as open } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import t from 'tap';
import { clientFor, newClient, png, request } from '../support/client.ts';
import { freeze, handLeadTo, patchClass, startReplica } from '../support/faults.ts';
import { startGatedStack } from '../support/store-gate.ts';
import { breachIn, keepHistory, openStored } from '../support/stored.ts';
import { until } from '../support/until.ts';

const stack = await startGatedStack(t, {
  settings: { leaseSeconds: 6, retryBackoffSeconds: 0.1 },
  classes: { image: { maxConcurrent: 2 } },
});
const { gate } = stack;
const stored = openStored(t, stack);
const readHistory = await keepHistory(stored);
const client = await newClient(stack);
const file = await client.upload();
const secondApi = await startReplica(stack, 'api');
t.afterEach(() => gate.release());

const atBothApis = (one) => [one, clientFor(secondApi.url, one.secret)];
const outcomesOf = async (id) => (await stored.record(id)).attempts.map(({ outcome }) => outcome);
const cancel = (id) => client.send('POST', `/conversions/${id}/cancel`);

/** Gives a conversion whose worker has made its output, and waits at the gate to store it. */
async function heldConversion() {
  gate.hold();
  const id = await client.convert(file);
  await gate.reached(id);
  const { pod, jobName } = (await stored.record(id)).attempts[0];
  return { id, pod, jobName, worker: `pods/${pod.name}` };
}

t.test('two APIs count the rates of a key together', async (t) => {
  const clients = atBothApis(await newClient(stack, { rates: { requestsPerMinute: 6 } }));
  const statuses = [];
  for (let turn = 0; turn < 8; turn += 1) statuses.push((await clients[turn % 2].send('GET', '/formats')).status);
  t.same(statuses, [200, 200, 200, 200, 200, 200, 429, 429]);
});

t.test('a create that reaches both APIs at once makes one set of records', async (t) => {
  const own = await newClient(stack);
  const body = { items: Array(2).fill(request(await own.upload())) };
  await patchClass(stack, { paused: true });
  for (let round = 1; round <= 5; round += 1) {
    const headers = { 'idempotency-key': randomUUID() };
    const answers = await Promise.all(
      atBothApis(own).map(({ send }) => send('POST', '/conversions/bulk', body, headers)),
    );
    t.same(
      answers.map(({ status }) => status),
      [202, 202],
    );
    t.same(answers[0].body, answers[1].body);
  }
  const ids = await stored.records.distinct('_id', { accountId: own.accountId });
  t.equal(ids.length, 10);
  for (const id of ids) await own.send('POST', `/conversions/${String(id)}/cancel`);
  await patchClass(stack, { paused: false });
});

t.test('on SIGTERM an API ends its long polls, finishes its calls and exits', async (t) => {
  const { id } = await heldConversion();
  const begin = (method, path, headers) => {
    const call = open(secondApi.url + path, {
      method,
      headers: { authorization: `Bearer ${client.secret}`, ...headers },
    });
    const answer = once(call, 'response').then(async ([response]) => [response.statusCode, await json(response)]);
    return { call, answer };
  };
  const poll = begin('GET', `/conversions/${id}?wait=30`);
  await once(poll.call.end(), 'finish');
  // The interim answer shows that this call has arrived, and so has the poll that was sent before it.
  const create = begin('POST', '/conversions', { expect: '100-continue' });
  await once(create.call, 'continue');
  secondApi.signal('SIGTERM');
  t.match(await poll.answer, [200, { id, completed_at: null }]);
  await t.rejects(fetch(`${secondApi.origin}/readyz`), 'it takes no new connection');
  create.call.end(JSON.stringify(request(file)));
  const [status, created] = await create.answer;
  t.equal(status, 202);
  t.equal(await secondApi.exitCode, 0);
  gate.release();
  await Promise.all([id, created.id].map(client.download));
});

t.test('on SIGTERM a leader hands on its Lease', async (t) => {
  const leader = await startReplica(stack, 'controller', { podName: 'second' });
  const holder = () => stack.kubectl('get', 'lease', 'remold-controller', '-o=jsonpath={.spec.holderIdentity}');
  await stack.stop('controller');
  await until(async () => (await holder()) === 'second');
  leader.signal('SIGTERM');
  t.equal(await leader.exitCode, 0);
  t.equal(await holder(), '');
  await stack.start('controller');
});

t.test('when the leader is killed the other leads, and running work goes on', async (t) => {
  const leader = await startReplica(stack, 'controller');
  await handLeadTo(stack, leader);
  const running = await heldConversion();
  leader.signal('SIGKILL');
  const later = await client.convert(file);
  await gate.reached(later);
  gate.release();
  for (const id of [running.id, later]) {
    await client.download(id);
    t.same(await outcomesOf(id), ['completed']);
  }
});

t.test('a frozen leader that wakes does no harm', async (t) => {
  const leader = await startReplica(stack, 'controller');
  await handLeadTo(stack, leader);
  const { id: first } = await heldConversion();
  leader.signal('SIGSTOP');
  const ids = [first, ...(await client.bulk([request(file), request(file), request(file)]))];
  await gate.reached(ids[1]);
  await cancel(ids[3]);
  const before = leader.log().length;
  leader.signal('SIGCONT');
  await until(() => leader.log().slice(before).includes('no longer leading'));
  t.equal(await stored.records.countDocuments({ active: true, job: { $exists: true } }), 2, 'no third slot is given');
  gate.release();
  for (const id of ids.slice(0, 3)) {
    await client.download(id);
    t.same(await outcomesOf(id), ['completed']);
    t.equal((await stored.list('jobs', `remold.dev/conversion=${id}`)).length, 1);
  }
  t.same(await outcomesOf(ids[3]), []);
  leader.signal('SIGTERM');
  await leader.exitCode;
});

t.test('of a cancel and a completion one wins, and the resource shows which', async (t) => {
  for (const waitsForUpload of [false, true]) {
    const { id } = await heldConversion();
    gate.release();
    if (waitsForUpload) while (!(await stored.keys()).some((key) => key.includes(id)));
    const answer = await cancel(id);
    const { status, output } = await client.settled(id);
    t.same([answer.status, output !== null], status === 'cancelled' ? [200, false] : [400, true]);
    t.equal(await stored.files.countDocuments({ conversionId: id, state: 'ready' }), status === 'completed' ? 1 : 0);
    await until(async () => (await stored.resource(id)).status.phase.toLowerCase() === status);
  }
});

t.test('a worker back from the dead is refused, and cannot touch the output of its successor', async (t) => {
  const { id, pod, jobName, worker } = await heldConversion();
  const wake = freeze(stack, worker);
  // As when a node is cut off: the Job is gone, and its pod lives on.
  await stack.kubectl('delete', 'job', jobName, '--cascade=orphan');
  await gate.reached(`${id}/2`);
  const token = readFileSync(join(stack.home, 'pods', pod.uid, 'volumes/token/token'), 'utf8');
  const { size } = await stored.files.findOne({ conversionId: id });
  const result = { outcome: 'completed', size, sha256: '0'.repeat(64), log: '' };
  for (const attempt of [1, 2]) {
    const { status } = await fetch(`${stack.gatewayUrl}/result`, {
      method: 'POST',
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: JSON.stringify({ conversionId: id, attempt, result }),
    });
    t.equal(status, 410, `its report on attempt ${attempt} is refused`);
  }
  gate.release();
  wake();
  await client.download(id);
  await until(() => !stack.pid(worker));
  t.same(await outcomesOf(id), ['lost', 'completed']);
  t.match((await stored.record(id)).output.key, `${id}/2.webp`);
});

t.test('a silent worker loses its attempt', async (t) => {
  const { id, worker } = await heldConversion();
  const wake = freeze(stack, worker);
  // The next attempt waits, so that only this worker meets the short limit.
  await patchClass(stack, { paused: true });
  await stack.restart('controller', { heartbeatTimeoutSeconds: 1 });
  await until(() => stored.records.findOne({ _id: id, status: 'queued' }));
  wake();
  await stack.restart('controller', {});
  await patchClass(stack, { paused: false });
  gate.release();
  await client.download(id);
  t.match((await stored.record(id)).attempts, [{ outcome: 'lost', reason: /fell silent/ }, { outcome: 'completed' }]);
});

t.test('a worker that hangs past its stored deadline times out, and its Job is removed', async (t) => {
  const { id, worker } = await heldConversion();
  const wake = freeze(stack, worker);
  await stored.records.updateOne({ _id: id }, { $set: { 'attempts.0.deadline': new Date() }, $inc: { rev: 1 } });
  t.match(await client.settled(id), { status: 'failed', error_code: 'timeout', attempt_count: 1 });
  await until(async () => (await stored.list('jobs', `remold.dev/conversion=${id}`)).length === 0);
  wake();
});

t.test("work that outlasts its class's timeout fails, and is not tried again", async (t) => {
  const large = await client.upload(await png(2500, 2500));
  await patchClass(stack, { timeoutSeconds: 1 });
  const id = await client.convert(large, { target_format: 'avif', preset: { id: 'high' } });
  t.match(await client.settled(id), { status: 'failed', error_code: 'timeout', attempt_count: 1 });
});

t.test('through all of this, each conversion finished once and never went back', async (t) => {
  const history = [...(await readHistory()).values()];
  t.equal(history.length, await stored.records.countDocuments());
  t.same(
    history.filter((states) => states.at(-1).active || breachIn(states)),
    [],
  );
});
