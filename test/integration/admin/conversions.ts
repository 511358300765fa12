import { planConversion } from '../../../core/catalog/plan.ts';
import { graphql, newClient, png, setTier } from '../../support/client.ts';
import { until } from '../../support/until.ts';
import { ask, auditOf, cancel, pause, read, subscribe } from './calls.ts';

export async function conversions(t, stack) {
  const client = await newClient(stack);
  const retry = (id) => ask(stack, `mutation { retryConversion(id: "${id}") { id retryOf status options } }`);

  await t.test('a subscriber follows a conversion to its end, and hears of no other account', async (t) => {
    const changes = (filter) => subscribe(t, stack, `subscription { conversionChanged(${filter}) { id status } }`);
    const [own, other] = await Promise.all([client.accountId, 'acc-0'].map((id) => changes(`accountId: "${id}"`)));
    const file = await client.upload();
    const id = await client.convert(file);
    const statuses = ({ results }) => results.map(({ data }) => data.conversionChanged.status);
    await until(() => statuses(own).includes('COMPLETED'));
    t.same([statuses(own)[0], statuses(own).at(-1)], ['QUEUED', 'COMPLETED']);
    t.same(other.results, []);

    const late = await changes(`id: "${id}"`);
    t.same(await until(() => late.results[0]), { data: { conversionChanged: { id, status: 'COMPLETED' } } });
    const unknown = await changes('id: "x"');
    await unknown.ended;
    t.has(unknown.results, [{ errors: [{ extensions: { code: 'NOT_FOUND' } }] }]);

    const size = (await client.download(id)).length;
    t.same(
      await read(
        stack,
        id,
        'output { sizeBytes file { state conversionId } } account { usage { conversions files storedBytes } }',
      ),
      {
        output: { sizeBytes: size, file: { state: 'READY', conversionId: id } },
        account: { usage: { conversions: 1, files: 2, storedBytes: size + (await png()).length } },
      },
    );
    const { files } = await graphql(stack, `{ files(accountId: "${client.accountId}") { nodes { name mimeType } } }`);
    t.same(files.nodes, [
      { name: 'photo.webp', mimeType: 'image/webp' },
      { name: 'photo.png', mimeType: 'image/png' },
    ]);
    t.has(await cancel(stack, id), { code: 'NOT_CANCELLABLE' });
    t.match(await retry(id), { code: 'NOT_RETRYABLE', message: 'It is completed' });
  });

  await t.test("a failed attempt keeps its place and its engine's log after its pod is gone", async (t) => {
    const id = await client.convert(await client.upload((await png()).subarray(0, 3000)));
    const snapshot = await client.settled(id);
    const { jobName } = await read(stack, id, 'jobName');
    const pod = await stack.kubectl(
      'get',
      'pods',
      `--selector=job-name=${jobName}`,
      '-o=jsonpath={.items[0].metadata.name}',
    );
    await stack.kubectl('delete', 'job', jobName, '--cascade=foreground');
    const { errorCode, attempts } = await read(
      stack,
      id,
      'errorCode attempts { jobName podName nodeName outcome log }',
    );
    t.equal(errorCode, 'INVALID_INPUT');
    t.match(attempts, [{ jobName, podName: pod, nodeName: /./, outcome: 'FAILED', log: /read error/ }]);
    t.notMatch(JSON.stringify(snapshot), 'read error');
  });

  await t.test('a cancelled conversion is retried as a new one that names it', async (t) => {
    await pause(stack, 'image');
    const id = await client.convert(await client.upload(), { options: { width: '20' } });
    t.match(await retry(id), { code: 'NOT_RETRYABLE', message: 'It is queued' });
    t.same((await cancel(stack, id)).data, { cancelConversion: { status: 'CANCELLED' } });
    t.equal((await client.snapshot(id)).status, 'cancelled');
    await pause(stack, 'image', false);

    const again = (await retry(id)).data.retryConversion;
    t.has(again, { retryOf: id, status: 'QUEUED', options: { width: '20' } });
    t.equal((await client.settled(again.id)).status, 'completed');
    t.equal((await client.snapshot(id)).status, 'cancelled');
    t.same((await auditOf(stack)).slice(0, 4), [
      { action: 'conversion.retried', subject: id, details: { as: again.id } },
      { action: 'class.resumed', subject: 'image', details: {} },
      { action: 'conversion.cancelled', subject: id, details: {} },
      { action: 'class.paused', subject: 'image', details: {} },
    ]);
  });

  await t.test('a retry whose input is gone is refused, saying why', async (t) => {
    await pause(stack, 'image');
    const file = await client.upload();
    const id = await client.convert(file);
    await client.send('DELETE', `/files/${file.id}`);
    t.equal((await client.settled(id)).error_code, 'input_deleted');
    await pause(stack, 'image', false);
    const refused = await retry(id);
    t.match(refused, { code: 'INPUT_GONE', message: 'expired or was deleted' });
    t.same(await read(stack, id, 'retryRefusal'), { retryRefusal: refused.message });
  });

  await t.test('a password is never shown, and a retry without it is refused, saying why', async (t) => {
    await pause(stack, 'document');
    const file = await client.upload(Buffer.from('Some words.\n'), 'text/plain', 'note.txt');
    const { preset } = planConversion({ sourceMime: 'text/plain', target: 'pdf' });
    const id = await client.convert(file, {
      target_format: 'pdf',
      preset: { id: preset.id },
      options: { password: 'hunter-22' },
    });
    t.strictSame(await read(stack, id, 'hasPassword options'), { hasPassword: true, options: {} });
    await cancel(stack, id);
    t.match(await retry(id), { code: 'PASSWORD_GONE', message: 'password was dropped' });
    const { conversions } = await graphql(
      stack,
      `{ conversions(accountId: "${client.accountId}", first: 1) { nodes { id } } }`,
    );
    t.same(conversions.nodes, [{ id }], 'nothing was queued');
  });

  await t.test("a retry obeys the account's tier of today", async (t) => {
    await pause(stack, 'image');
    const id = await client.convert(await client.upload(), { preserve_metadata: true });
    await cancel(stack, id);
    await pause(stack, 'image', false);
    await setTier(stack, client.accountId, 'FREE');
    t.match(await retry(id), { code: 'NOT_RETRYABLE', message: 'preserve_metadata needs the Pro or Max tier' });
  });

  await t.test('what does not exist is not found', async (t) => {
    const pauseUnknown = ask(stack, 'mutation { setClassPaused(name: "..", paused: true) { name } }');
    for (const answer of [await cancel(stack, 'x'), await retry('x'), await pauseUnknown])
      t.equal(answer.code, 'NOT_FOUND');
  });
}
