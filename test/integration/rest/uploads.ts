/** Bodies that are large, cut off or stalled. */
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { ListMultipartUploadsCommand } from '@aws-sdk/client-s3';
import { convertOnce, graphql, newV2Client, png } from '../../support/client.ts';
import { serve } from '../../support/source.ts';
import { openStored } from '../../support/stored.ts';
import { until } from '../../support/until.ts';

const HEAD = '--cut\r\nContent-Disposition: form-data; name="file"; filename="a.png"\r\n\r\n';
/** More than one part of the store's multipart upload. */
const LARGE = Buffer.alloc(11e6);

/** Gives the request, to write to, with a promise of its answer. */
function begin({ url, secret }, headers, path = '/convert') {
  const all = { authorization: `Bearer ${secret}`, 'content-type': 'multipart/form-data; boundary=cut', ...headers };
  const call = request(url + path, { method: 'POST', headers: all, agent: false });
  const answer = once(call, 'response').then(async ([response]) => {
    const body = await text(response);
    call.destroy();
    return [response.statusCode, body && JSON.parse(body).error.code];
  });
  answer.catch(() => {});
  call.on('error', () => {}).flushHeaders();
  return Object.assign(call, { answer });
}

export async function uploads(t, stack) {
  await stack.restart('api', { allowFreeTier: true, transferSlots: 2 });
  const stored = openStored(t, stack);
  const file = new File([await png()], 'photo.png');
  const unfinished = async ({ accountId }) => {
    const { Uploads = [] } = await stored.s3.send(new ListMultipartUploadsCommand({ Bucket: stack.s3.bucket }));
    return Uploads.filter(({ Key }) => Key.startsWith(accountId));
  };
  const leftOf = async (client) => [
    ...(await unfinished(client)),
    ...(await stored.keys()).filter((key) => key.startsWith(client.accountId)),
  ];

  await t.test('what the headers decide is refused before the body is asked for', async (t) => {
    const client = await newV2Client(stack, { tier: 'PRO', rates: { conversionsPerMinute: 1 } });
    const refusalOf = (caller, length) => {
      const call = begin(caller, { expect: '100-continue', 'content-length': length });
      return Promise.race([call.answer, once(call, 'continue').then(() => call.destroy() && 'invited')]);
    };
    t.same(await refusalOf({ ...client, secret: 'none' }, 1000), [401, 'unauthorized']);
    t.same(await refusalOf(client, 502e6), [413, 'file_too_large']);
    t.equal(await refusalOf(client, 1000), 'invited');
    t.equal((await convertOnce(client, { file, to: 'webp' })).status, 200);
    t.same(await refusalOf(client, 1000), [429, 'conversion_rate_limited']);
  });

  await t.test('a file of several parts arrives whole', async (t) => {
    const [client, bytes] = [await newV2Client(stack), await png(2000, 2000)];
    t.equal((await convertOnce(client, { file: new File([bytes], 'a.png'), to: 'jpg', width: '10' })).status, 200);
    t.match((await client.send('GET', '/files')).body.data[1], {
      size_bytes: bytes.length,
      sha256: createHash('sha256').update(bytes).digest('hex'),
    });
  });

  await t.test('one that is too large, malformed or cut off leaves no object and holds no slot', async (t) => {
    const client = await newV2Client(stack, { tier: 'FREE' });
    const send = (...chunks) =>
      begin(client, { connection: 'keep-alive' }).end(Buffer.concat(chunks.map((chunk) => Buffer.from(chunk)))).answer;
    t.same(await send(HEAD, LARGE), [413, 'file_too_large']);
    t.same(await send(LARGE, LARGE), [413, 'file_too_large']);
    t.same(await send(HEAD, LARGE.subarray(5e6)), [400, 'invalid_request']);
    t.same(await send(HEAD, 'abc\r\n--cut\r\nno header\r\n\r\n\r\n', HEAD, 'abc'), [400, 'invalid_request']);
    t.same(await send('--cut\r\nContent-Disposition: form-data\r\n\r\nabc\r\n--cut--'), [400, 'invalid_request']);
    const source = await serve(t, {
      '/endless': (response) => response.on('drain', () => response.write(LARGE)).write(LARGE),
    });
    t.equal((await client.send('POST', '/files/import', { url: `${source}/endless` })).code, 'file_too_large');
    const cut = begin(client);
    cut.write(HEAD + 'x'.repeat(6e6));
    await until(async () => (await unfinished(client)).length === 1);
    cut.destroy();
    await until(async () => (await leftOf(client)).length === 0);
    t.equal((await convertOnce(client, { file, to: 'webp' })).status, 200);
  });

  await t.test('erasure removes the parts of an upload that is under way', async (t) => {
    const client = await newV2Client(stack);
    const call = begin(client);
    call.write(HEAD + 'x'.repeat(6e6));
    await until(async () => (await unfinished(client)).length === 1);
    await graphql(stack, 'mutation ($id: ID!) { eraseAccount(id: $id) { __typename } }', { id: client.accountId });
    t.same(await leftOf(client), []);
    call.destroy();
    await stack.restart('api', {});
  });

  await t.test('a body or an import that stalls or drips is refused, and a slow steady one is not', async (t) => {
    const [client, patient] = [await newV2Client(stack), await newV2Client(stack)];
    const [stalled, dripping, json, steady] = [
      begin(client),
      begin(client),
      begin(client, {}, '/conversions'),
      begin(patient),
    ];
    stalled.write(HEAD + 'x'.repeat(6e6));
    json.write('{');
    for (const call of [dripping, steady]) call.write(HEAD);
    const slow = [dripping];
    const source = await serve(t, { '/drip': (response) => slow.push(response) });
    const timer = setInterval(() => {
      for (const stream of slow) stream.write('x');
      steady.write('words '.repeat(1000));
    }, 200);
    const imported = await client.send('POST', '/files/import', { url: `${source}/drip` });
    const answers = await Promise.all([stalled, dripping, json].map((call) => call.answer)).finally(() =>
      clearInterval(timer),
    );
    t.match(imported.body.error, { code: 'import_failed', message: 'kB a second' });
    t.same(answers, [
      [408, 'upload_stalled'],
      [408, 'upload_stalled'],
      [408, ''],
    ]);
    t.same(await leftOf(client), []);
    steady.end('\r\n--cut\r\nContent-Disposition: form-data; name="to"\r\n\r\nmp3\r\n--cut--');
    t.same(await steady.answer, [400, 'unsupported_pair'], 'it arrived whole');
  });
}
