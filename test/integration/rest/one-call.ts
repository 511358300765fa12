import { parse as parseDisposition } from 'content-disposition';
import sharp from 'sharp';
import { whilePaused } from '../../support/classes.ts';
import { convertOnce, EICAR, newV2Client, png } from '../../support/client.ts';
import { startReceiver } from '../../support/receiver.ts';
import { openStored } from '../../support/stored.ts';
import { until } from '../../support/until.ts';

const ASYNC = { headers: { prefer: 'respond-async' } };

export async function oneCall(t, stack) {
  const stored = openStored(t, stack);
  const bytes = await png();
  const file = new File([bytes], 'photo.png');
  const objectsOf = async ({ accountId }) => (await stored.keys()).filter((key) => key.startsWith(accountId));
  const latestOf = (client) => until(async () => (await client.send('GET', '/conversions')).body.data[0]);

  await t.test('it answers with the output, and any name or reference stays text', async (t) => {
    const client = await newV2Client(stack);
    const [name, reference] = ['«Ωμέγα» "写真"\r\nSet-Cookie: a=b; 100%', '"\r\n<b>参照</b> & 🙂'];
    const awkward = new File([bytes], `C:\\photos/${name}.png`, { type: 'application/pdf' });
    const answer = await convertOnce(client, { width: '32', file: awkward, to: 'webp', reference, preset: '' });
    t.match(await sharp(answer.bytes).metadata(), { format: 'webp', width: 32 });
    t.same(
      ['content-type', 'remold-warnings', 'set-cookie'].map((key) => answer.headers.get(key)),
      ['image/webp', null, null],
    );
    t.equal(
      parseDisposition(answer.headers.get('content-disposition')).parameters.filename,
      `${name.replace('\r\n', '__')}.webp`,
    );
    t.same(await client.download(answer.id), answer.bytes);
    const { data } = (await client.send('GET', `/conversions?${new URLSearchParams({ reference })}`)).body;
    t.same(
      data.map((found) => [found.id, found.reference]),
      [[answer.id, reference]],
    );
    t.equal((await client.send('GET', '/files')).body.data[1].original_name, `${name}.png`);
  });

  await t.test('the Content-Type helps where the name does not', async (t) => {
    const client = await newV2Client(stack);
    await whilePaused(stack, 'document', async () => {
      for (const [name, type, expected] of [
        ['notes', 'text/markdown', 'text/markdown'],
        ['notes.md', 'text/plain', 'text/markdown'],
        ['notes.MD', 'text/html', 'text/markdown'],
        ['notes', 'application/json', 'text/plain'],
        ['notes', 'image/png', 'text/plain'],
      ]) {
        const fields = { file: new File(['Some words.\n'], name, { type }), to: 'docx' };
        const { body, headers } = await convertOnce(client, fields, ASYNC);
        t.equal(headers.get('location'), `/v2/conversions/${body.id}`);
        t.equal(
          (await client.send('POST', `/conversions/${body.id}/cancel`)).body.source_format,
          expected,
          `${name} as ${type}`,
        );
      }
    });
  });

  await t.test('warnings come in a header, and a failure names its conversion', async (t) => {
    const client = await newV2Client(stack);
    const page = new File(['# Title\n\n![A chart](chart.png)\n'], 'page.md');
    t.equal(
      (await convertOnce(client, { file: page, to: 'docx' })).headers.get('remold-warnings'),
      'links_not_fetched',
    );
    const { status, code, body } = await convertOnce(client, {
      file: new File([bytes.subarray(0, 200)], 'a.png'),
      to: 'webp',
    });
    t.same([status, code], [422, 'invalid_input']);
    t.equal((await client.snapshot(body.error.details.conversion_id)).error_message, body.error.message);
  });

  await t.test('a refusal names the field of the form, and leaves no object', async (t) => {
    const client = await newV2Client(stack);
    const good = { file, to: 'webp' };
    for (const [fields, code, field, options] of [
      [{ file }, 'invalid_request', 'to'],
      [{ to: 'webp' }, 'invalid_request', 'file'],
      [{ ...good, file: 'photo.png' }, 'invalid_request', 'file'],
      [{ ...good, file: new File([], 'empty.png') }, 'invalid_request', 'file'],
      [{ ...good, other: file }, 'invalid_request', 'other'],
      [[...Object.entries(good), ['to', 'png']], 'invalid_request', 'to'],
      [{ ...good, url: 'http://127.0.0.1/' }, 'invalid_request', 'url'],
      [{ ...good, keep: 'never' }, 'invalid_request', 'keep'],
      [{ ...good, keep: 'false' }, 'invalid_request', 'keep', ASYNC],
      [{ ...good, reference: 'x'.repeat(256) }, 'invalid_request', 'reference'],
      [{ ...good, export_url: 'http://127.0.0.1/', export_headers: '{secret' }, 'invalid_request', 'export_headers'],
      [{ ...good, export_url: 'http://127.0.0.2/secret' }, 'address_refused', 'export_url'],
      [{ ...good, to: 'mp3' }, 'unsupported_pair', 'to'],
      [{ ...good, preset: 'none' }, 'unknown_preset', 'preset'],
      [{ ...good, width: 'wide' }, 'invalid_value', 'width'],
      [{ ...good, constructor: '1' }, 'unknown_option', 'constructor'],
      [{ ...good, file: new File([EICAR], 'a.txt') }, 'malware_detected', undefined],
    ]) {
      const answer = await convertOnce(client, fields, options);
      t.same(
        [answer.code, answer.body.error.details.field, answer.text.includes('secret')],
        [code, field, false],
        answer.body.error.message,
      );
    }
    t.match((await client.send('POST', '/convert', { to: 'webp' })).text, 'multipart/form-data');
    t.same(await objectsOf(client), []);
    for (const scope of ['files:write', 'convert:write'])
      t.equal((await convertOnce(await newV2Client(stack, { scopes: [scope] }), good)).status, 403);
  });

  await t.test('keep=false deletes the input and the output, but an export gets the output first', async (t) => {
    const client = await newV2Client(stack);
    const answer = await convertOnce(client, { file, to: 'webp', keep: 'false' });
    await until(async () => (await objectsOf(client)).length === 0 && !(await client.snapshot(answer.id)).output);

    let tries = 0;
    const receiver = await startReceiver(t, () => (++tries === 1 ? 500 : 200));
    const exported = await convertOnce(client, {
      file,
      to: 'webp',
      keep: 'false',
      export_url: receiver.url,
      export_headers: '{"X-Token": "abc"}',
    });
    const [, second] = await receiver.received(2);
    t.same([second.body, second.headers['x-token']], [exported.bytes, 'abc']);
    await until(async () => (await client.snapshot(exported.id)).export.status === 'done');
    t.same((await client.send('GET', '/files')).body.data, []);
  });

  await t.test('a client that hangs up cancels, unless its key lets it come back', async (t) => {
    const [plain, keyed] = [
      await newV2Client(stack),
      await newV2Client(stack, { rates: { conversionsPerMinute: 1, requestsPerMinute: 10_000 } }),
    ];
    const [fields, headers] = [{ file, to: 'webp' }, { 'idempotency-key': 'once' }];
    const id = await whilePaused(stack, 'image', async () => {
      const hangUp = new AbortController();
      const { signal } = hangUp;
      const calls = [convertOnce(plain, fields, { signal }), convertOnce(keyed, fields, { signal, headers })];
      const [left, kept] = [await latestOf(plain), await latestOf(keyed)];
      hangUp.abort();
      await Promise.allSettled(calls);
      t.equal((await plain.settled(left.id)).status, 'cancelled');
      return kept.id;
    });
    t.match(await convertOnce(keyed, { to: 'webp', file }, { headers }), { status: 200, id });
    const other = { ...fields, file: new File([await png()], 'photo.png') };
    t.equal((await convertOnce(keyed, other, { headers })).code, 'idempotency_conflict');
    t.equal((await objectsOf(keyed)).length, 2, 'the repeats left nothing');
  });

  await t.test(
    'a call outlasts a draining replica, hears of a cancel, and leaves a slow conversion running',
    async (t) => {
      const [drained, cancelled] = [await newV2Client(stack), await newV2Client(stack)];
      const [calling, restarting] = await whilePaused(stack, 'image', async () => {
        const doomed = convertOnce(cancelled, { file, to: 'webp' });
        await cancelled.send('POST', `/conversions/${(await latestOf(cancelled)).id}/cancel`);
        t.match(await doomed, { status: 409, code: 'cancelled' });
        const call = convertOnce(drained, { file, to: 'webp' });
        await latestOf(drained);
        return [call, stack.restart('api', { convertWaitSeconds: 0.2 })];
      });
      t.equal((await calling).status, 200);
      await restarting;
      const late = await whilePaused(stack, 'image', () => convertOnce(drained, { file, to: 'webp', keep: 'false' }));
      t.same([late.status, late.code], [504, 'still_running']);
      t.ok(await drained.download(late.body.error.details.conversion_id));
      await stack.restart('api', {});
    },
  );
}
