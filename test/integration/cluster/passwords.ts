import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MongoClient } from 'mongodb';
import { buildTar } from '../../support/archive-builders.ts';
import { newClient, request } from '../../support/client.ts';
import { pdfOf } from '../../support/document-files.ts';
import { scratch } from '../../support/engine.ts';
import { tool } from '../../support/image-judges.ts';
import { podProcesses } from '../../support/workers.ts';

const [RIGHT, WRONG] = ['-right Zq7secret', 'wrong Zq7secret'];
const TRACE = 'Zq7secret';

export async function passwords(t, stack) {
  const client = await newClient(stack);
  const commandLines = new Set();
  const sampler = setInterval(
    () => podProcesses(stack).forEach(({ args, environment }) => commandLines.add([...args, ...environment].join(' '))),
    20,
  );
  t.teardown(() => clearInterval(sampler));
  const answers = [];
  async function convert(file, target_format, options) {
    const body = request(file, { target_format, preset: { id: 'standard' }, options });
    const created = await client.send('POST', '/conversions', body, { 'idempotency-key': String(answers.length) });
    const snapshot = await client.settled(created.body.id);
    answers.push([created.text, snapshot]);
    return snapshot;
  }

  const pdf = await convert(await client.upload(pdfOf(1), 'application/pdf'), 'pdf', { password: RIGHT });
  const path = join(await scratch(t), 'locked.pdf');
  writeFileSync(path, await client.download(pdf.id));
  t.match(tool('pdfinfo', ['-upw', RIGHT, path]).toString(), /algorithm:AES-256/);
  t.equal(
    (await convert({ id: pdf.output.file_id }, 'txt', { input_password: WRONG })).error_code,
    'password_required',
  );

  const zip = await convert(
    await client.upload(buildTar([{ name: 'a', text: 'inside' }]), 'application/x-tar'),
    'zip',
    { password: RIGHT },
  );
  const opened = await convert({ id: zip.output.file_id }, 'tar', { input_password: RIGHT });
  t.equal(tool('tar', ['-xO'], await client.download(opened.id)).toString(), 'inside');
  t.equal((await convert({ id: zip.output.file_id }, 'tar')).error_code, 'password_required');

  const mongo = await MongoClient.connect(stack.mongodbUrl);
  t.teardown(() => mongo.close());
  const logs = readdirSync(join(stack.home, 'logs'), { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const places = {
    answers: JSON.stringify(answers),
    kubernetes: await stack.kubectl('get', 'conversions,jobs,pods,events', '-o', 'json'),
    // The oplog holds every state that any document has had.
    mongodb: JSON.stringify(await mongo.db('local').collection('oplog.rs').find().toArray()),
    logs: logs.map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8')).join(''),
  };
  for (const [place, text] of Object.entries(places))
    t.same(
      [text.includes(pdf.id), text.includes(TRACE)],
      [true, false],
      `${place} know the conversion, and not its password`,
    );
  t.ok(commandLines.size > 4);
  t.notMatch([...commandLines].join('\n'), TRACE);
  t.match(places.mongodb, '"sealed"');
  t.equal(
    await mongo
      .db()
      .collection('conversions')
      .countDocuments({ sealed: { $exists: true } }),
    0,
  );
}
