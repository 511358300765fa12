import sharp from 'sharp';
import { aRecord } from '../../support/builders.ts';
import { changeClass, getJson, whilePaused } from '../../support/classes.ts';
import { graphql, newV2Client, png } from '../../support/client.ts';
import { settledPipeline, startPipeline, statusesOf, step } from '../../support/pipelines.ts';
import { addWebhook, startReceiver, verified } from '../../support/receiver.ts';
import { openStored } from '../../support/stored.ts';
import { until } from '../../support/until.ts';

export const MAX_UNFINISHED = 50;
const PAST = new Date(0);

export async function pipelines(t, stack) {
  const stored = openStored(t, stack);
  const documents = stored.db.collection('pipelines');
  const client = await newV2Client(stack);
  const file = await client.upload();
  const read = (id, who = client) => who.expect(200, 'GET', `/pipelines/${id}`);
  const chain = [step('a', [file], 'jpg'), step('b', ['a'], 'webp')];

  await t.test('each output feeds the next step, and the end is announced once', async (t) => {
    const hooks = await startReceiver(t);
    const webhook = await addWebhook(client, hooks.url, ['pipeline.finished']);
    const steps = [
      step('half', [file], 'jpg', { options: { width: 32 } }),
      step('on its side', ['half'], 'webp', { options: { rotate: 90 } }),
    ];
    const post = () => client.send('POST', '/pipelines', { reference: 'order 17', steps }, { 'idempotency-key': 'p' });
    const { body } = await post();
    t.same([statusesOf(body), (await post()).body], ['processing: queued waiting', body]);

    const done = await client.expect(200, 'GET', `/pipelines/${body.id}?wait=60`);
    t.equal(statusesOf(done), 'completed: completed completed');
    const [first, last] = done.steps.map(({ conversion }) => conversion);
    t.has(last, { pipeline_id: body.id, reference: 'order 17', source_format: 'image/jpeg' });
    t.equal((await stored.record(last.id)).input.fileId, first.output.file_id);
    const output = await fetch((await client.send('GET', `/pipelines/${body.id}/output`)).headers.get('location'));
    t.has(await sharp(await output.bytes()).metadata(), { format: 'webp', width: 24, height: 32 });

    const selected = (label) => stack.kubectl('get', 'conversions', '-l', label, '-o=jsonpath={..metadata.name}');
    t.equal(await selected(`remold.dev/pipeline=${body.id}`), `${first.id} ${last.id}`);
    t.equal(await selected('remold.dev/step=half'), first.id);
    const event = verified((await hooks.received(1))[0], webhook.secret);
    t.has(event, { type: 'pipeline.finished', data: { id: body.id, status: 'completed' } });
    await until(async () => !(await stored.record(last.id)).followUp);
    t.equal((await client.expect(200, 'GET', `/webhooks/${webhook.id}/deliveries`)).data.length, 1);
    await client.send('DELETE', `/webhooks/${webhook.id}`);

    t.equal((await client.expect(200, 'GET', '/pipelines?limit=1')).data[0].id, body.id);
    const query = `{ pipelines(status: COMPLETED, accountId: "${client.accountId}") {
      nodes { id steps { status needs conversion { stepName pipeline { reference } } } } } }`;
    const shown = { status: 'COMPLETED', needs: ['half'], conversion: { pipeline: { reference: 'order 17' } } };
    t.has((await graphql(stack, query)).pipelines.nodes, [{ id: body.id, steps: [{ needs: [] }, shown] }]);
    const stranger = await newV2Client(stack);
    for (const [method, path] of [
      ['GET', ''],
      ['GET', '/output'],
      ['POST', '/cancel'],
    ])
      t.equal((await stranger.send(method, `/pipelines/${body.id}${path}`)).status, 404);
  });

  await t.test('the whole is checked first, and a refusal names its step', async (t) => {
    const other = await newV2Client(stack, { tier: 'PRO' });
    const own = await other.upload();
    const first = step('a', [own], 'jpg');
    for (const [second, code, field] of [
      [step('b', ['a'], 'mp3'), 'unsupported_pair', 'target_format'],
      [step('b', ['a'], 'png', { options: { width: 'wide' } }), 'invalid_value', 'options.width'],
      [step('b', ['b'], 'png'), 'invalid_request', 'inputs[0].step'],
      [step('a', ['a'], 'png'), 'invalid_request', 'name'],
      [step('b', [], 'png'), 'invalid_request', 'steps[1].inputs'],
      [step('b', [], 'png', { inputs: [{}] }), 'invalid_request', 'inputs[0]'],
      [step('b', Array(21).fill('a'), 'zip'), 'bulk_too_large', 'inputs'],
      [step('b', [file], 'jpg'), 'not_found', undefined],
    ]) {
      const { error } = (await other.send('POST', '/pipelines', { steps: [first, second] })).body;
      t.same([error.code, error.details.step, error.details.field], [code, second.name, field], error.message);
    }
    const many = Array.from({ length: 22 }, (_, index) => step(`s${index}`, [own], 'jpg'));
    const { error } = (await other.send('POST', '/pipelines', { steps: many })).body;
    t.has(error, { code: 'bulk_too_large', details: { max_items: 21 } });
    t.equal(await stored.records.countDocuments({ accountId: other.accountId }), 0);
  });

  await t.test('a failure skips the steps that need it, and no others', async (t) => {
    const broken = await client.upload((await png()).subarray(0, 400));
    const steps = [
      step('a', [broken], 'jpg'),
      step('b', [file], 'jpg'),
      step('c', ['a'], 'png'),
      step('d', ['c', 'b'], 'zip'),
    ];
    const id = await startPipeline(client, steps);
    t.equal(statusesOf(await settledPipeline(client, id)), 'failed: failed completed skipped skipped');
    const { error } = (await client.send('GET', `/pipelines/${id}/output`)).body;
    t.has(error, { code: 'not_ready', details: { status: 'skipped', step: 'd' } });
  });

  await t.test('steps that wait are charged and counted, keep secrets sealed, and go with a cancel', async (t) => {
    const thrifty = await newV2Client(stack, { rates: { conversionsPerMinute: 2, requestsPerMinute: 10_000 } });
    const sameAccount = await newV2Client(stack, { accountId: thrifty.accountId });
    const own = await thrifty.upload();
    const secrets = { options: { password: 'hush-a' }, export: { url: 'http://127.0.0.1/hush-b' } };
    const steps = [step('a', [own], 'jpg'), step('b', ['a'], 'pdf', secrets)];
    await whilePaused(stack, 'image', async () => {
      const id = await startPipeline(thrifty, steps);
      t.equal((await thrifty.send('POST', '/pipelines', { steps })).code, 'conversion_rate_limited');
      t.notMatch(JSON.stringify(await documents.findOne({ _id: id })), 'hush');
      const tail = Array.from({ length: MAX_UNFINISHED - 2 }, (_, index) => step(`s${index}`, ['a'], 'png'));
      t.equal((await sameAccount.send('POST', '/pipelines', { steps: [steps[0], ...tail] })).code, 'queue_full');
      const fitting = await startPipeline(sameAccount, [steps[0], ...tail.slice(1)]);
      const { cancelPipeline } = await graphql(stack, `mutation { cancelPipeline(id: "${fitting}") { status } }`);
      t.equal(cancelPipeline.status, 'CANCELLED');

      for (const _time of [1, 2])
        t.equal(
          statusesOf(await thrifty.expect(200, 'POST', `/pipelines/${id}/cancel`)),
          'cancelled: cancelled skipped',
        );
      t.notMatch(JSON.stringify(await documents.findOne({ _id: id })), 'sealed');
    });
  });

  await t.test('the next step does not wait for an export, and a cancel ends a long poll', async (t) => {
    const release = Promise.withResolvers();
    const bucket = await startReceiver(t, () => release.promise);
    await whilePaused(stack, 'archive', async () => {
      const id = await startPipeline(client, [
        { ...chain[0], export: { url: bucket.url } },
        step('b', ['a', file], 'zip'),
      ]);
      await bucket.received(1);
      const polling = client.expect(200, 'GET', `/pipelines/${id}?wait=60`);
      t.equal(statusesOf(await read(id)), 'processing: completed queued');
      await client.send('POST', `/pipelines/${id}/cancel`);
      const { conversion } = (await polling).steps[0];
      t.equal(conversion.export.status, 'pending');
      release.resolve(200);
      await until(async () => !(await stored.record(conversion.id)).followUp);
      t.equal(statusesOf(await read(id)), 'cancelled: completed cancelled');
    });
  });

  await t.test("a wide pipeline of one account does not hold up another's", async (t) => {
    const other = await newV2Client(stack);
    const own = await other.upload();
    const { maxConcurrent } = (await getJson(stack, 'converterclass', 'image')).spec;
    await changeClass(stack, 'image', { paused: true, maxConcurrent: 1 });
    const wide = await startPipeline(
      client,
      Array.from({ length: 30 }, (_, index) => step(`s${index}`, [file], 'jpg')),
    );
    const short = await startPipeline(other, [step('a', [own], 'jpg'), chain[1]]);
    await changeClass(stack, 'image', { paused: false });
    const done = await settledPipeline(other, short);
    t.equal(statusesOf(done), 'completed: completed completed');
    const end = (await stored.record(done.steps[1].conversion.id)).finishedAt;
    const before = await stored.records.countDocuments({ 'step.pipelineId': wide, finishedAt: { $lt: end } });
    t.ok(before < 10, `${before} steps of the wide one ended first`);
    await client.send('POST', `/pipelines/${wide}/cancel`);
    await changeClass(stack, 'image', { maxConcurrent });
  });

  await t.test('expiry spares what a later step needs, and a deletion fails that step', async (t) => {
    const [expiring, deleted] = [await client.upload(), await client.upload()];
    const note = await client.upload(Buffer.from('Some words.\n'), 'text/plain', 'note.txt');
    await changeClass(stack, 'archive', { paused: true });
    const id = await startPipeline(client, [
      step('early', [file], 'jpg'),
      step('late', [file, note], 'tar'),
      step('spared', ['early', 'late', expiring], 'zip'),
      step('doomed', ['late', deleted], 'zip'),
    ]);
    const early = await client.settled((await read(id)).steps[0].conversion.id);
    await until(async () => !(await stored.record(early.id)).followUp);
    const needed = { _id: { $in: [early.output.file_id, expiring.id, deleted.id] } };
    await stored.files.updateMany(needed, { $set: { expiresAt: PAST, sweepAt: PAST } });
    await until(async () => !(await stored.files.findOne({ ...needed, sweepAt: PAST })));
    t.equal((await client.send('DELETE', `/files/${deleted.id}`)).status, 204);
    await changeClass(stack, 'archive', { paused: false });
    const done = await settledPipeline(client, id);
    t.equal(statusesOf(done), 'failed: completed completed completed failed');
    t.has(done.steps[3].conversion, { error_code: 'input_deleted', attempt_count: 0 });
    await until(async () => !(await stored.files.findOne({ ...needed, state: 'ready' })));

    const steps = { 'step.pipelineId': id };
    await until(async () => !(await stored.records.findOne({ ...steps, followUp: { $exists: true } })));
    await stored.records.updateMany(steps, { $set: { finishedAt: PAST } });
    await stored.records.insertOne(
      aRecord({ _id: 'cnv-of-no-pipeline', status: 'cancelled', active: false, finishedAt: PAST }),
    );
    await until(async () => !(await stored.record('cnv-of-no-pipeline')));
    t.equal(await stored.records.countDocuments(steps), 4, 'steps stay as long as their pipeline');
    await documents.updateOne({ _id: id }, { $set: { finishedAt: PAST } });
    await until(async () => (await stored.records.countDocuments(steps)) === 0);
    t.equal((await client.send('GET', `/pipelines/${id}`)).status, 404);
  });
}
