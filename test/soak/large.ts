/** The largest file through the five steps, one call, and import with export, and how much the API and the controller grow meanwhile. */
import assert from 'node:assert/strict';
import { createCipheriv, createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { execa } from 'execa';
import { newV2Client } from '../support/client.ts';
import { startStack } from '../support/stack.ts';
import { until } from '../support/until.ts';
import { wavHeader } from './samples.ts';
import { onStack } from './stage.ts';

/** Streaming leaves up to 100 MB of buffers for the garbage collector, whatever the size of the file. */
const MAX_GROWTH_MB = 150;
const CHUNK_BYTES = 1 << 20;
const SERVICES = ['api', 'controller'];

export async function large({ bytes }) {
  return onStack(await startStack(undefined, { settings: { convertWaitSeconds: 3600 } }), async (stack) => {
    const client = await newV2Client(stack);
    // What the first conversion loads is no growth by the file.
    await client.download(await client.convert(await client.upload()));
    const memory = SERVICES.map((name) => ({
      name,
      pid: stack.pid(name),
      before: residentMb(stack.pid(name)),
      peak: 0,
    }));
    const sampling = setInterval(
      () => memory.forEach((one) => (one.peak = Math.max(one.peak, residentMb(one.pid)))),
      50,
    );
    try {
      for (const way of [inFiveSteps, inOneCall, byAddresses]) await way(client, bytes - (bytes % 4));
    } finally {
      clearInterval(sampling);
    }
    for (const { name, before, peak } of memory) console.log(`  ${name}: ${before} MB, at most ${peak} MB`);
    return memory
      .filter(({ before, peak }) => peak - before > MAX_GROWTH_MB)
      .map(({ name }) => `${name} grew too much`);
  });
}

async function inFiveSteps(client, size) {
  const mime = 'audio/wav';
  const hash = createHash('md5');
  const { body: slot } = await client.send('POST', '/files/presign-upload', { filename: 'noise.wav', size, mime });
  await step('upload', async () => {
    const put = request(slot.upload_url, { method: 'PUT', headers: { 'content-type': mime, 'content-length': size } });
    const [[response]] = await Promise.all([once(put, 'response'), pipeline(noise(size, hash), put)]);
    assert.equal(response.resume().statusCode, 200);
  });
  const finalize = { storage_key: slot.storage_key, declared_mime: mime };
  // fetch gives up after five minutes. The scan goes on, and a repeat gets its result.
  const scan = () => client.send('POST', `/files/${slot.file_id}/finalize`, finalize);
  const file = await step('finalize', () => until(scan, { seconds: 1800, what: 'the scan' }));
  assert.equal(file.status, 201, file.text);
  const id = await client.convert(file.body, { target_format: 'flac', preset: { id: 'standard' } });
  const { status, error_message, attempt_count, output } = await step('convert', () => client.settled(id, 3600));
  assert.deepEqual(
    { status, error_message, attempt_count },
    { status: 'completed', error_message: null, attempt_count: 1 },
  );
  await step('download and decode', async () => {
    const { body, headers } = await fetch(output.download_url);
    await checkFlac(Readable.fromWeb(body), hash);
    console.log(`  ${size} bytes in, ${headers.get('content-length')} bytes out, the same samples`);
  });
  for (const fileId of [file.body.id, output.file_id]) await client.send('DELETE', `/files/${fileId}`);
}

async function inOneCall(client, size) {
  const hash = createHash('md5');
  const part = (name, more = '') => `--noise\r\nContent-Disposition: form-data; name="${name}"${more}\r\n\r\n`;
  function* form() {
    yield `${part('to')}flac\r\n${part('keep')}false\r\n${part('file', '; filename="noise.wav"')}`;
    yield* noise(size, hash);
    yield '\r\n--noise--';
  }
  await step('one call, and decode', async () => {
    const response = await post(client, '/convert', 'multipart/form-data; boundary=noise', form());
    if (response.statusCode !== 200) assert.fail(await text(response));
    await checkFlac(response, hash);
  });
}

/** The source names no length. */
async function byAddresses(client, size) {
  const hash = createHash('md5');
  let decoding;
  const server = createServer({ requestTimeout: 0 }, (call, response) => {
    if (call.method === 'GET') pipeline(noise(size, hash), response).catch(() => {});
    else
      decoding = checkFlac(call, hash)
        .catch((error) => error)
        .finally(() => response.end());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}/noise.wav`;
  try {
    const response = await step('import', () =>
      post(client, '/files/import', 'application/json', [JSON.stringify({ url })]),
    );
    const answer = await text(response);
    assert.equal(response.statusCode, 201, answer);
    const id = await client.convert(JSON.parse(answer), { target_format: 'flac', preset: undefined, export: { url } });
    await step('convert, export and decode', async () => {
      assert.equal((await client.settled(id, 3600)).status, 'completed');
      const isOver = async () => (await client.snapshot(id)).export.status !== 'pending';
      await until(isOver, { seconds: 1800, what: 'the export' });
      assert.equal((await client.snapshot(id)).export.status, 'done');
      assert.ifError(await decoding);
    });
  } finally {
    server.close().closeAllConnections();
  }
}

/** Unlike fetch, it waits for the answer for as long as that takes. */
async function post({ url, secret }, path, type, body) {
  const call = request(url + path, {
    method: 'POST',
    headers: { authorization: `Bearer ${secret}`, 'content-type': type },
  });
  const [[response]] = await Promise.all([once(call, 'response'), pipeline(body, call)]);
  return response;
}

/** Noise does not shrink, so the FLAC is as large as the WAV, and holds the very same samples. */
async function checkFlac(input, hash) {
  const { stdout } = await execa('ffmpeg', ['-v', 'error', '-f', 'flac', '-i', '-', '-f', 'md5', '-'], { input });
  assert.equal(stdout, `MD5=${hash.digest('hex')}`);
}

function* noise(size, hash) {
  const header = wavHeader(size);
  const source = createCipheriv('aes-128-ctr', randomBytes(16), randomBytes(16));
  const zeros = Buffer.alloc(CHUNK_BYTES);
  yield header;
  for (let left = size - header.length; left > 0; left -= CHUNK_BYTES) {
    const chunk = source.update(zeros.subarray(0, Math.min(left, CHUNK_BYTES)));
    hash.update(chunk);
    yield chunk;
  }
}

async function step(name, action) {
  const began = performance.now();
  const result = await action();
  console.log(`  ${name}: ${((performance.now() - began) / 1000).toFixed(1)} s`);
  return result;
}

function residentMb(pid) {
  return Math.round((Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) * 1024) / 1e6);
}
