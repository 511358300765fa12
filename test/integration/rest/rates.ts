import { newClient, request } from '../../support/client.ts';

export function limitOf({ status, code, headers }) {
  return [status, code, headers.get('x-ratelimit-limit'), headers.get('x-ratelimit-remaining')];
}

export async function rates(t, stack) {
  await t.test('a key gets 60 requests a minute, and only a rejection has the headers', async (t) => {
    const client = await newClient(stack, { rates: {} });
    const answers = await Promise.all(Array.from({ length: 70 }, () => client.send('GET', '/conversions/none')));
    const { 404: served, 429: rejected } = Object.groupBy(answers, (answer) => answer.status);
    t.same([served.length, rejected.length], [60, 10]);
    t.equal(served[0].headers.get('x-ratelimit-limit'), null);
    t.same(limitOf(rejected[0]), [429, 'rate_limited', '60', '0']);
    const sibling = await newClient(stack, { accountId: client.accountId, rates: {} });
    t.equal((await sibling.send('GET', '/formats')).status, 200);
  });

  await t.test('only conversions that are created count, and a bulk passes while one token is left', async (t) => {
    const client = await newClient(stack, { rates: { conversionsPerMinute: 2 } });
    const file = await client.upload();
    for (let tries = 0; tries < 3; tries += 1)
      await client.send('POST', '/conversions', request(file, { target_format: 'mp3' }));
    await client.convert(file);
    t.equal((await client.bulk(Array(3).fill(request(file)))).length, 3);
    t.same(limitOf(await client.send('POST', '/conversions', request(file))), [
      429,
      'conversion_rate_limited',
      '2',
      '0',
    ]);
  });
}
