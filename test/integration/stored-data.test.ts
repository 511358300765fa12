/** What is stored: that it goes when it expires, and serves after a new key, an upgrade or the loss of Kubernetes. */
import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { TextWriter, Uint8ArrayReader, ZipReader } from '@zip.js/zip.js';
import { execa } from 'execa';
import t from 'tap';
import { SCHEMA_VERSION } from '../../core/records/types.ts';
import { newClient, png, put } from '../support/client.ts';
import { freeze, kill, patchClass, spawnReplica } from '../support/faults.ts';
import { startGatedStack } from '../support/store-gate.ts';
import { leftovers, openStored } from '../support/stored.ts';
import { until } from '../support/until.ts';

const DAY_MS = 86_400_000;
const newKey = (id) => `${id}:${randomBytes(32).toString('base64')}`;
const [OLD, NEW] = [newKey('old'), newKey('new')];

const stack = await startGatedStack(t, {
  settings: { sealingKeys: OLD, sweepIntervalSeconds: 0.5, maxFinishedResources: 2, retryBackoffSeconds: 0.1 },
});
const { gate } = stack;
const stored = openStored(t, stack);
const { files, records } = stored;
const client = await newClient(stack);
const sample = await png();
const tar = (
  await execa('tar', ['-cf', '-', 'LICENSE'], { cwd: join(import.meta.dirname, '../..'), encoding: 'buffer' })
).stdout;
t.afterEach(() => gate.release());

/** Lives stay at their defaults, and the stored times are moved back instead. */
async function letDaysPass(days) {
  const back = (...fields) => [
    { $set: Object.fromEntries(fields.map((field) => [field, { $subtract: [`$${field}`, days * DAY_MS] }])) },
  ];
  await files.updateMany({}, back('keepUntil', 'sweepAt', 'expiresAt'));
  await records.updateMany({ active: false }, back('finishedAt'));
}

const holdsFiles = (count) => until(async () => (await files.countDocuments()) === count);

const lockedZip = (file, password) => ({
  input_file_id: file.id,
  target_format: 'zip',
  preset: { id: 'standard' },
  options: { password },
});

async function checkLocked(t, id, password) {
  const [entry] = await new ZipReader(new Uint8ArrayReader(new Uint8Array(await client.download(id)))).getEntries();
  t.ok(entry.encrypted);
  t.match(await entry.getData(new TextWriter(), { password, useWebWorkers: false }), 'MIT License');
}

t.test('everything goes when its time has come, and not before', async (t) => {
  const [input, needed] = [await client.upload(), await client.upload(tar, 'application/x-tar', 'a.tar')];
  await client.stage(sample);
  await client.send('POST', '/files/presign-upload', { filename: 'never.png', size: 1, mime: 'image/png' });

  const late = await client.stage(sample);
  await client.send('POST', `/files/${late.file_id}/finalize`, {
    storage_key: late.storage_key,
    declared_mime: 'image/png',
  });
  t.match(await client.send('DELETE', `/files/${late.file_id}`), { status: 204 });
  t.match(await put(late.upload_url, sample), { status: 200 }, 'an address outlives its file');

  gate.hold();
  const retried = await client.convert(input);
  await gate.reached(retried);
  process.kill(stack.pid(`pods/${(await stored.record(retried)).attempts[0].pod.name}`), 'SIGKILL');
  await gate.reached(`${retried}/2`);
  gate.release();
  await client.download(retried);
  await patchClass(stack, { paused: true }, 'archive');
  const waiting = await client.convert(needed, lockedZip(needed, 'patience'));
  await until(async () => (await stored.keys()).length === 6, { what: 'four uploads and the outputs of two attempts' });

  await letDaysPass(0.5);
  await holdsFiles(3);
  const [{ input: spent, output }, { input: kept }] = await Promise.all([retried, waiting].map(stored.record));
  const keys = async () => new Set(await stored.keys());
  t.same(await keys(), new Set([spent.key, kept.key, output.key]), 'abandoned, late and lost uploads go first');

  await letDaysPass(1);
  await holdsFiles(2);
  t.same(await keys(), new Set([kept.key, output.key]), 'an expired input goes, unless a conversion needs it');
  await patchClass(stack, { paused: false }, 'archive');
  await checkLocked(t, waiting, 'patience');

  await letDaysPass(8);
  await holdsFiles(0);
  t.same(await stored.keys(), [], 'outputs go after a week');
  t.match(await client.snapshot(retried), { status: 'completed' }, 'and their records stay');

  await letDaysPass(30);
  await until(async () => (await leftovers(stored)).length === 0);
  t.match(await client.send('GET', `/conversions/${retried}`), { status: 404 });
});

