import t from 'tap';
import { drop, json, refuse, scriptedService } from '../test/support/scripted-service.ts';
import { Remold } from './index.ts';

const REQUEST = { input_file_id: 'f1', target_format: 'webp', preset: { id: 'web' } };
const accepted = json(202, { id: 'c1' });
/** As the first release answers. */
const noRoute = json(404, { error: { code: 'not_found', message: 'There is no route "/v2". The API is under /v1.' } });

async function setUp(t, routes, ending = '/v1') {
  const { url, calls } = await scriptedService(t, () => routes);
  return { calls, client: new Remold({ url: url + ending, apiKey: 'rm_key' }) };
}

t.test('whatever the address ends in, a create goes to /v2 only if it needs to', async (t) => {
  for (const ending of ['', '/v1', '/v2', '/v2/']) {
    const routes = { 'POST /v1/conversions': [accepted], 'POST /v2/conversions': [accepted] };
    const { client, calls } = await setUp(t, routes, ending);
    for (const more of [{ reference: undefined }, { reference: 'x' }, { preset: undefined }]) {
      await client.createConversion({ ...REQUEST, ...more });
    }
    t.same(
      calls.map(({ url }) => url),
      ['/v1/conversions', '/v2/conversions', '/v2/conversions'],
    );
  }
});

t.test('a service without /v2 is asked for it once, and gets a bulk without share_jobs', async (t) => {
  const { client, calls } = await setUp(t, {
    'POST /v2/conversions/bulk': [noRoute],
    'POST /v1/conversions/bulk': [accepted],
    'GET /v1/conversions/c1': [json(200, { id: 'c1' })],
    'GET /v2/usage': [noRoute],
  });
  await client.createBulk([REQUEST], { shareJobs: true });
  await client.getConversion('c1');
  t.equal(await client.apiVersion(), 'v1');
  t.same(
    calls.map(({ url, body }) => [url, body.includes('share_jobs')]),
    [
      ['/v2/conversions/bulk', true],
      ['/v1/conversions/bulk', false],
      ['/v1/conversions/c1', false],
    ],
  );
  await t.rejects(client.usage(), { code: 'service_too_old', message: /no \/v2\/usage/ });
  await t.rejects(client.createBulk([{ ...REQUEST, reference: 'x' }], { shareJobs: true }), {
    code: 'service_too_old',
  });
});

t.test('an unknown id is not taken for an old service', async (t) => {
  const { client } = await setUp(t, { 'GET /v2/conversions/c1': [json(200, { reference: 'x' })] });
  await t.rejects(client.getConversion('c2'), { code: 'not_found' });
  t.same(await client.getConversion('c1'), { reference: 'x' });
});

t.test('a list follows its cursor, and asks for no more than its limit', async (t) => {
  const page = (length, next_cursor) => json(200, { data: Array(length).fill({}), next_cursor });
  const { client, calls } = await setUp(t, { 'GET /v2/conversions': [page(100, 'a'), page(20, 'b'), page(1, null)] });
  t.equal((await Array.fromAsync(client.listConversions({ limit: 120, reference: 'a&b' }))).length, 120);
  t.equal((await Array.fromAsync(client.listConversions({ createdAfter: new Date(0) }))).length, 1);
  t.same(
    calls.map(({ url }) => url.split('?')[1]),
    [
      'reference=a%26b&limit=100',
      'reference=a%26b&cursor=a&limit=20',
      'created_after=1970-01-01T00%3A00%3A00.000Z&limit=100',
    ],
  );
});

t.test('a new webhook or secret whose answer was lost is not asked for again', async (t) => {
  const answers = () => [refuse(429, 'rate_limited', { 'retry-after': 1 }), drop, json(200, {})];
  const { client } = await setUp(t, {
    'POST /v2/webhooks': answers(),
    'POST /v2/webhooks/w1/rotate-secret': answers(),
  });
  await t.rejects(client.webhooks.create({ url: 'http://127.0.0.1/' }), { code: 'connection_lost' });
  await t.rejects(client.webhooks.rotateSecret('w1'), { code: 'connection_lost' });
});
