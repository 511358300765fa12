/** What the command and the client do through /v2: addresses, shared Jobs, lists, usage and webhooks. */
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { verifyEvent } from '../../../client/index.ts';
import { png } from '../../support/client.ts';
import { filesIn } from '../../support/command.ts';
import { identify } from '../../support/image-judges.ts';
import { startReceiver, verified } from '../../support/receiver.ts';
import { scriptedService } from '../../support/scripted-service.ts';
import { openStored } from '../../support/stored.ts';
import { until } from '../../support/until.ts';
import { newUser } from './user.ts';

const bytes = (content, headers) => (response) => response.writeHead(200, headers).end(content);

export async function account(t, stack) {
  await t.test('addresses are converted beside files, and their secrets are not shown', async (t) => {
    const { cwd, remold, json } = await newUser(t, stack, { 'a.png': await png(10, 5) });
    const [first, second] = [await png(20, 5), await png(30, 5)];
    const { url } = await scriptedService(t, () => ({
      'GET /a.png': [bytes(first)],
      'GET /download': [bytes(second, { 'content-disposition': 'attachment; filename="../scan.png"' })],
    }));
    const inputs = ['a.png', `${url}/a.png?key=sesame`, `${url}/download`, `${url}/gone?key=sesame`];
    const { code, stdout, stderr } = await remold('convert', ...inputs, '--to', 'jpg', '--clean-up');
    t.equal(code, 1);
    t.match(stderr, `failed ${url}/gone: The import failed. The server answered 404.`);
    t.notMatch(stdout + stderr, 'sesame');
    const outputs = filesIn(cwd).filter((name) => name.endsWith('.jpg'));
    t.same(
      outputs.map((name) => [name, identify(join(cwd, name), '%w')[0]]),
      [
        ['a.png.2.jpg', '20'],
        ['a.png.jpg', '10'],
        ['scan.jpg', '30'],
      ],
    );
    t.match(await json('convert', ...inputs.slice(0, 3), '--to', 'jpg', '--clean-up'), { skipped: 3 });
    t.same(await json('list', 'files'), []);
  });

  await t.test('a batch shares Jobs unless it is isolated, and is found by its reference', async (t) => {
    const { remold, json } = await newUser(t, stack, { 'a.png': await png(), 'b.png': await png() });
    const stored = openStored(t, stack);
    async function sharesOf(reference, ...flags) {
      await remold('convert', 'a.png', 'b.png', '--to', 'jpg', '--overwrite', '--reference', reference, ...flags);
      const found = await json('list', '--reference', reference);
      return Promise.all(found.map(async ({ id }) => (await stored.record(id)).shareJobs === true));
    }
    t.same(await sharesOf('order 17 & co'), [true, true]);
    t.same(await sharesOf('\u001b[2J', '--isolate'), [false, false]);
    t.match(await remold('list', '--limit', '1'), { stdout: /completed +png to jpg +\\u001b\[2J/, stderr: /--limit/ });
    t.same(await json('list', '--status', 'failed'), []);
    t.equal((await json('list', 'files', '--limit', 'all')).length, 8);
    t.match(await remold('list', 'files', '--status', 'failed'), { code: 2 });
    t.match(await remold('usage'), { code: 0, stdout: /^The max tier: files of 2 GB[^]*\n\d{4}-\d\d-\d\d +\d +0 / });
  });

  await t.test('a webhook is made, tried, changed and removed', async (t) => {
    const { remold, json } = await newUser(t, stack);
    const receiver = await startReceiver(t);
    const secret = (await remold('webhooks', 'create', receiver.url, '--events', 'bulk.finished')).stdout.trim();
    const [{ id, events }] = await json('webhooks', 'list');
    t.same(events, ['bulk.finished']);
    const delivery = await json('webhooks', 'test', id);
    t.match(verified((await receiver.received(1))[0], secret), { type: 'webhook.test' });
    await until(async () => /webhook\.test +done +1 +204/.test((await remold('webhooks', 'deliveries', id)).stdout));
    const rotated = await json('webhooks', 'rotate-secret', id);
    await remold('webhooks', 'retry', id, delivery.id);
    t.match(verified((await receiver.received(2))[1], rotated.secret), { type: 'webhook.test' });
    t.match(await json('webhooks', 'update', id, '--disable'), { enabled: false, events });
    t.match(await remold('webhooks', 'delete', id), { code: 0 });
    t.same(await json('webhooks', 'list'), []);
  });

  await t.test('the client imports, exports, and verifies the event that says so', async (t) => {
    const { client } = await newUser(t, stack);
    const picture = await png();
    const source = await scriptedService(t, () => ({ 'GET /a.png': [bytes(picture)] }));
    const receiver = await startReceiver(t);
    const { secret } = await client.webhooks.create({ url: receiver.url });
    const options = { to: 'webp', reference: 'order 17', headers: { 'x-token': 'sesame' } };
    const done = await client.convert(new URL('/a.png', source.url), { ...options, export: { url: receiver.url } });
    t.equal(done.reference, 'order 17');
    t.equal(source.calls[0].headers['x-token'], 'sesame');
    const [exported, event] = await receiver.received(2);
    t.same(exported.body, await buffer(client.download(done)));
    t.match(verifyEvent(secret, event.body, event.headers), { data: { id: done.id, export: { status: 'done' } } });

    const file = await client.upload(picture);
    t.equal((await client.getFile(file.id)).sha256, createHash('sha256').update(picture).digest('hex'));
    const { bulk_id } = await client.createBulk([{ input_file_id: file.id, target_format: 'jpg' }]);
    t.match(await client.getBulk(bulk_id, { waitSeconds: 60 }), { counts: { completed: 1 } });
    t.match(await client.cancelBulk(bulk_id), { finished: true });
  });
}
