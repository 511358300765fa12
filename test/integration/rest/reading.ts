import { whilePaused } from '../../support/classes.ts';
import { newV2Client, png, request } from '../../support/client.ts';

export async function reading(t, stack) {
  const [client, other] = [await newV2Client(stack), await newV2Client(stack)];
  const get = async (path, who = client) => (await who.send('GET', path)).body;
  const [file, damaged] = [await client.upload(), await client.upload((await png()).subarray(0, 200))];
  const items = [request(file, { reference: 'a' }), request(damaged, { reference: 'a' }), request(file)];
  const { body: created } = await client.send('POST', '/conversions/bulk', { items });
  const bulk = await get(`/bulks/${created.bulk_id}?wait=60`);
  const ids = created.items.map((item) => item.conversion_id);
  const idsIn = async (path) => (await get(path)).data.map(({ id }) => id);

  await t.test('a bulk is waited for as a whole, and cancelled as a whole', async (t) => {
    t.match(bulk, { id: created.bulk_id, total: 3, finished: true, items: ids.map((id) => ({ id })) });
    t.same(bulk.counts, { completed: 2, failed: 1 });
    t.same((await client.send('POST', `/bulks/${bulk.id}/cancel`)).body.counts, bulk.counts);
    await whilePaused(stack, 'image', async () => {
      const { body } = await other.send('POST', '/conversions/bulk', {
        items: Array(20).fill(request(await other.upload())),
      });
      const path = `/bulks/${body.bulk_id}`;
      t.equal((await client.send('POST', `${path}/cancel`)).status, 404);
      t.match(await get(`${path}?wait=0.1`, other), { finished: false, counts: { queued: 20 } });
      const waiting = get(`${path}?wait=60`, other);
      for (const answer of [(await other.send('POST', `${path}/cancel`)).body, await waiting])
        t.match(answer, { finished: true, counts: { cancelled: 20 } });
    });
  });

  await t.test('lists are filtered and paged, newest first', async (t) => {
    t.same(await idsIn('/conversions'), ids.toReversed());
    t.same(await idsIn('/conversions?reference=a&status=completed'), [ids[0]]);
    t.same(await idsIn(`/conversions?bulk_id=${bulk.id}&status=failed`), [ids[1]]);
    t.same(await idsIn('/conversions?created_before=2020-01-01T00:00:00+02:00'), []);
    t.same(await idsIn('/conversions?status=queued&created_after=2020-01-01'), []);
    for (const list of ['/conversions', '/files']) {
      const first = await get(`${list}?limit=2`);
      const second = await get(`${list}?limit=2&cursor=${first.next_cursor}`);
      t.same([[...first.data, ...second.data].map(({ id }) => id), second.next_cursor], [await idsIn(list), null]);
    }
    for (const query of [
      'limit=0',
      'limit=101',
      'limit=1.5',
      'limit=',
      'cursor=x',
      'status=done',
      'created_after=2027-02-30',
    ])
      t.match(
        (await get(`/conversions?${query}`)).error,
        { code: 'invalid_request', details: { field: query.split('=')[0] } },
        query,
      );
  });

  await t.test("a file is read by its id until it is deleted, and nothing is another account's to see", async (t) => {
    const { output } = bulk.items[0];
    t.same(await get(`/files/${file.id}`), file);
    t.match(await get(`/files/${output.file_id}`), { sha256: output.sha256, conversion_id: ids[0] });
    for (const path of [`/files/${file.id}`, `/bulks/${bulk.id}`]) t.equal((await other.send('GET', path)).status, 404);
    for (const query of [`bulk_id=${bulk.id}`, 'reference=a'])
      t.same((await get(`/conversions?${query}`, other)).data, []);
    await client.send('DELETE', `/files/${file.id}`);
    t.equal((await client.send('GET', `/files/${file.id}`)).status, 404);
    t.notOk((await idsIn('/files')).includes(file.id));
  });

  await t.test('usage sums each day, and names the limits', async (t) => {
    const { limits, days } = await get('/usage');
    const sum = (rows, pick) => rows.reduce((total, row) => total + pick(row), 0);
    t.match(limits, { tier: 'max', max_file_bytes: 2e9, bulk_max: 100, conversions_per_day: null });
    t.equal(days.length, 30);
    t.same(
      ['completed', 'failed', 'input_bytes', 'output_bytes', 'duration_ms'].map((key) => sum(days, (day) => day[key])),
      [
        2,
        1,
        2 * file.size_bytes + 200,
        sum(bulk.items, (item) => item.output?.size_bytes ?? 0),
        sum(bulk.items, (item) => item.duration_ms),
      ],
    );
    t.same(
      (await get('/usage?from=2024-02-28&to=2024-03-01')).days.map(({ date }) => date),
      ['2024-02-28', '2024-02-29', '2024-03-01'],
    );
    for (const query of ['from=2024-03-01&to=2024-02-01', 'from=2020-01-01', 'to=today'])
      t.equal((await get(`/usage?${query}`)).error.code, 'invalid_request', query);
  });
}
