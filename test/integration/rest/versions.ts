import { ensureApiKey } from '../../../cli/stack/api-key.ts';
import { readStack } from '../../../cli/stack/home.ts';
import { ALL_SCOPES, clientFor, newV2Client, request } from '../../support/client.ts';
import { openStored } from '../../support/stored.ts';

export async function versions(t, stack) {
  const v2 = await newV2Client(stack);
  const v1 = clientFor(stack.url, v2.secret);
  const stored = openStored(t, stack);
  const file = await v1.upload();
  const create = (client, more, headers) => client.send('POST', '/conversions', request(file, more), headers);

  await t.test('/v1 gains no route and no field, and sees what /v2 made', async (t) => {
    const { body } = await create(v2, { preset: undefined, reference: 'order 17' });
    t.match(await v2.settled(body.id), { status: 'completed', reference: 'order 17', export: null });
    const [old, current] = [await v1.snapshot(body.id), await v2.snapshot(body.id)];
    t.same(
      Object.keys(current).filter((key) => !(key in old)),
      ['reference', 'bulk_id', 'pipeline_id', 'export'],
    );
    t.notOk('sha256' in file);
    for (const more of [{ reference: 'x' }, { preset: undefined }, { export: { url: 'http://127.0.0.1/' } }])
      t.equal((await create(v1, more)).code, 'invalid_request', Object.keys(more)[0]);
    for (const [method, path] of [
      ['POST', '/convert'],
      ['GET', '/usage'],
      ['GET', '/files'],
      ['GET', '/bulks/x'],
    ])
      t.equal((await v1.send(method, path)).status, 404, path);
    const contracts = ['/openapi.json', '/v2/openapi.json'].map(async (path) =>
      (await fetch(new URL(path, stack.url))).json(),
    );
    t.same(
      (await Promise.all(contracts)).map(({ servers, paths }) => [servers, '/convert' in paths]),
      [
        [[{ url: '/v1' }], false],
        [[{ url: '/v2' }], true],
      ],
    );
  });

  await t.test('a preset may be sent back as it is listed, but /v2 refuses changes to its params', async (t) => {
    const [preset] = (await v2.send('GET', '/formats')).body.formats['image/png'].webp.presets;
    t.same((await create(v2, { preset: undefined })).body.preset, { id: preset.id, params: preset.params });
    t.equal((await create(v2, { preset })).status, 202);
    const changed = { preset: { id: preset.id, params: { quality: 1 } } };
    t.match((await create(v2, changed)).body.error, { code: 'invalid_request', message: /"quality".*options/ });
    t.equal((await create(v1, changed)).status, 202);
  });

  await t.test('a bad export is refused without its secrets, and share_jobs reaches the records', async (t) => {
    for (const [destination, code] of [
      [{ url: 'http://127.0.0.2/secret' }, 'address_refused'],
      [{ url: 'secret' }, 'invalid_request'],
      [{ url: 'http://127.0.0.1/', headers: { a: 'secret\r\nb: c' } }, 'invalid_request'],
      [{ url: 'http://127.0.0.1/', headers: { a: 'secret'.repeat(3000) } }, 'invalid_request'],
    ]) {
      const answer = await create(v2, { export: destination });
      t.same([answer.code, answer.text.includes('secret')], [code, false]);
    }
    const { body } = await v2.send('POST', '/conversions/bulk', { items: [request(file)], share_jobs: true });
    t.equal((await stored.record(body.items[0].conversion_id)).shareJobs, true);
  });

  await t.test('an Idempotency-Key answers for one version alone', async (t) => {
    const key = { 'idempotency-key': 'versions' };
    const first = await create(v2, {}, key);
    t.same((await create(v2, {}, key)).body, first.body);
    t.equal((await create(v1, {}, key)).code, 'idempotency_conflict');
  });

  await t.test("the stack's own key gains the new scopes, and no other does", async (t) => {
    const other = await newV2Client(stack, { scopes: ALL_SCOPES });
    const own = clientFor(v2.url, stack.apiKey);
    await stored.db.collection('apiKeys').updateOne({ name: 'local' }, { $set: { scopes: ALL_SCOPES } });
    t.equal((await own.send('GET', '/usage')).status, 403);
    t.equal(await ensureApiKey(readStack(stack.home)), stack.apiKey);
    t.same([(await own.send('GET', '/usage')).status, (await own.send('GET', '/webhooks')).status], [200, 200]);
    for (const path of ['/usage', '/files', '/conversions'])
      t.match((await other.send('GET', path)).text, 'history:read');
  });
}
