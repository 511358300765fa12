import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough, Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import t from 'tap';
import { drop, json, refuse, scriptedService } from '../test/support/scripted-service.ts';
import { Remold } from './index.ts';

const CREATE = 'POST /v1/conversions';
const REQUEST = { input_file_id: 'f1', target_format: 'webp', preset: { id: 'web' } };
const POLL = 'GET /v1/conversions/c1';
const completed = (download_url) => json(200, { id: 'c1', status: 'completed', output: { download_url } });
const bytes = (content) => (response) => response.end(content);
const cutAfter = (part, length) => (response) =>
  response.writeHead(200, { 'content-length': length }).write(part, () => response.socket.end());

async function setUp(t, faults = () => ({}), options = {}) {
  const service = await scriptedService(t, (url) => ({
    'POST /v1/files/presign-upload': [json(200, { file_id: 'f1', storage_key: 'k', upload_url: `${url}/in` })],
    'PUT /in': [bytes('')],
    'POST /v1/files/f1/finalize': [json(201, { id: 'f1', mime_type: 'image/png' })],
    'GET /v1/formats': [json(200, { formats: { 'image/png': { webp: { presets: [{ id: 'web' }] } } } })],
    [CREATE]: [json(202, { id: 'c1' })],
    [POLL]: [completed(`${url}/out`)],
    'POST /v1/conversions/c1/cancel': [json(200, { id: 'c1', status: 'cancelled' })],
    'GET /out': [bytes('0123456789')],
    ...faults(url),
  }));
  const retries = [];
  const client = new Remold({
    url: service.url,
    apiKey: 'rm_key',
    onRetry: (retry) => retries.push(retry),
    ...options,
  });
  return { ...service, client, retries };
}

t.test('a stream of unknown length is uploaded with its length, and again after a drop', async (t) => {
  const { client, callsTo } = await setUp(t, () => ({ 'PUT /in': [drop, bytes('')] }));
  const output = new PassThrough();
  const steps = new Set();
  const input = new Blob(['ab', 'cde']).stream();
  await client.convert(input, { to: 'webp', output, onProgress: ({ step }) => steps.add(step) });
  const puts = callsTo('PUT /in').map(({ body, headers }) => [
    `${body}`,
    headers['content-length'],
    headers.authorization,
  ]);
  t.same(puts, Array(2).fill(['abcde', '5', undefined]));
  t.equal(await text(output), '0123456789');
  t.same([...steps], ['upload', 'finalize', 'convert', 'download']);
});

t.test('a busy scanner and a full queue are waited out, with no patience for outages', async (t) => {
  const busy = refuse(503, 'unavailable', { details: { busy: true }, 'retry-after': 1 });
  const faults = () => ({
    'POST /v1/files/f1/finalize': [busy, json(201, { id: 'f1' }), refuse(503, 'unavailable')],
    [CREATE]: [refuse(429, 'queue_full', { 'retry-after': 1 }), json(202, { id: 'c1' })],
  });
  const { client } = await setUp(t, faults, { retrySeconds: 0 });
  t.has(await client.finalize('f1', {}), { id: 'f1' });
  await t.rejects(client.finalize('f1', {}), { code: 'unavailable' });
  t.has(await client.createConversion(REQUEST), { id: 'c1' });
});

t.test('a create is repeated under one Idempotency-Key, after the wait that the API asks for', async (t) => {
  const answers = [
    drop,
    refuse(429, 'rate_limited', { 'retry-after': 1 }),
    refuse(503, 'unavailable'),
    json(202, { id: 'c1' }),
  ];
  const { client, callsTo, retries } = await setUp(t, () => ({ [CREATE]: answers }));
  await client.createConversion(REQUEST);
  await client.createConversion(REQUEST);
  const keys = callsTo(CREATE).map(({ headers }) => headers['idempotency-key']);
  t.same(
    keys.map((key) => keys.indexOf(key)),
    [0, 0, 0, 0, 4],
  );
  t.same(
    retries.map(({ error }) => error.code),
    ['connection_lost', 'rate_limited', 'unavailable'],
  );
  t.equal(retries[1].seconds, 1);
});

t.test('refusals, the daily limit and an outage that lasts are thrown with their codes', async (t) => {
  const answers = [
    refuse(400, 'invalid_value', { details: { field: 'options.width' } }),
    refuse(429, 'daily_limit_reached', { 'retry-after': 9000 }),
    bytes('<html>'),
    refuse(503, 'unavailable'),
  ];
  const { client } = await setUp(t, () => ({ [CREATE]: answers }), { retrySeconds: 0.1 });
  const create = () => client.createConversion(REQUEST);
  await t.rejects(create, { code: 'invalid_value', status: 400, requestId: 'r1', details: { field: 'options.width' } });
  await t.rejects(create, { code: 'daily_limit_reached', retryAfterSeconds: 9000 });
  await t.rejects(create, { code: 'unexpected_response' });
  await t.rejects(create, { code: 'unavailable' });
});

