/** This version opens what the last release stored. test/upgrade/make-dump.ts made the dump by running that release. */
import { hash } from 'node:crypto';
import { readFileSync, realpathSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { TextWriter, Uint8ArrayReader, ZipReader } from '@zip.js/zip.js';
import t from 'tap';
import { STATUSES } from '../../core/records/types.ts';
import { changeClass } from '../support/classes.ts';
import { clientFor, graphql } from '../support/client.ts';
import { runRemold, writeFiles } from '../support/command.ts';
import { scratch } from '../support/engine.ts';
import { tool } from '../support/image-judges.ts';
import { startStack } from '../support/stack.ts';
import { openStored } from '../support/stored.ts';
import { until } from '../support/until.ts';
import { readDump } from '../upgrade/dump.ts';
import { restore } from '../upgrade/restore.ts';

const dump = readDump();
const [{ sealingKeys, accountId, secret, ids, ...known }] = dump.known;
const stack = await startStack(t, { serversOnly: true, settings: { sealingKeys } });
const stored = openStored(t, stack);
await restore(dump, stack, stored);
// The controller comes later, so that unfinished conversions stay as the release left them.
await stack.start('api');
const client = clientFor(stack.url, secret);
const sizeOf = (picture) => tool('identify', ['-format', '%m %wx%h', '-'], picture).toString();

t.test('its key reads the same snapshots, in every status, with no warnings and no facts', async (t) => {
  t.same(new Set(dump.snapshots.map(({ status }) => status)), new Set(STATUSES));
  for (const snapshot of dump.snapshots) {
    const now = await client.snapshot(snapshot.id);
    t.hasStrict(now, snapshot, snapshot.status);
    t.strictSame([now.warnings, now.input_facts], [[], null]);
  }
});

t.test('GraphQL gives the same account, keys, files, conversions and audit log', async (t) => {
  const [{ query, data }] = dump.graphql;
  t.strictSame(await graphql(stack, query, { id: accountId }), data);
  const added = `{ conversion(id: "${ids.completed}") { warnings { code } input { facts { width } } } }`;
  t.strictSame(await graphql(stack, added), { conversion: { warnings: [], input: { facts: null } } });
});

t.test('its outputs download whole', async (t) => {
  for (const id of [ids.completed, ids.byHand]) {
    const { output } = dump.documents.find(({ document }) => document._id === id).document;
    t.equal(hash('sha256', await client.download(id)), output.sha256);
  }
});

t.test('a create that is repeated gets its first answer, and another body a conflict', async (t) => {
  const { body, key, answer } = known.repeated;
  const repeat = (sent) => client.send('POST', '/conversions', sent, { 'idempotency-key': key });
  const before = await stored.records.countDocuments();
  t.hasStrict(await repeat(body), { status: 202, body: answer });
  t.equal((await repeat({ ...body, options: { password: 'another' } })).code, 'idempotency_conflict');
  t.equal(await stored.records.countDocuments(), before);
});

t.test('an upload that it had not finalized can be', async (t) => {
  const body = { storage_key: known.storage_key, declared_mime: 'image/png' };
  t.equal((await client.send('POST', `/files/${known.file_id}/finalize`, body)).status, 201);
});

t.test('the command knows from its ledger what is converted already', async (t) => {
  const [{ args, ledger, files }] = dump.command;
  const [home, folder] = [await scratch(t), realpathSync(await scratch(t))];
  writeFiles(home, { [`converted/${hash('sha256', folder)}.jsonl`]: ledger.replaceAll('FOLDER', folder) });
  for (const { name, base64, modifiedMs } of files) {
    writeFiles(folder, { [name]: Buffer.from(base64, 'base64') });
    // The half keeps rounding from reaching the millisecond before.
    utimesSync(join(folder, name), 0, (modifiedMs + 0.5) / 1000);
  }
  const env = { REMOLD_HOME: home, REMOLD_URL: stack.url, REMOLD_API_KEY: secret };
  const { code, stdout } = await runRemold(args, { cwd: folder, env });
  t.match([code, JSON.parse(stdout)], [0, { converted: 0, failed: 0 }]);
  t.match(stdout, 'It is converted already.');
  t.equal(sizeOf(readFileSync(join(folder, 'photo.webp'))), 'WEBP 4x3');
});

t.test('what was running when its workers were lost gets a second attempt', async (t) => {
  await stack.start('controller');
  for (const id of [ids.scanning, ids.processing]) {
    t.equal(sizeOf(await client.download(id)), 'WEBP 8x6');
    t.equal((await client.snapshot(id)).attempt_count, 2);
  }
});

t.test('its paused class stays paused, and then runs what was queued, with the sealed password', async (t) => {
  t.equal((await client.snapshot(ids.sealed)).status, 'queued');
  await changeClass(stack, 'archive', { paused: false });
  for (const [id, password] of [[ids.sealed, known.password], [ids.queued], [ids.backlog]]) {
    const [entry] = await new ZipReader(new Uint8ArrayReader(new Uint8Array(await client.download(id)))).getEntries();
    t.equal(entry.encrypted, password !== undefined);
    t.equal(await entry.getData(new TextWriter(), { password, useWebWorkers: false }), known.text);
  }
  t.ok(await until(async () => (await stored.resource(ids.sealed)).status.phase === 'Completed'));
});

t.test('the controller leaves its finished conversions and their resources as they were', async (t) => {
  for (const snapshot of dump.snapshots.filter(({ completed_at }) => completed_at)) {
    const { metadata, status } = dump.resources.find((resource) => resource.status.conversionId === snapshot.id);
    t.hasStrict(await client.snapshot(snapshot.id), snapshot);
    t.hasStrict((await stored.resource(metadata.name)).status, status);
  }
});
