import { GetObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { parse } from 'content-disposition';
import { whilePaused } from '../../support/classes.ts';
import { EICAR, graphql, newClient, png, put, request } from '../../support/client.ts';
import { openStored } from '../../support/stored.ts';

export async function files(t, stack) {
  const client = await newClient(stack, { tier: 'PRO' });
  const presign = (size, by = client) =>
    by.send('POST', '/files/presign-upload', { filename: 'a.png', size, mime: 'image/png' });
  const finalize = ({ file_id, storage_key }, declared_mime = 'image/png', more = {}) =>
    client.send('POST', `/files/${file_id}/finalize`, { storage_key, declared_mime, ...more });
  const stored = openStored(t, stack);
  const s3 = new S3Client(stack.s3);
  t.teardown(() => s3.destroy());
  const isGone = ({ bucket, storage_key }) =>
    t.rejects(s3.send(new GetObjectCommand({ Bucket: bucket, Key: storage_key })), { name: 'NoSuchKey' });

  await t.test('presign holds each tier to its size, and the address to that size and type', async (t) => {
    const max = await newClient(stack);
    const answers = [
      await presign(500e6),
      await presign(500e6 + 1),
      await presign(2e9, max),
      await presign(2e9 + 1, max),
    ];
    t.same(
      answers.map(({ status, code }) => code ?? status),
      [200, 'file_too_large', 200, 'file_too_large'],
    );
    const { body: slot } = await presign(4);
    t.match(slot, {
      storage_key: new RegExp(`^${client.accountId}/\\d{4}/\\d\\d/\\d\\d/${slot.file_id}-a\\.png$`),
      expires_in: 900,
    });
    t.equal((await put(slot.upload_url, 'longer')).status, 403);
    t.equal((await put(slot.upload_url, 'four', 'text/html')).status, 403);
  });

  await t.test('finalize waits for the upload, and then gives one record however often it is called', async (t) => {
    const bytes = await png(600, 600);
    const { body: slot } = await presign(bytes.length);
    t.equal((await finalize(slot)).code, 'upload_missing');
    t.equal((await client.send('POST', '/conversions', request({ id: slot.file_id }))).code, 'not_found');
    await put(slot.upload_url, bytes);
    const answers = await Promise.all([finalize(slot), finalize(slot), finalize(slot)]);
    const { body: file } = await finalize(slot);
    t.same(
      answers.map(({ status, body }) => [status, body]),
      Array(3).fill([201, file]),
    );
    t.has(file, { id: slot.file_id, original_name: 'a.png', mime_type: 'image/png', size_bytes: bytes.length });
    t.equal(Date.parse(file.expires_at) - Date.parse(file.created_at), 24 * 3600 * 1000);
  });

  await t.test('another spelling of a type is accepted, and another type deletes the object', async (t) => {
    for (const mime of ['IMAGE/PNG; q=1', 'image/x-png', 'application/octet-stream']) {
      t.equal((await client.upload(await png(), mime)).mime_type, 'image/png', mime);
    }
    const slot = await client.stage(await png(), 'image/jpeg');
    const details = { declared_mime: 'image/jpeg', detected_mime: 'image/png' };
    t.has(await finalize(slot, 'image/jpeg'), { status: 422, body: { error: { code: 'mime_mismatch', details } } });
    t.equal((await finalize(slot)).code, 'not_found');
    await isGone(slot);
  });

  await t.test('malware is refused, deleted and audited', async (t) => {
    const slot = await client.stage(EICAR, 'text/plain', 'note.txt');
    t.match(await finalize(slot, 'text/plain'), {
      status: 422,
      body: { error: { code: 'malware_detected', details: { signature: /eicar/i } } },
    });
    await isGone(slot);
    const { auditLog } = await graphql(stack, 'query($id: ID) { auditLog(accountId: $id) { nodes { action } } }', {
      id: client.accountId,
    });
    t.equal(auditLog.nodes.filter(({ action }) => action === 'file.quarantined').length, 1);
  });

  await t.test('any name comes back unchanged, and names the download', async (t) => {
    for (const [name, downloaded] of [
      ['Résumé (final) #2 100%+.png', 'Résumé (final) #2 100%+.webp'],
      ['写真 🙂.PNG', '写真 🙂.webp'],
      ['../a"b;c\\d\r\nX-Evil: 1.png', '.._a"b;c_d__X-Evil: 1.webp'],
      [`${'é'.repeat(251)}.png`, `${'é'.repeat(251)}.webp`],
    ]) {
      const file = await client.upload(await png(), 'image/png', name);
      t.equal(file.original_name, name);
      const { headers } = await fetch((await client.settled(await client.convert(file))).output.download_url);
      t.has(parse(headers.get('content-disposition')), { type: 'attachment', parameters: { filename: downloaded } });
    }
  });

  await t.test('a delete removes the object, and fails the conversions that have not fetched it', async (t) => {
    const slot = await client.stage(await png());
    const { body: file } = await finalize(slot);
    await whilePaused(stack, 'image', async () => {
      const id = await client.convert(file);
      t.equal((await client.send('DELETE', `/files/${file.id}`)).status, 204);
      t.has(await client.snapshot(id), { status: 'failed', error_code: 'input_deleted', attempt_count: 0 });
    });
    t.equal((await client.send('DELETE', `/files/${file.id}`)).code, 'not_found');
    await isGone(slot);
  });

  await t.test('an expired input can be deleted while a conversion holds it, and its hash goes too', async (t) => {
    const slot = await client.stage(await png());
    const [{ body: held }, idle] = [await finalize(slot), await client.upload()];
    await whilePaused(stack, 'image', async () => {
      const id = await client.convert(held);
      await stored.files.updateMany({ _id: { $in: [held.id, idle.id] } }, { $set: { expiresAt: new Date() } });
      t.equal((await client.send('DELETE', `/files/${idle.id}`)).status, 404);
      t.equal((await client.send('DELETE', `/files/${held.id}`)).status, 204);
      t.has(await client.snapshot(id), { error_code: 'input_deleted' });
    });
    await isGone(slot);
    const { state, name, sha256 } = await stored.files.findOne({ _id: held.id });
    t.strictSame([state, name, sha256], ['deleted', '', undefined]);
  });

  await t.test('a write that MongoDB refuses is a logged 500, and no outage to be retried', async (t) => {
    await stored.db.command({ collMod: 'files', validator: { size: { $ne: 13 } } });
    // Not through the client, which takes a 500 for a breach of the contract.
    const answer = await fetch(`${stack.url}/files/presign-upload`, {
      method: 'POST',
      headers: { authorization: `Bearer ${client.secret}` },
      body: JSON.stringify({ filename: 'a.png', size: 13, mime: 'image/png' }),
    });
    t.same([answer.status, (await answer.json()).error.code], [500, 'internal_error']);
    await stored.db.command({ collMod: 'files', validator: {} });
    t.match(stack.log('api'), /"level":"error".*Document failed validation.*"stack"/);
  });

  await t.test('bytes that were replaced after the scan are never converted', async (t) => {
    const slot = await client.stage(await png());
    const { body: file } = await finalize(slot);
    await put(slot.upload_url, await png());
    t.has(await client.settled(await client.convert(file)), { error_code: 'input_changed', attempt_count: 1 });
  });
}