t.test('finished resources are bounded in number and age, and their Jobs go with them', async (t) => {
  const file = await client.upload();
  const ids = [];
  while (ids.length < 3) ids.push(await client.convert(file));
  await Promise.all(ids.map(client.download));
  const holds = (count) =>
    until(async () => {
      const lists = await Promise.all(['conversions', 'jobs', 'pods'].map((kind) => stored.list(kind)));
      return lists.every(({ length }) => length === count);
    });
  await holds(2);
  await stack.restart('controller', { resourceRetentionSeconds: 1 });
  await holds(0);
  for (const id of ids) t.match(await client.snapshot(id), { status: 'completed' });
});

t.test('a sweep that is killed halfway goes on', async (t) => {
  await Promise.all(Array.from({ length: 20 }, () => client.stage(sample)));
  const wake = freeze(stack, 's3');
  await letDaysPass(31);
  await until(() => files.findOne({ state: 'deleted' }));
  await kill(stack, 'controller');
  wake();
  t.ok((await stored.keys()).length > 0, 'it had not finished');
  await stack.start('controller', {});
  await until(async () => (await leftovers(stored)).length === 0);
});

t.test('both programs refuse a newer schema, and leave it as it is', async (t) => {
  const meta = stored.db.collection('meta');
  await meta.updateOne({ _id: 'schema' }, { $set: { version: SCHEMA_VERSION + 1 } });
  for (const service of ['api', 'controller']) {
    const replica = await spawnReplica(stack, service);
    t.equal(await replica.exitCode, 1);
    t.match(
      replica.log(),
      `has schema version ${SCHEMA_VERSION + 1}, and this Remold knows only up to ${SCHEMA_VERSION}`,
    );
  }
  const found = await meta.findOneAndUpdate({ _id: 'schema' }, { $set: { version: SCHEMA_VERSION } });
  t.equal(found.version, SCHEMA_VERSION + 1);
});

t.test('sealing keys are rotated under waiting conversions', async (t) => {
  const file = await client.upload(tar, 'application/x-tar', 'a.tar');
  const create = async (password) =>
    (await client.send('POST', '/conversions', lockedZip(file, password), { 'idempotency-key': password })).body.id;
  await patchClass(stack, { paused: true }, 'archive');
  const before = await create('before');
  // Halfway through the second step: the API seals with the new key, and the controller still has it last.
  await stack.restart('controller', { sealingKeys: `${OLD},${NEW}` });
  await stack.restart('api', { sealingKeys: `${NEW},${OLD}` });
  const after = await create('after');
  t.match(await Promise.all([before, after].map(stored.record)), [
    { sealed: { keyId: 'old' } },
    { sealed: { keyId: 'new' } },
  ]);
  t.equal(await create('before'), before, 'an Idempotency-Key still holds');
  await patchClass(stack, { paused: false }, 'archive');
  await checkLocked(t, before, 'before');
  await checkLocked(t, after, 'after');

  await stack.restart('controller', { sealingKeys: OLD });
  const failed = await client.settled(await create('unreadable'));
  t.match(failed, { status: 'failed', error_message: /password can no longer be read/ }, 'without its key, one fails');
  t.equal(failed.output, null);
  await stack.restart('api', {});
});

const LOSSES = {
  async 'its namespace is deleted under a running controller'() {
    await stack.kubectl('delete', 'namespace', stack.namespace);
  },
  async 'Kubernetes is lost altogether'() {
    await stack.down();
    rmSync(join(stack.home, 'data/etcd'), { recursive: true });
  },
};

for (const [loss, lose] of Object.entries(LOSSES)) {
  t.test(`every unfinished conversion finishes after ${loss}`, async (t) => {
    const [image, archive] = [await client.upload(), await client.upload(tar, 'application/x-tar', 'a.tar')];
    await patchClass(stack, { paused: true }, 'archive');
    gate.hold();
    const [running, queued] = [await client.convert(image), await client.convert(archive, lockedZip(archive, 'kept'))];
    await gate.reached(running);
    await until(() => records.findOne({ _id: queued, 'waiting.reason': 'PAUSED' }));
    await lose();
    gate.release();
    await stack.up();
    await client.download(running);
    await checkLocked(t, queued, 'kept');
    for (const id of [running, queued])
      await until(async () => (await stored.resource(id)).status.phase === 'Completed');
  });
}
