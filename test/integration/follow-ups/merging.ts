/** `POST /convert` with several files, and the pipeline that it builds. */
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { whilePaused } from '../../support/classes.ts';
import { convertOnce, EICAR, newV2Client, png } from '../../support/client.ts';
import { pdfOf } from '../../support/document-files.ts';
import { settledPipeline, statusesOf } from '../../support/pipelines.ts';
import { openStored } from '../../support/stored.ts';
import { until } from '../../support/until.ts';

const run = (input, program, ...args) => execFileSync(program, args, { input, encoding: 'utf8' });
const formOf = (files, more) => [...files.map((file) => ['file', file]), ...Object.entries({ to: 'pdf', ...more })];

export async function merging(t, stack) {
  const stored = openStored(t, stack);
  const picture = await png();
  const [scan, terms] = [new File([picture], 'scan.png'), new File([pdfOf(2)], 'terms.pdf')];
  const objectsOf = async ({ accountId }) => (await stored.keys()).filter((key) => key.startsWith(accountId));

  await t.test('files of any types become one PDF, with the warnings of every step', async (t) => {
    const client = await newV2Client(stack);
    const letter = new File(['Dear reader\n\n![](img/logo.png) ![](missing.png)\n'], 'letter.md');
    const asked = { asset: new File([picture], 'img/logo.png'), footer: 'No. {page}', width: '20', keep: 'false' };
    const { status, text, id, bytes, headers } = await convertOnce(client, formOf([letter, terms, scan], asked));
    t.equal(status, 200, text);
    const pages = run(bytes, 'pdftotext', '-', '-').split('\f').slice(0, -1);
    t.match(pages, [/Dear reader.*No. 1/s, /Page 1.*No. 2/s, /Page 2.*No. 3/s, /^\s*No. 4\s*$/]);
    t.match(run(bytes, 'pdfimages', '-list', '-'), /^ +1 +\d+ image +64 +48 .*^ +4 +\d+ image +20 +15 /ms);
    t.equal(headers.get('remold-warnings'), 'links_not_fetched');
    const pipeline = await settledPipeline(client, headers.get('remold-pipeline-id'));
    t.has(pipeline, { warnings: [{ step: 'input-1' }], steps: [{}, { name: 'input-3' }, { conversion: { id } }] });
    await until(async () => (await objectsOf(client)).length === 0);
  });

  await t.test('what one conversion can join gets no pipeline, and addresses may be repeated too', async (t) => {
    const server = createServer((request, response) =>
      response.writeHead(request.url === '/gone' ? 404 : 200).end(picture),
    );
    await once(server.listen(0, '127.0.0.1'), 'listening');
    t.teardown(() => server.close().closeAllConnections());
    const client = await newV2Client(stack);
    const from = (...names) => [
      ...names.map((name) => ['url', `http://127.0.0.1:${server.address().port}/${name}`]),
      ['to', 'tar'],
    ];
    const { bytes, headers } = await convertOnce(client, from('b.png', 'a.png'));
    t.same(
      [run(bytes, 'tar', '-t').split('\n').sort(), headers.get('remold-pipeline-id')],
      [['', 'a.png', 'b.png'], null],
    );
    t.match((await convertOnce(client, from('a.png', 'gone'))).body.error, {
      code: 'import_failed',
      message: /^url 2: /,
    });
  });

  await t.test('a refusal or a failure says which file, and leaves nothing', async (t) => {
    const client = await newV2Client(stack, { tier: 'PRO' });
    const page = new File(['# Hello\n'], 'page.md');
    for (const [fields, code, message] of [
      [formOf([terms, new File([Buffer.alloc(99)], 'zeros.bin')]), 'unsupported_pair', /"zeros.bin"/],
      [formOf([terms, new File([EICAR], 'a.txt')]), 'malware_detected', /^"a.txt": /],
      [formOf([terms, scan], { fps: '3' }), 'not_applicable', /"fps"/],
      [formOf([terms, scan], { asset: scan }), 'invalid_request', /only with one HTML or Markdown/],
      [formOf([page], { asset: new File([picture], '../logo.png') }), 'invalid_request', /climbs out/],
      [[...formOf([page], { asset: scan }), ['asset', scan]], 'invalid_request', /"scan.png" came twice/],
      [formOf(Array(21).fill(scan)), 'bulk_too_large', /20/],
    ])
      t.match((await convertOnce(client, fields)).body.error, { code, message });
    const cut = new File([picture.subarray(0, 400)], 'cut.png');
    const { status, body } = await convertOnce(client, formOf([terms, cut], { keep: 'false' }));
    t.match(
      [status, body.error],
      [422, { code: 'invalid_input', message: /^"cut.png": /, details: { step: 'input-2' } }],
    );
    t.equal((await client.snapshot(body.error.details.conversion_id)).pipeline_id, body.error.details.pipeline_id);
    await until(async () => (await objectsOf(client)).length === 0);
  });

  await t.test('a hang-up cancels the pipeline, and a 202 names it', async (t) => {
    const client = await newV2Client(stack);
    const fields = formOf([scan, terms]);
    await whilePaused(stack, 'image', async () => {
      const hangUp = new AbortController();
      const calling = convertOnce(client, fields, { signal: hangUp.signal });
      const { id } = await until(async () => (await client.send('GET', '/pipelines')).body.data[0]);
      hangUp.abort();
      await t.rejects(calling);
      t.equal(statusesOf(await settledPipeline(client, id)), 'cancelled: cancelled skipped');
    });
    const key = { 'idempotency-key': 'merge' };
    const accepted = await convertOnce(client, fields, { headers: { ...key, prefer: 'respond-async' } });
    t.same(
      [accepted.status, accepted.headers.get('location'), statusesOf(accepted.body)],
      [202, `/v2/pipelines/${accepted.headers.get('remold-pipeline-id')}`, 'processing: queued waiting'],
    );
    t.has(await convertOnce(client, fields, { headers: key }), { status: 200, id: accepted.id });
  });
}
