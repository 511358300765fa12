import { whilePaused } from '../../support/classes.ts';
import { graphql, newClient, png, request } from '../../support/client.ts';
import { tool } from '../../support/image-judges.ts';

const describe = (bytes) => tool('identify', ['-format', '%m %wx%h', '-'], bytes).toString();

export async function conversions(t, stack) {
  const client = await newClient(stack, { tier: 'PRO' });
  const file = await client.upload();
  const create = (more, headers) => client.send('POST', '/conversions', request(file, more), headers);
  const countOf = async ({ accountId }) => {
    const query = 'query($id: ID) { conversions(accountId: $id, first: 50) { nodes { id } } }';
    return (await graphql(stack, query, { id: accountId })).conversions.nodes.length;
  };

  await t.test('a conversion is accepted, completes, and its output is a file like any other', async (t) => {
    const { status, body } = await create({ options: { width: 32, grayscale: 'true' } });
    t.equal(status, 202);
    t.hasStrict(body, { status: 'queued', worker_type: 'image', preset: { id: 'web', params: { quality: 82 } } });
    t.strictSame(body.options, { width: 32, grayscale: 'true' });
    const done = await client.settled(body.id);
    t.has(done, {
      progress_pct: 100,
      source_format: 'image/png',
      attempt_count: 1,
      error_code: null,
      output: { expires_in: 300 },
    });
    for (const time of [done.queued_at, done.started_at, done.completed_at]) t.match(time, /^[\d-]{10}T[\d:]{8}Z$/);
    const redirected = await fetch(
      (await client.send('GET', `/conversions/${body.id}/output`)).headers.get('location'),
    );
    t.equal(redirected.headers.get('content-type'), 'image/webp');
    t.equal(describe(Buffer.from(await redirected.arrayBuffer())), 'WEBP 32x24');

    t.equal(
      describe(await client.download(await client.convert({ id: done.output.file_id }, { target_format: 'jpg' }))),
      'JPEG 32x24',
    );
    await client.send('DELETE', `/files/${done.output.file_id}`);
    t.has(await client.snapshot(body.id), { status: 'completed', output: null });
    t.equal((await client.send('GET', `/conversions/${body.id}/output`)).code, 'output_expired');
    t.equal((await client.send('POST', `/conversions/${body.id}/cancel`)).code, 'not_cancellable');
  });

  await t.test('each bad request has its code, and says what is allowed', async (t) => {
    for (const [more, code, message] of [
      [{ options: { sparkle: '1' } }, 'unknown_option', /"sparkle".*width/],
      [{ options: { constructor: '1' } }, 'unknown_option', /"constructor"/],
      [{ options: { sizes: '16' } }, 'not_applicable', /"sizes"/],
      [{ options: { quality: '1000' } }, 'invalid_value', /options\.quality.*100.*"1000"/],
      [{ options: { width: [1] } }, 'invalid_request', /options\.width must be a string, a number or a boolean/],
      [{ target_format: 'mp3' }, 'unsupported_pair', /"mp3".*webp/],
      [{ preset: { id: 'nope' } }, 'unknown_preset', /"nope".*lossless/],
      [{ preset: undefined }, 'invalid_request', /^preset is required/],
      [{ preserve_metadata: 'yes' }, 'invalid_request', /^preserve_metadata must be boolean, not "yes"/],
      [{ input_file_id: { $ne: '' } }, 'invalid_request', /^input_file_id must be string, not an object/],
      [{ option: {} }, 'invalid_request', /^option is not a field/],
    ]) {
      t.match(await create(more), { status: 400, body: { error: { code, message } } }, JSON.stringify(more));
    }
    t.match((await client.send('GET', '/conversions/x?wait=61')).text, /wait must be <= 60/);
  });

  await t.test('no error repeats a password', async (t) => {
    const options = { password: 'hunter2' };
    for (const body of [
      '{"options": {"password": hunter2}}',
      JSON.stringify(JSON.stringify(request(file, { options }))),
      request(file, { options }),
      request(file, { options: JSON.stringify(options) }),
      request(file, { options: { password: ['hunter2'] } }),
      request(file, options),
    ]) {
      const { status, text } = await client.send('POST', '/conversions', body);
      t.same([status, text.includes('hunter2')], [400, false], text);
    }
  });

  await t.test('a damaged file fails at the first attempt', async (t) => {
    const id = await client.convert(await client.upload((await png()).subarray(0, 400)));
    t.has(await client.settled(id), { status: 'failed', error_code: 'invalid_input', attempt_count: 1, output: null });
    t.equal((await client.send('GET', `/conversions/${id}/output`)).code, 'not_ready');
  });

  await t.test('a long poll answers when the time is up, or at a cancel', (t) =>
    whilePaused(stack, 'image', async () => {
      const id = await client.convert(file);
      const waiting = client.send('GET', `/conversions/${id}?wait=60`);
      const unset = { attempt_count: 0, started_at: null, completed_at: null, duration_ms: null, output: null };
      t.hasStrict((await client.send('GET', `/conversions/${id}?wait=0.2`)).body, { status: 'queued', ...unset });
      const cancelled = await client.send('POST', `/conversions/${id}/cancel`);
      t.hasStrict(cancelled.body, { status: 'cancelled', error_code: null });
      t.same((await waiting).body, cancelled.body);
      t.same((await client.send('POST', `/conversions/${id}/cancel`)).body, cancelled.body);
    }),
  );

  await t.test('a repeat under one Idempotency-Key gives the first answer and costs nothing', async (t) => {
    const frugal = await newClient(stack, { rates: { conversionsPerMinute: 1 } });
    const body = request(await frugal.upload());
    const send = (sent) => frugal.send('POST', '/conversions', sent, { 'idempotency-key': 'once' });
    t.equal((await send({ ...body, target_format: 'mp3' })).status, 400, 'a refusal is not remembered');
    const answers = await Promise.all([body, body, Object.fromEntries(Object.entries(body).reverse())].map(send));
    t.same(
      answers.map(({ status, text }) => [status, text]),
      Array(3).fill([202, answers[0].text]),
    );
    t.equal((await send({ ...body, target_format: 'png' })).code, 'idempotency_conflict');
    t.equal(await countOf(frugal), 1);
    t.not((await create({}, { 'idempotency-key': 'once' })).body.id, answers[0].body.id, 'keys are per account');
  });

  await t.test('a bulk is all or nothing', async (t) => {
    const owner = await newClient(stack, { tier: 'PRO' });
    const input = await owner.upload();
    const bulk = (items) => owner.send('POST', '/conversions/bulk', { items });
    t.equal((await bulk(Array(21).fill(request(input)))).code, 'bulk_too_large');
    t.equal((await bulk([])).code, 'invalid_request');
    for (const [wrong, code] of [
      [{ target_format: 'mp3' }, 'unsupported_pair'],
      [{ input_file_id: 'x' }, 'not_found'],
      [{ preset: 1 }, 'invalid_request'],
    ]) {
      t.has((await bulk([request(input), request(input, wrong)])).body.error, { code, details: { index: 1 } });
    }
    t.equal(await countOf(owner), 0);
    const { body } = await bulk(['webp', 'jpg', 'gif'].map((target_format) => request(input, { target_format })));
    t.equal(body.total, 3);
    const outputs = await Promise.all(body.items.map((item) => owner.download(item.conversion_id)));
    t.same(outputs.map(describe), ['WEBP 64x48', 'JPEG 64x48', 'GIF 64x48']);
  });
}
