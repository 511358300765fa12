/** Conversions that wait: how many reach Kubernetes, who goes next, and what a long queue costs MongoDB. */
import t from 'tap';
import { resourceFor } from '../../core/kube/conversion-resource.ts';
import { audio } from '../soak/samples.ts';
import { newClient, request } from '../support/client.ts';
import { patchClass } from '../support/faults.ts';
import { startStack } from '../support/stack.ts';
import { openStored } from '../support/stored.ts';
import { until } from '../support/until.ts';

const stack = await startStack(t, {
  settings: { maxResourcesPerAccount: 3, maxResources: 5, allowFreeTier: true, sweepIntervalSeconds: 1 },
  classes: { image: { paused: true, maxConcurrent: 2, maxConversionsPerJob: 100 } },
});
const stored = openStored(t, stack);
const { db, records } = stored;

async function newUser(tier) {
  const client = await newClient(stack, { tier });
  const file = await client.upload();
  return {
    ...client,
    one: () => client.convert(file),
    many: (count) => client.bulk(Array(count).fill(request(file))),
    cancel: (id) => client.send('POST', `/conversions/${id}/cancel`),
  };
}

const [ann, bob, cat] = await Promise.all(['MAX', 'MAX', 'PRO'].map(newUser));
const noted = (_id) => until(() => records.findOne({ _id, resource: { $exists: true } }));
const resourcesOf = async ({ accountId }) =>
  (await stored.list('conversions', `remold.dev/account=${accountId}`)).map(({ metadata }) => metadata.name);

t.test('past the limits, records wait in MongoDB, are counted, and are promoted in their order', async (t) => {
  const [ofAnn, ofBob, ofCat] = [await ann.many(7), await bob.many(4), await cat.many(2)];
  const shown = async () => JSON.parse(await stack.kubectl('get', 'converterclass', 'image', '-o=jsonpath={.status}'));
  await until(async () => (await shown()).queued === 13);
  await Promise.all([ofAnn[2], ofBob[1], ofCat[0]].map(noted));
  t.same(await resourcesOf(ann), ofAnn.slice(0, 3), 'an account has three at most');
  t.same(await resourcesOf(bob), ofBob.slice(0, 2), 'there are five in all');
  t.same(await resourcesOf(cat), ofCat.slice(0, 1), "but an account's first is always written");
  t.match(await shown(), { queued: 13, backlog: 7 });
  t.match(await (await fetch(stack.metricsUrl)).text(), /^remold_conversions_backlog\{worker_type="image"\} 7$/m);
  t.match(await ann.snapshot(ofAnn[6]), { status: 'queued' });
  t.match(await ann.cancel(ofAnn[6]), { status: 200 }, 'one without a resource can be cancelled');

  await ann.cancel(ofAnn[0]);
  await ann.cancel(ofAnn[1]);
  await noted(ofAnn[3]);
  t.same(await resourcesOf(ann), ofAnn.slice(0, 4), 'room goes to the oldest of the account that holds least');

  await patchClass(stack, { paused: false });
  await Promise.all([...ofAnn.slice(2, 6).map(ann.download), ...ofBob.map(bob.download), ...ofCat.map(cat.download)]);
  t.same(await resourcesOf(ann), ofAnn.slice(0, 6), 'the cancelled one never got a resource');
  await patchClass(stack, { paused: true });
});

t.test('a resource that was deleted while no controller watched cancels its conversion', async (t) => {
  const id = await ann.one();
  await noted(id);
  await stack.stop('controller');
  await stack.kubectl('delete', 'conversion', id);
  await stack.start('controller');
  t.match(await ann.settled(id), { status: 'cancelled' });
});

t.test('a resource that was lost before the controller saw it is written again', async (t) => {
  await stack.stop('controller');
  const id = await ann.one();
  await until(() => stored.resource(id));
  await stack.kubectl('delete', 'conversion', id);
  await stack.start('controller');
  t.match(await noted(id), { status: 'queued' });
  t.match(await stored.resource(id), { spec: { targetFormat: 'webp' } });
  await ann.cancel(id);
});

t.test('a conversion that waits past the queue deadline fails, with or without a resource', async (t) => {
  const ids = await bob.many(5);
  await stack.restart('controller', { queueDeadlineSeconds: 1 });
  for (const id of ids) {
    t.match(await bob.settled(id), { status: 'failed', error_code: 'converter_unavailable', attempt_count: 0 });
  }
  await stack.restart('controller', {});
});

// From here on no node takes an image pod, so the only slot is held until its conversion is cancelled.
const admitted = async () => (await until(() => records.findOne({ active: true, job: { $exists: true } })))._id;

t.test('a resource whose record is terminal is never run', async (t) => {
  const id = await cat.one();
  await cat.cancel(id);
  await until(() => stack.kubectl('delete', 'conversion', id));
  await patchClass(stack, { paused: false, maxConcurrent: 1, nodeSelector: { nowhere: 'true' } });
  await stack.kubectl('create', '-f', '-', resourceFor(await stored.record(id)));
  await until(async () => (await stored.resource(id)).status.phase === 'Cancelled');
  t.same(await stored.list('jobs', `remold.dev/conversion=${id}`), []);
});

