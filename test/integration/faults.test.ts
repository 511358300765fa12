/** Each server and a worker die once, with conversions in flight. `make soak` has the long outages. */
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import t from 'tap';
import { LOOPBACK } from '../../cli/stack/ports.ts';
import { newClient } from '../support/client.ts';
import { freeze, handLeadTo, kill, patchClass, spawnReplica, startReplica } from '../support/faults.ts';
import { prepareCalls, statusesOf, statusesWithout } from '../support/outage-calls.ts';
import { startGatedStack } from '../support/store-gate.ts';
import { breachIn, keepHistory, openStored } from '../support/stored.ts';
import { until } from '../support/until.ts';

const stack = await startGatedStack(t, {
  settings: { leaseSeconds: 9, retryBackoffSeconds: 0.1 },
  classes: { image: { maxConcurrent: 4, maxConversionsPerJob: 100 } },
});
const { gate } = stack;
const stored = openStored(t, stack);
const readHistory = await keepHistory(stored);
const client = await newClient(stack);
const file = await client.upload();
t.afterEach(() => gate.release());

const workerOf = async (id) => `pods/${(await stored.record(id)).attempts.at(-1).pod.name}`;
const outcomesOf = async (id) => (await stored.record(id)).attempts.map(({ outcome }) => outcome);
const showsPhase = (id, phase) => until(async () => (await stored.resource(id)).status.phase === phase);

/** The server goes away just as a worker stores its output. `harm` gives the function that brings it back. */
async function checkOutage(t, server, harm = kill) {
  const before = await stored.records.countDocuments();
  gate.hold();
  const running = await client.convert(file);
  const makeCalls = await prepareCalls(client, file, running);
  await gate.reached(running);
  const restore = await harm(stack, server);
  gate.release();
  const during = await makeCalls().finally(restore);
  t.same(statusesOf(during), statusesWithout(server), 'only the calls that need it are put off');

  const answers = [];
  for (const answer of during) {
    if (answer.status === 503)
      t.match(answer.headers.get('retry-after'), /^\d+$/, `${answer.name} says when to repeat`);
    const repeat = async () => (await makeCalls([answer.name])).find(({ status }) => status !== 503);
    answers.push(answer.status === 503 ? await until(repeat) : answer);
  }
  t.same(statusesOf(answers), statusesWithout(), 'repeated, each gets its usual answer');
  for (const id of [running, answers.find(({ name }) => name === 'create').body.id]) {
    await client.download(id);
    t.same(await outcomesOf(id), ['completed'], 'the outage cost no attempt');
    await showsPhase(id, 'Completed');
  }
  t.equal(await stored.records.countDocuments(), before + 2, 'a repeated create made no second conversion');
}

for (const server of ['s3', 'clamd', 'valkey', 'etcd', 'controller']) {
  t.test(`killing ${server} fails no conversion`, (t) => checkOutage(t, server));
}

for (const server of ['mongod', 's3', 'clamd']) {
  t.test(`a frozen ${server} gives a 503, not a hang`, (t) => checkOutage(t, server, freeze));
}

t.test('killing mongod fails no conversion, and an API that starts meanwhile waits for it', (t) =>
  checkOutage(t, 'mongod', async () => {
    const restore = await kill(stack, 'mongod');
    const late = await spawnReplica(stack, 'api');
    await until(() => late.log().includes('waiting for a server'));
    t.equal((await fetch(`${late.origin}/readyz`)).status, 503);
    return async () => {
      await restore();
      await until(async () => (await fetch(`${late.origin}/readyz`)).ok);
      late.signal('SIGKILL');
    };
  }),
);

