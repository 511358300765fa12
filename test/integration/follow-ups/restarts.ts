import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { changeClass } from '../../support/classes.ts';
import { newV2Client } from '../../support/client.ts';
import { settledPipeline, startPipeline, step } from '../../support/pipelines.ts';
import { addWebhook, startReceiver, verified } from '../../support/receiver.ts';
import { openStored } from '../../support/stored.ts';
import { until } from '../../support/until.ts';

export async function restarts(t, stack) {
  const stored = openStored(t, stack);
  const client = await newV2Client(stack);
  const file = await client.upload();
  const [oldKey, newKey] = [stack.controllerEnv.REMOLD_SEALING_KEYS, `new:${randomBytes(32).toString('base64')}`];

  await t.test('expiry spares an output until it is exported, and a record until its event is delivered', async (t) => {
    const [exported, delivered] = [Promise.withResolvers(), Promise.withResolvers()];
    const bucket = await startReceiver(t, () => exported.promise);
    const hooks = await startReceiver(t, () => delivered.promise);
    const webhook = await addWebhook(client, hooks.url);
    const id = await client.convert(file, { export: { url: bucket.url } });
    await bucket.received(1);
    const past = new Date(0);
    /** A record that nothing needs expires with it, which shows that a sweep has been. */
    async function expireRecord() {
      await stored.records.updateOne({ _id: id }, { $set: { finishedAt: past } });
      const { insertedId } = await stored.records.insertOne(
        { ...(await stored.record(id)), _id: `${id}-b`, followUp: undefined, export: undefined },
        { ignoreUndefined: true },
      );
      await until(async () => !(await stored.record(insertedId)));
    }
    const output = { conversionId: id };
    await stored.files.updateOne(output, { $set: { sweepAt: past } });
    t.equal((await until(() => stored.files.findOne({ ...output, sweepAt: { $gt: past } }))).state, 'ready');
    await expireRecord();
    t.ok(await stored.record(id));

    exported.resolve(200);
    await hooks.received(1);
    await until(() => stored.files.findOne({ ...output, state: 'deleted' }));
    await expireRecord();
    t.ok(await stored.record(id));
    delivered.resolve(200);
    await until(async () => !(await stored.record(id)));
    await client.send('DELETE', `/webhooks/${webhook.id}`);
  });

  await t.test('what ends while no controller runs is announced, and secrets outlive their sealing key', async (t) => {
    const hooks = await startReceiver(t);
    const { id: _id, secret } = await addWebhook(client, hooks.url);
    const bucket = await startReceiver(t);
    const secrets = { options: { password: 'sesame' }, export: { url: bucket.url } };
    await changeClass(stack, 'image', { paused: true });
    await stack.stop('controller');
    const pipeline = await startPipeline(client, [step('a', [file], 'jpg'), step('b', ['a'], 'pdf', secrets)]);
    const id = await client.convert(file);
    await client.send('POST', `/conversions/${id}/cancel`);
    await stack.start('controller', { sealingKeys: `${newKey},${oldKey}` });
    t.has(verified((await hooks.received(1))[0], secret), { type: 'conversion.cancelled', data: { id } });
    await until(() => stored.db.collection('webhooks').findOne({ _id, 'sealed.keyId': 'new' }));
    await until(() => stored.db.collection('pipelines').findOne({ _id: pipeline, 'steps.draft.sealed.keyId': 'new' }));
    await stack.restart('controller', { sealingKeys: newKey });
    await client.send('POST', `/webhooks/${_id}/test`);
    t.ok(await until(() => hooks.calls.some((call) => verified(call, secret).type === 'webhook.test')));
    await changeClass(stack, 'image', { paused: false });
    t.equal((await settledPipeline(client, pipeline)).status, 'completed');
    const [{ body: input }] = await bucket.received(1);
    t.match(execFileSync('pdfinfo', ['-upw', 'sesame', '-'], { input, encoding: 'utf8' }), /Encrypted: +yes/);
  });
}