t.test('a failed conversion throws its error code and its snapshot', async (t) => {
  const failure = json(200, { id: 'c1', status: 'failed', error_code: 'invalid_input', error_message: 'Damaged.' });
  const { client } = await setUp(t, () => ({ [POLL]: [json(200, { status: 'queued' }), failure] }));
  await t.rejects(client.waitFor('c1'), { code: 'invalid_input', message: 'Damaged.', conversion: { id: 'c1' } });
});

t.test('a broken download goes on where it stopped, from a renewed address', async (t) => {
  const { client, callsTo } = await setUp(t, (url) => ({
    [POLL]: [completed(`${url}/out`), completed(`${url}/renewed`)],
    'GET /out': [cutAfter('0123', 10), json(403, {})],
    'GET /renewed': [
      (response, { headers }) => response.writeHead(206).end('0123456789'.slice(/\d+/.exec(headers.range))),
    ],
  }));
  t.equal(await text(client.download('c1')), '0123456789');
  t.equal(callsTo('GET /renewed').length, 1);
});

t.test('a store that ignores the range gives no byte twice', async (t) => {
  const { client } = await setUp(t, () => ({ 'GET /out': [cutAfter('0123', 10), bytes('0123456789')] }));
  t.equal(await text(client.download('c1')), '0123456789');
});

t.test('an upload whose address has died is presigned once more, and no further', async (t) => {
  const { client, callsTo } = await setUp(t, () => ({ 'PUT /in': [json(403, {})] }));
  await t.rejects(client.upload(Buffer.from('x')), { code: 'transfer_failed', status: 403 });
  t.equal(callsTo('POST /v1/files/presign-upload').length, 2);
});

t.test('a download that fails leaves no partial file, and keeps the file it would replace', async (t) => {
  const folder = t.testdir({ 'old.webp': 'old' });
  const { client } = await setUp(t, () => ({ 'GET /out': [cutAfter('0123', 10)] }), { retrySeconds: 0 });
  await t.rejects(client.save('c1', join(folder, 'new.webp')), { code: 'connection_lost' });
  await t.rejects(client.save('c1', join(folder, 'old.webp'), { overwrite: true }), { code: 'connection_lost' });
  t.same(readdirSync(folder), ['old.webp']);
  t.equal(readFileSync(join(folder, 'old.webp'), 'utf8'), 'old');
});

t.test('a file that appears during the download is not replaced', async (t) => {
  const path = join(t.testdir(), 'a.webp');
  const { client } = await setUp(t);
  await t.rejects(client.save('c1', path, { onProgress: () => writeFileSync(path, 'mine') }), {
    code: 'output_exists',
  });
  t.equal(readFileSync(path, 'utf8'), 'mine');
});

t.test('an input that is empty, changes, fails or has another size is never finalized', async (t) => {
  const path = join(t.testdir({ 'a.png': 'x'.repeat(600_000) }), 'a.png');
  const { client, callsTo } = await setUp(t);
  await t.rejects(client.upload(Buffer.alloc(0)), { code: 'invalid_input' });
  await t.rejects(client.upload(path, { onProgress: () => appendFileSync(path, 'y') }), { code: 'input_changed' });
  await t.rejects(client.upload(new PassThrough().destroy(new Error('torn'))), { message: 'torn' });
  for (const size of [2, 5]) {
    await t.rejects(client.upload(Readable.from([Buffer.from('ab'), Buffer.from('c')]), { size }), {
      code: 'invalid_input',
    });
  }
  t.same([...callsTo('PUT /in'), ...callsTo('POST /v1/files/f1/finalize')], []);
});

t.test('an abort during the create still cancels the conversion', async (t) => {
  const stop = new AbortController();
  const reason = new Error('enough');
  const abortThenAccept = (response) => {
    stop.abort(reason);
    json(202, { id: 'c1' })(response);
  };
  const { client, callsTo } = await setUp(t, () => ({ [CREATE]: [abortThenAccept] }));
  await t.rejects(client.convert(Buffer.from('x'), { to: 'webp', signal: stop.signal }), reason);
  t.equal(callsTo('POST /v1/conversions/c1/cancel').length, 1);
});

t.test('an abort ends a long poll, a wait for the rate and a stream that never ends', async (t) => {
  let stop = new AbortController();
  const faults = () => ({
    [POLL]: [() => stop.abort()],
    [CREATE]: [refuse(429, 'rate_limited', { 'retry-after': 9000 })],
  });
  const { client } = await setUp(t, faults, { onRetry: () => stop.abort() });
  await t.rejects(client.waitFor('c1', { signal: stop.signal }), { name: 'AbortError' });
  stop = new AbortController();
  await t.rejects(client.createConversion(REQUEST, { signal: stop.signal }), { name: 'AbortError' });
  await t.rejects(client.upload(new PassThrough(), { signal: AbortSignal.timeout(50) }), { name: 'TimeoutError' });
});

t.test('a delete whose answer was lost counts as done, and one of an unknown file does not', async (t) => {
  const { client } = await setUp(t, () => ({ 'DELETE /v1/files/f1': [drop, refuse(404, 'not_found')] }));
  await t.resolves(client.deleteFile('f1'));
  await t.rejects(client.deleteFile('f1'), { code: 'not_found' });
});