t.test("an account's share leaves a slot for others, also as its backlog is promoted", async (t) => {
  await patchClass(stack, { maxConcurrent: 2, maxConcurrentPerAccount: 1 });
  const holders = () => records.distinct('_id', { active: true, job: { $exists: true } });
  const ofAnn = [await ann.one()];
  await admitted();
  ofAnn.push(...(await ann.many(3)));
  const [{ waiting }] = await Promise.all(ofAnn.slice(1, 3).map(noted));
  t.match(waiting, { reason: 'NO_FREE_SLOT', message: /maxConcurrentPerAccount is 1/ });
  await ann.cancel(ofAnn[0]);
  await noted(ofAnn[3]);
  const ofBob = await bob.one();
  await until(async () => (await holders()).length === 2);
  t.same(new Set(await holders()), new Set([ofAnn[1], ofBob]));
  await Promise.all([...ofAnn.slice(1).map(ann.cancel), bob.cancel(ofBob)]);
  await patchClass(stack, { maxConcurrent: 1, maxConcurrentPerAccount: null });
});

t.test('the local stack keeps one slot for video from each account', async (t) => {
  const { spec } = JSON.parse(await stack.kubectl('get', 'converterclass', 'video', '-o=json'));
  t.equal(spec.maxConcurrentPerAccount, spec.maxConcurrent - 1);
});

t.test('paid tiers go before free, however long that has waited', async (t) => {
  const free = await newUser('FREE');
  const holder = await ann.one();
  await admitted();
  const [ofFree, ofPaid] = [await free.one(), await cat.one()];
  await Promise.all([ofFree, ofPaid].map(noted));
  await ann.cancel(holder);
  t.equal(await admitted(), ofPaid);
  await cat.cancel(ofPaid);
  t.equal(await admitted(), ofFree);
  await free.cancel(ofFree);
});

t.test("behind one account's 1,000, another's one gets the next free slot", async (t) => {
  // A bulk's resources are written side by side, so a free slot may go to any of the first.
  const ofAnn = [await ann.one()];
  t.equal(await admitted(), ofAnn[0]);
  while (ofAnn.length < 1000) ofAnn.push(...(await ann.many(100)));
  const ofBob = await bob.one();
  await noted(ofBob);
  await ann.cancel(ofAnn[0]);
  t.equal(await admitted(), ofBob);
  await bob.cancel(ofBob);
  t.equal(await admitted(), ofAnn[1]);
});

t.test('behind that queue, no query of a conversion or a sweep reads more than a few documents', async (t) => {
  for (const name of ['files', 'apiKeys', 'accounts', 'idempotency']) {
    const model = await db.collection(name).findOne();
    const copies = Array.from({ length: 200 }, (_, index) => ({ ...model, _id: `copy-${index}`, hash: `${index}` }));
    await db.collection(name).insertMany(copies);
  }
  await db.createCollection('system.profile', { capped: true, size: 50e6 });
  await db.command({ profile: 2 });
  const sample = audio();
  const file = await cat.upload(...sample.upload);
  await cat.download(await cat.convert(file, sample.order));
  await cat.send('DELETE', `/files/${file.id}`);
  await ann.one();
  const holder = await admitted();
  await ann.cancel(holder);
  await admitted();
  const profile = db.collection('system.profile');
  const filters = async (collection) =>
    (await profile.find({ ns: `remold.${collection}` }).toArray()).map(
      ({ command }) => command.filter ?? command.pipeline?.[0].$match,
    );
  await until(async () => (await filters('files')).some((filter) => filter?.sweepAt));
  for (const swept of ['conversions', 'pipelines'])
    await until(async () => (await filters(swept)).some((filter) => filter?.finishedAt));
  await db.command({ profile: 0 });

  // The change stream reads MongoDB's log, which needs no index.
  const all = await profile
    .find({ appName: 'remold', planSummary: { $exists: true }, op: { $ne: 'getmore' } })
    .toArray();
  const queries = all.filter(({ command }) => !command.pipeline?.[0].$changeStream && command.find !== 'meta');
  const collections = new Set(queries.map(({ ns }) => ns.split('.')[1]));
  for (const name of ['apiKeys', 'conversions', 'files', 'idempotency', 'pipelines']) t.ok(collections.has(name), name);
  // A create counts its own account's unfinished conversions, which reads the index alone.
  const countsOwnQueue = (command) => command.pipeline?.[0].$match?.accountId && command.pipeline[0].$match.status;
  const isWasteful = ({ command, planSummary, docsExamined, keysExamined }) =>
    planSummary.includes('COLLSCAN') || docsExamined > 10 || (keysExamined > 10 && !countsOwnQueue(command));
  t.same(
    queries.filter(isWasteful).map(({ command, planSummary }) => JSON.stringify([command, planSummary])),
    [],
  );
});
