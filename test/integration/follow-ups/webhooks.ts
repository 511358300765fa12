import { newDelivery } from '../../../core/records/webhooks.ts';
import { whilePaused } from '../../support/classes.ts';
import { graphql, newClient, newV2Client, png, request } from '../../support/client.ts';
import { addWebhook, startReceiver, verified } from '../../support/receiver.ts';
import { openStored } from '../../support/stored.ts';
import { until } from '../../support/until.ts';

export async function webhooks(t, stack) {
  const { db } = openStored(t, stack);
  async function listening(t, answer, events) {
    const [client, receiver] = [await newV2Client(stack), await startReceiver(t, answer)];
    const webhook = await addWebhook(client, `${receiver.url}/hook?token=hush`, events);
    const path = `/webhooks/${webhook.id}`;
    const deliveries = async () => (await client.send('GET', `${path}/deliveries`)).body.data;
    const lastDelivery = (fits) => until(async () => (await deliveries()).slice(0, 1).find(fits));
    return { client, receiver, webhook, path, deliveries, lastDelivery };
  }

  await t.test('each end of a conversion and of its bulk is posted once, with what the GET gives', async (t) => {
    const { client, receiver, webhook, deliveries } = await listening(t);
    const choosy = await startReceiver(t);
    const other = await addWebhook(client, choosy.url, ['conversion.failed']);
    const [good, broken] = [await client.upload(), await client.upload((await png()).subarray(0, 400))];
    const ids = await whilePaused(stack, 'image', async () => {
      const queued = await client.bulk([request(good), request(broken), request(good)]);
      await client.send('POST', `/conversions/${queued[2]}/cancel`);
      return queued;
    });
    const events = (await receiver.received(4)).map((call) => verified(call, webhook.secret));
    const of = (type) => events.find((event) => event.type === type);
    t.same(
      ['completed', 'failed', 'cancelled'].map((status) => of(`conversion.${status}`).data.id),
      ids,
    );
    t.same(of('conversion.failed').data, await client.snapshot(ids[1]));
    t.same(Object.keys(events[0]), ['type', 'timestamp', 'data']);
    t.equal((await fetch(of('conversion.completed').data.output.download_url)).status, 200);
    t.has(of('bulk.finished').data, { total: 3, finished: true, counts: { completed: 1, failed: 1, cancelled: 1 } });
    await until(async () => (await deliveries()).every(({ status }) => status === 'done'));
    t.same(
      new Set((await deliveries()).map(({ id }) => id)),
      new Set(receiver.calls.map(({ headers }) => headers['webhook-id'])),
    );
    t.same(
      (await choosy.received(1)).map((call) => verified(call, other.secret).type),
      ['conversion.failed'],
    );
    t.throws(() => verified(choosy.calls[0], webhook.secret));
  });

  await t.test('a redirect is a failure, and the next try has the same id', async (t) => {
    const statuses = [307, 200];
    const { client, receiver, webhook, path, lastDelivery } = await listening(t, () => statuses.shift());
    const { body: sent } = await client.send('POST', `${path}/test`);
    const failed = await lastDelivery(({ tries }) => tries === 1);
    t.has(failed, { event: 'webhook.test', status: 'pending', last_status: 307 });
    t.equal(Date.parse(failed.next_try_at) - Date.parse(failed.last_tried_at), 5000);
    t.has(await lastDelivery(({ status }) => status === 'done'), { tries: 2, last_error: null, next_try_at: null });
    t.same(
      receiver.calls.map((call) => [call.path, call.headers['webhook-id'], verified(call, webhook.secret).type]),
      Array(2).fill(['/hook?token=hush', sent.id, 'webhook.test']),
    );
  });

  await t.test('410 turns a webhook off, and its owner or an operator can send the event again', async (t) => {
    const statuses = [410, 200, 200];
    const { client, path, webhook, lastDelivery } = await listening(t, () => statuses.shift());
    await client.send('POST', `${path}/test`);
    const { id } = await lastDelivery(({ status }) => status === 'failed');
    t.has((await client.send('GET', '/webhooks')).body.data, [{ id: webhook.id, enabled: false }]);
    const query = `{ deliveries(accountId: "${client.accountId}", status: FAILED) {
      nodes { id event httpStatus error webhook { origin } } } }`;
    const origin = new URL(webhook.url).origin;
    t.same((await graphql(stack, query)).deliveries.nodes, [
      { id, event: 'webhook.test', httpStatus: 410, error: 'The server answered 410.', webhook: { origin } },
    ]);
    t.has((await client.send('PATCH', path, { enabled: true })).body, { enabled: true, url: webhook.url });
    t.equal((await client.send('POST', `${path}/deliveries/${id}/retry`)).status, 202);
    t.has(await lastDelivery(({ tries }) => tries === 2), { status: 'done' });
    await graphql(stack, `mutation { retryDelivery(id: "${id}") { status } }`);
    t.has(await lastDelivery(({ tries }) => tries === 3), { status: 'done' });
    t.match(await (await fetch(stack.metricsUrl)).text(), 'follow_up_tries_total{kind="delivery",result="failed"} 1');
  });

  await t.test('after a rotation both secrets sign for a day, and neither is shown or stored again', async (t) => {
    const { client, receiver, webhook, path } = await listening(t);
    const { secret } = (await client.send('POST', `${path}/rotate-secret`)).body;
    await client.send('POST', `${path}/test`);
    const [both] = await receiver.received(1);
    t.same(verified(both, secret), verified(both, webhook.secret));
    const stored = await db
      .collection('webhooks')
      .findOneAndUpdate({ _id: webhook.id }, { $set: { previousUntil: new Date() } });
    t.equal(Math.round((stored.previousUntil - stored.createdAt) / 3_600_000), 24);
    await client.send('POST', `${path}/test`);
    const [, later] = await receiver.received(2);
    t.ok(verified(later, secret));
    t.throws(() => verified(later, webhook.secret));
    t.notMatch(JSON.stringify(stored) + (await client.send('GET', '/webhooks')).text, 'whsec_');
  });

  await t.test('the routes refuse what is wrong, and what belongs to others', async (t) => {
    const { client, receiver, path } = await listening(t);
    const create = (body) => client.send('POST', '/webhooks', body);
    t.has(await create({ url: 'http://127.0.0.2:9/' }), { status: 400, code: 'address_refused' });
    t.has(await client.send('PATCH', path, { url: 'http://127.0.0.2:9/' }), { code: 'address_refused' });
    t.match(await create({ url: 'nowhere' }), { code: 'invalid_request', text: /url/ });
    t.match(await create({ url: receiver.url, events: ['file.made'] }), { code: 'invalid_request', text: /events/ });
    t.equal((await client.send('PATCH', path, {})).status, 200);
    const statuses = await Promise.all(
      Array.from({ length: 12 }, async () => (await create({ url: receiver.url })).status),
    );
    t.equal(statuses.filter((status) => status === 201).length, 9);

    const stranger = await newV2Client(stack);
    const unscoped = await newClient(stack, { version: 'v2', accountId: client.accountId });
    const routes = [
      'PATCH ',
      'DELETE ',
      'POST /test',
      'POST /rotate-secret',
      'GET /deliveries',
      'POST /deliveries/a/retry',
    ];
    for (const [method, rest] of routes.map((route) => route.split(' '))) {
      const statusFor = async ({ send }) =>
        (await send(method, path + rest, method === 'PATCH' ? {} : undefined)).status;
      t.same([await statusFor(stranger), await statusFor(unscoped)], [404, 403], `${method} ${rest}`);
    }
    t.equal((await client.send('DELETE', path)).status, 204);
    t.equal((await create({ url: receiver.url })).status, 201);
  });

  await t.test('a silent and a dead endpoint, with 10,000 events due each, delay no other', async (t) => {
    const { client, receiver } = await listening(t);
    const [silent, dead] = [await startReceiver(t, () => new Promise(() => {})), await startReceiver(t, () => 503)];
    const stuck = [await addWebhook(client, silent.url), await addWebhook(client, dead.url)];
    for (const { id } of stuck) {
      const events = Array.from({ length: 10_000 }, (_, subject) => ({
        type: 'webhook.test',
        subject: String(subject),
        occurredAt: new Date(),
      }));
      await db
        .collection('deliveries')
        .insertMany(events.map((event) => newDelivery({ _id: id, accountId: client.accountId }, event)));
    }
    await Promise.all([silent.received(8), dead.received(8)]);
    await client.convert(await client.upload());
    await receiver.received(1);
    t.ok(silent.calls.length < 100 && dead.calls.length < 5000, 'it did not wait for their backlogs');
    await until(async () =>
      /follow_up_backlog\{kind="delivery"\} 2000\d/.test(await (await fetch(stack.metricsUrl)).text()),
    );
    for (const { id } of stuck) await client.send('DELETE', `/webhooks/${id}`);
    await until(async () => (await db.collection('deliveries').countDocuments({ accountId: client.accountId })) === 1);
  });
}
