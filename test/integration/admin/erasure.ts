import { ListObjectsV2Command, S3Client } from '@aws-sdk/client-s3';
import { EICAR, graphql, newClient, newV2Client, png, put } from '../../support/client.ts';
import { addWebhook, startReceiver } from '../../support/receiver.ts';
import { until } from '../../support/until.ts';
import { ask, auditOf, connect, pause, read } from './calls.ts';

/** Every other collection must get a document of the account below, and lose it to the erasure. */
const OF_NO_ACCOUNT = ['meta'];

export async function erasure(t, stack) {
  const database = connect(t, stack);
  const s3 = new S3Client(stack.s3);
  t.teardown(() => s3.destroy());
  const [client, neighbour] = [await newV2Client(stack), await newClient(stack)];
  const { accountId } = client;
  const erase = (id) => ask(stack, `mutation { eraseAccount(id: "${id}") { id } }`);
  const objectsOf = async (id) =>
    (await s3.send(new ListObjectsV2Command({ Bucket: stack.s3.bucket, Prefix: id }))).Contents?.length ?? 0;
  const rowsOf = (id) =>
    Promise.all(
      ['apiKeys', 'conversions', 'idempotency'].map((name) => database[name].countDocuments({ accountId: id })),
    );
  async function collectionsWithout(id) {
    const names = [];
    for (const collection of await database.db.collections()) {
      if (!JSON.stringify(await collection.find().toArray()).includes(id)) names.push(collection.collectionName);
    }
    return names.sort();
  }

  const hooks = await startReceiver(t);
  await addWebhook(client, hooks.url);
  const file = await client.upload(undefined, 'image/png', 'passport.png');
  await client.download(await client.convert(file));
  const infected = await client.stage(EICAR, 'text/plain', 'diary.txt');
  await client.send('POST', `/files/${infected.file_id}/finalize`, {
    storage_key: infected.storage_key,
    declared_mime: 'text/plain',
  });
  const bytes = await png();
  const unfinalized = await client.stage(bytes);
  await pause(stack, 'image');
  const steps = [
    { name: 'first', inputs: [{ file: file.id }], target_format: 'webp' },
    { name: 'second', inputs: [{ step: 'first' }], target_format: 'jpg' },
  ];
  const pipeline = await client.send('POST', '/pipelines', { steps }, { 'idempotency-key': 'erased' });
  const queued = pipeline.body.steps[0].conversion.id;
  const kept = await neighbour.convert(await neighbour.upload());
  await until(() => stack.kubectl('get', 'conversion', queued));
  t.match(JSON.stringify(await auditOf(stack, accountId)), 'diary.txt');
  t.same([await objectsOf(accountId), await rowsOf(accountId)], [3, [1, 2, 2]]);
  await hooks.received(1);
  t.same(await collectionsWithout(accountId), OF_NO_ACCOUNT);

  await t.test('one that is cut short has ended access and work, and keeps what it needs to go on', async (t) => {
    process.kill(stack.pid('s3'), 'SIGSTOP');
    const answer = await erase(accountId).finally(() => process.kill(stack.pid('s3'), 'SIGCONT'));
    t.match(answer, { code: 'UNAVAILABLE', message: 'The object store' });
    t.equal((await client.send('GET', '/formats')).status, 401);
    t.same(await read(stack, queued, 'status account { id }'), { status: 'CANCELLED', account: { id: accountId } });
  });

  await t.test('repeated, it leaves nothing of the account but bare audit entries', async (t) => {
    t.same((await erase(accountId)).data, { eraseAccount: { id: accountId } });
    t.same([await objectsOf(accountId), await rowsOf(accountId)], [0, [0, 0, 0]]);
    const all = await collectionsWithout('no such id');
    const clean = await collectionsWithout(accountId);
    t.same(
      all.filter((name) => !clean.includes(name)),
      ['audit', 'files'],
    );
    t.same(await graphql(stack, `{ account(id: "${accountId}") { id } }`), { account: null });
    const entries = await auditOf(stack, accountId);
    t.equal(entries[0].action, 'account.erased');
    t.same(
      entries.flatMap(({ details }) => Object.keys(details)),
      [],
    );
    await until(
      async () => (await stack.kubectl('get', 'conversions', `-l=remold.dev/account=${accountId}`, '-o=name')) === '',
    );
    t.same([await objectsOf(neighbour.accountId), await rowsOf(neighbour.accountId)], [1, [1, 1, 1]]);
    t.same(await read(stack, kept, 'status'), { status: 'QUEUED' });
  });

  await t.test('an upload that arrives later still has a record that will remove it', async (t) => {
    t.equal((await put(unfinalized.upload_url, bytes)).status, 200);
    const record = await database.files.findOne({ key: unfinalized.storage_key });
    t.has(record, { state: 'deleted', name: '', sweepAt: record.keepUntil });
  });

  await t.test('it can be repeated once done, but an id that never was is not found', async (t) => {
    t.same((await erase(accountId)).data, { eraseAccount: { id: accountId } });
    t.equal((await erase('acc-0')).code, 'NOT_FOUND');
  });
}
