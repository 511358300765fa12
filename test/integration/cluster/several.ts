/** Several inputs and assets, from the request to the worker. */
import { getJson, whilePaused } from '../../support/classes.ts';
import { graphql, newV2Client, png, put } from '../../support/client.ts';
import { tool } from '../../support/image-judges.ts';
import { build, lines } from '../../support/pdf-pages.ts';
import { openStored } from '../../support/stored.ts';
import { until } from '../../support/until.ts';

export async function several(t, stack) {
  const [client, stored] = [await newV2Client(stack), openStored(t, stack)];
  const create = (body, as = client) => as.send('POST', '/conversions', { target_format: 'pdf', ...body });
  const idOf = async (body) => (await create(body)).body.id;
  const pdf = async (word) => (await client.upload(build([lines(50, 700, word)]), 'application/pdf', `${word}.pdf`)).id;
  const image = async () => (await client.upload(await png())).id;
  const [one, two, photo] = [await pdf('one'), await pdf('two'), await image()];
  const page = (await client.upload(Buffer.from('<!doctype html><p>Hello'), 'text/html', 'page.html')).id;
  const odd = (await client.upload(Buffer.of(0, 1, 2, 3, 254), 'application/octet-stream', 'data.xyz')).id;

  await t.test('a bulk merges PDFs and packs any files, and operators see all the inputs', async (t) => {
    const [merged, packed] = await client.bulk([
      { input_file_ids: [two, one, two], target_format: 'pdf' },
      { input_file_ids: [odd, one, photo], target_format: 'tar' },
    ]);
    t.match(String(tool('pdftotext', ['-', '-'], await client.download(merged))), /^two\s+one\s+two\s+$/);
    t.equal(String(tool('tar', ['-t'], await client.download(packed))), 'data.xyz\none.pdf\nphoto.png\n');
    t.hasStrict((await getJson(stack, 'conversion', merged)).spec, { inputFileIds: [two, one, two] });
    const { conversion } = await graphql(stack, `{ conversion(id: "${merged}") { inputs { name } options } }`);
    t.strictSame(conversion, { inputs: ['two', 'one', 'two'].map((word) => ({ name: `${word}.pdf` })), options: {} });
    const files = await Promise.all([two, one, two, odd, one, photo].map((_id) => stored.files.findOne({ _id })));
    const { days } = (await client.send('GET', '/usage')).body;
    const total = (items, key) => items.reduce((sum, item) => sum + item[key], 0);
    t.equal(total(days, 'input_bytes'), total(files, 'size'));
    const patch = JSON.stringify({ spec: { inputFileIds: [one, two] } });
    await t.rejects(stack.kubectl('patch', 'conversion', merged, '--type=merge', '-p', patch), /immutable/);
  });

  await t.test('what cannot be done is refused at create', async (t) => {
    const stranger = (await (await newV2Client(stack)).upload()).id;
    for (const [body, status, code] of [
      [{}, 400, 'invalid_request'],
      [{ input_file_ids: [one] }, 400, 'invalid_request'],
      [{ input_file_id: one, input_file_ids: [one, two] }, 400, 'invalid_request'],
      [{ input_file_ids: [photo, stranger] }, 404, 'not_found'],
      [{ input_file_ids: [one, photo] }, 400, 'unsupported_pair'],
      [{ input_file_ids: Array(101).fill(one) }, 400, 'bulk_too_large'],
      [{ input_file_id: page, assets: { 'a.png': stranger } }, 404, 'not_found'],
      [{ input_file_id: page, assets: { 'img/../../a.png': photo } }, 400, 'invalid_request'],
    ]) {
      t.has(await create(body), { status, code });
    }
  });

  await t.test('a resource written by hand joins the files of one account', async (t) => {
    const apply = (name, spec) =>
      stack.kubectl('apply', '-f', '-', {
        apiVersion: 'remold.dev/v1alpha1',
        kind: 'Conversion',
        metadata: { name },
        spec: { targetFormat: 'pdf', ...spec },
      });
    await apply('album', { inputFileIds: [photo, photo] });
    await apply('theft', { inputFileIds: [photo, (await (await newV2Client(stack)).upload()).id] });
    await stack.kubectl('wait', '--for=condition=Succeeded', '--timeout=120s', 'conversion/album');
    await stack.kubectl('wait', '--for=condition=Succeeded=false', '--timeout=120s', 'conversion/theft');
    t.equal((await client.snapshot((await getJson(stack, 'conversion', 'album')).metadata.uid)).output.facts.pages, 2);
    await t.rejects(apply('empty', {}), /either inputFileId or inputFileIds/);
    await t.rejects(apply('both', { inputFileId: one, inputFileIds: [one, two] }), /and not both/);
  });

  await t.test('expiry spares every file of a waiting conversion, a deletion fails it, and a retry has them all', (t) =>
    whilePaused(stack, 'document', async () => {
      const [later, logo] = [await pdf('later'), await image()];
      const ids = [
        await idOf({ input_file_ids: [one, later] }),
        await idOf({ input_file_id: page, target_format: 'docx', assets: { './img/logo.png': logo } }),
      ];
      for (const [index, id] of ids.entries()) {
        await client.send('POST', `/conversions/${id}/cancel`);
        ids[index] = (await graphql(stack, `mutation { retryConversion(id: "${id}") { id } }`)).retryConversion.id;
      }
      t.strictSame((await getJson(stack, 'conversion', ids[1])).spec.assets, { 'img/logo.png': logo });

      const [both, past] = [{ _id: { $in: [later, logo] } }, new Date(0)];
      await stored.files.updateMany(both, { $set: { expiresAt: past, sweepAt: past } });
      await until(async () => (await stored.files.countDocuments({ ...both, sweepAt: past })) === 0);
      t.equal(await stored.files.countDocuments({ ...both, state: 'ready' }), 2);
      for (const id of [later, logo]) t.equal((await client.send('DELETE', `/files/${id}`)).status, 204);
      for (const id of ids) t.has(await client.settled(id), { status: 'failed', error_code: 'input_deleted' });
      await t.rejects(graphql(stack, `mutation { retryConversion(id: "${ids[0]}") { id } }`), { code: 'INPUT_GONE' });
    }),
  );

  await t.test('an asset that was uploaded again after its scan fails the conversion', async (t) => {
    const slot = await client.stage(await png());
    await client.send('POST', `/files/${slot.file_id}/finalize`, {
      storage_key: slot.storage_key,
      declared_mime: 'image/png',
    });
    await put(slot.upload_url, await png());
    const id = await idOf({
      input_file_id: page,
      target_format: 'txt',
      assets: { 'a.png': photo, 'b.png': slot.file_id },
    });
    t.match(await client.settled(id), { error_code: 'input_changed', error_message: /^The asset "b.png"/ });
  });
}
