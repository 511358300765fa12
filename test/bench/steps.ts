/** The five steps with nothing around them: the test client's checks would count as Remold's time. */
import assert from 'node:assert/strict';
import { basename } from 'node:path';
import { FormData, request } from 'undici';
import { FORMATS, splitFilename } from '../../core/catalog/formats.ts';

export function stepsFor({ url, apiKey }) {
  async function call(method, path, body) {
    const response = await request(url + path, {
      method,
      headers: { authorization: `Bearer ${apiKey}` },
      body: JSON.stringify(body),
    });
    const answer = await response.body.json();
    assert.ok(response.statusCode < 300, JSON.stringify(answer));
    return answer;
  }

  async function upload(path, bytes, lap = (_step) => {}) {
    const { mime } = FORMATS[splitFilename(path).format];
    const slot = await call('POST', '/files/presign-upload', { filename: basename(path), size: bytes.length, mime });
    lap('presign');
    await (
      await request(slot.upload_url, { method: 'PUT', headers: { 'content-type': mime }, body: bytes })
    ).body.dump();
    lap('upload');
    const file = await call('POST', `/files/${slot.file_id}/finalize`, {
      storage_key: slot.storage_key,
      declared_mime: mime,
    });
    lap('finalize');
    return file;
  }

  async function completion(id) {
    for (;;) {
      const snapshot = await call('GET', `/conversions/${id}?wait=60`);
      if (snapshot.status === 'completed') return snapshot;
      assert.equal(snapshot.completed_at, null, `${snapshot.error_code}: ${snapshot.error_message}`);
    }
  }

  const download = async ({ output }) => Buffer.from(await (await request(output.download_url)).body.arrayBuffer());
  const order = (file, { target, preset }) => ({
    input_file_id: file.id,
    target_format: target,
    preset: { id: preset },
  });

  /** From presign to the last byte. `laps` says where the time went; `worker` is the attempt, and `handover` the rest. */
  async function convert(work, path, bytes) {
    const laps = {};
    const began = performance.now();
    let last = began;
    const lap = (step) => {
      laps[step] = performance.now() - last;
      last += laps[step];
    };
    const { id } = await call('POST', '/conversions', order(await upload(path, bytes, lap), work));
    lap('create');
    const snapshot = await completion(id);
    lap('handover');
    Object.assign(laps, { handover: laps.handover - snapshot.duration_ms, worker: snapshot.duration_ms });
    const output = await download(snapshot);
    lap('download');
    return { id, output, laps, ms: last - began };
  }

  /** The same in one call. */
  async function convertOnce({ target, preset }, path, bytes) {
    const body = new FormData();
    for (const field of Object.entries({ to: target, preset, file: new File([bytes], basename(path)) }))
      body.set(...field);
    const response = await request(new URL('/v2/convert', url), {
      method: 'POST',
      headers: { authorization: `Bearer ${apiKey}` },
      body,
    });
    const output = Buffer.from(await response.body.arrayBuffer());
    assert.equal(response.statusCode, 200, response.statusCode === 200 ? '' : String(output));
    return output;
  }

  async function bulk(work, files, more = {}) {
    const { items } = await call('POST', '/conversions/bulk', {
      items: files.map((file) => order(file, work)),
      ...more,
    });
    return Promise.all(items.map((item) => completion(item.conversion_id)));
  }

  /** From create to `completed`, on /v2. */
  async function join(files, target) {
    const { id } = await call('POST', '/conversions', {
      input_file_ids: files.map((file) => file.id),
      target_format: target,
    });
    return completion(id);
  }

  return { join, upload, convert, convertOnce, bulk, download };
}