t.test('a leader that is cut off from MongoDB hands on its Lease', async (t) => {
  const sockets = [];
  const relay = createServer((socket) => {
    sockets.push(socket);
    pipeline(socket, connect(stack.ports.mongod, LOOPBACK), socket, () => {});
  });
  await once(relay.listen(0, LOOPBACK), 'listening');
  const url = new URL(stack.mongodbUrl);
  url.port = relay.address().port;
  const leader = await startReplica(stack, 'controller', { mongodbUrl: url });
  await handLeadTo(stack, leader);
  gate.hold();
  const running = await client.convert(file);
  await gate.reached(running);
  relay.close();
  for (const socket of sockets) socket.destroy();
  const later = await client.convert(file);
  await gate.reached(later);
  gate.release();
  for (const id of [running, later]) {
    await client.download(id);
    t.same(await outcomesOf(id), ['completed']);
  }
  t.equal(leader.log().match(/"msg":"leading"/g).length, 1, 'it did not stand again');
  leader.signal('SIGKILL');
});

t.test('while kube-apiserver is dead, a cancel stops a worker, and the rest goes on afterwards', async (t) => {
  gate.hold();
  const doomed = await client.convert(file);
  await gate.reached(doomed);
  const worker = await workerOf(doomed);
  await checkOutage(t, 'kube-apiserver', async () => {
    const restore = await kill(stack, 'kube-apiserver');
    t.match(await client.send('POST', `/conversions/${doomed}/cancel`), { status: 200, body: { status: 'cancelled' } });
    await until(() => !stack.pid(worker));
    return restore;
  });
  await showsPhase(doomed, 'Cancelled');
  t.same(await outcomesOf(doomed), ['cancelled']);
});

t.test('a conversion finishes while the API is dead', async (t) => {
  gate.hold();
  const id = await client.convert(file);
  await gate.reached(id);
  const restore = await kill(stack, 'api');
  gate.release();
  await showsPhase(id, 'Completed').finally(restore);
  t.ok((await client.download(id)).length > 0);
});

for (const [signal, reason] of Object.entries({ SIGKILL: /exited with code 137/, SIGTERM: /told to end/ })) {
  t.test(`a worker that gets ${signal} earns its conversion another attempt`, async (t) => {
    gate.hold();
    const id = await client.convert(file);
    await gate.reached(id);
    process.kill(stack.pid(await workerOf(id)), signal);
    await gate.reached(`${id}/2`);
    gate.release();
    await client.download(id);
    t.match((await stored.record(id)).attempts, [{ outcome: 'lost', reason }, { outcome: 'completed' }]);
  });
}

t.test('three lost attempts end in converter_unavailable', async (t) => {
  gate.hold();
  const id = await client.convert(file);
  for (const attempt of [1, 2, 3]) {
    await gate.reached(`${id}/${attempt}`);
    process.kill(stack.pid(await workerOf(id)), 'SIGKILL');
  }
  t.match(await client.settled(id), { status: 'failed', error_code: 'converter_unavailable', attempt_count: 3 });
  await showsPhase(id, 'Failed');
});

t.test('a worker that crashes twice on one input ends it in invalid_input', async (t) => {
  gate.hold();
  const id = await client.convert(file);
  for (const [index, signal] of ['SIGSEGV', 'SIGABRT'].entries()) {
    await gate.reached(`${id}/${index + 1}`);
    process.kill(stack.pid(await workerOf(id)), signal);
  }
  t.match(await client.settled(id), { status: 'failed', error_code: 'invalid_input', attempt_count: 2 });
  t.match((await stored.record(id)).attempts, [{ reason: /SIGSEGV/ }, { reason: /SIGABRT/ }]);
});

t.test('a Job that is lost before its worker starts costs no attempt', async (t) => {
  await patchClass(stack, { nodeSelector: { nowhere: 'true' } });
  const id = await client.convert(file);
  const { job } = await until(() => stored.records.findOne({ _id: id, 'waiting.reason': 'UNSCHEDULABLE' }));
  await stack.kubectl('delete', 'job', job.name);
  await until(() => stored.records.findOne({ _id: id, falseStarts: 1 }));
  await patchClass(stack, { nodeSelector: null });
  await client.download(id);
  t.same(await outcomesOf(id), ['completed']);
});

t.test('through all of this, each conversion finished once and never went back', async (t) => {
  const history = [...(await readHistory()).values()];
  t.equal(history.length, await stored.records.countDocuments());
  t.same(
    history.filter((states) => states.at(-1).active || breachIn(states)),
    [],
  );
});
