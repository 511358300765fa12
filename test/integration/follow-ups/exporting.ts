import { hash } from 'node:crypto';
import { GetObjectCommand, PutObjectCommand } from '@aws-sdk/client-s3';
import { getSignedUrl } from '@aws-sdk/s3-request-presigner';
import { graphql, newV2Client, png } from '../../support/client.ts';
import { addWebhook, startReceiver, verified } from '../../support/receiver.ts';
import { openStored } from '../../support/stored.ts';
import { until } from '../../support/until.ts';

export async function exporting(t, stack) {
  const stored = openStored(t, stack);
  const [client, hooks] = [await newV2Client(stack), await startReceiver(t)];
  const { secret } = await addWebhook(client, hooks.url);
  const file = await client.upload();
  const eventNow = (id) => hooks.calls.map((call) => verified(call, secret).data).find((data) => data.id === id);
  const eventOf = (id) => until(() => eventNow(id));

  await t.test('the output arrives whole at a presigned S3 address', async (t) => {
    const at = { Bucket: stack.s3.bucket, Key: 'exported/my photo.webp' };
    const id = await client.convert(file, { export: { url: await getSignedUrl(stored.s3, new PutObjectCommand(at)) } });
    const { export: state, output } = await eventOf(id);
    t.same(state, { status: 'done', error: null });
    const object = await stored.s3.send(new GetObjectCommand(at));
    t.same(
      [hash('sha256', await object.Body.transformToByteArray()), object.ContentType],
      [output.sha256, 'image/webp'],
    );
  });

  await t.test('the event waits for the export, whose address and headers stay secret', async (t) => {
    const release = Promise.withResolvers();
    const bucket = await startReceiver(t, () => release.promise);
    const id = await client.convert(file, { export: { url: `${bucket.url}/hush-a`, headers: { 'X-Key': 'hush-b' } } });
    const [put] = await bucket.received(1);
    t.has(put, { method: 'PUT', path: '/hush-a', headers: { 'x-key': 'hush-b' } });
    t.same(put.body, await client.download(id));
    t.has(await client.snapshot(id), { status: 'completed', export: { status: 'pending' } });
    await eventOf(await client.convert(file));
    t.notOk(eventNow(id));
    const traces = [
      await stored.record(id),
      await stored.resource(id),
      await stored.db.collection('idempotency').find().toArray(),
    ];
    release.resolve(200);
    t.equal((await eventOf(id)).export.status, 'done');
    t.notMatch(JSON.stringify(traces) + stack.log('api') + stack.log('controller'), 'hush');
    t.notOk((await stored.record(id)).export.sealed);
  });

  await t.test('one that keeps failing is given up, and leaves the output to download', async (t) => {
    const bucket = await startReceiver(t, () => 403);
    const id = await client.convert(file, { export: { url: bucket.url } });
    const error = 'The server answered 403.';
    t.has(await eventOf(id), { status: 'completed', export: { status: 'failed', error } });
    t.ok(bucket.calls.length > 1);
    t.same(await client.download(id), bucket.calls[0].body);
    t.same(
      (await graphql(stack, '{ exports(status: FAILED) { nodes { id export { tries error } } } }')).exports.nodes,
      [{ id, export: { tries: bucket.calls.length, error } }],
    );
  });

  await t.test('a failed conversion exports nothing, and is not retried without its export', async (t) => {
    const bucket = await startReceiver(t);
    const id = await client.convert(await client.upload((await png()).subarray(0, 400)), {
      export: { url: bucket.url },
    });
    t.match(await eventOf(id), { status: 'failed', export: { status: 'failed', error: /did not complete/ } });
    t.same([bucket.calls, (await stored.record(id)).export.sealed], [[], undefined]);
    await t.rejects(graphql(stack, `mutation { retryConversion(id: "${id}") { id } }`), { code: 'NOT_RETRYABLE' });
  });
}
