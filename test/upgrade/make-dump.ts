/** Runs the release, and dumps what it stored and what it answered about that. Run it once for each release. */
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { GetObjectCommand } from '@aws-sdk/client-s3';
import { execa } from 'execa';
import { parse } from 'yaml';
import { buildTar } from '../support/archive-builders.ts';
import { filesIn, runRemold } from '../support/command.ts';
import { openStored } from '../support/stored.ts';
import { until } from '../support/until.ts';
import { writeDump } from './dump.ts';
import { checkOutRelease, load } from './release.ts';

const PASSWORD = 'sealed by the release';
const TEXT = 'Kept through the upgrade.';
const QUERY = `query ($id: ID!) {
  account(id: $id) { id name tier createdAt apiKeys { id name prefix scopes requestsPerMinute createdAt revokedAt } }
  files(accountId: $id) { nodes { id state name mimeType sizeBytes sha256 conversionId createdAt expiresAt } }
  auditLog(accountId: $id) { nodes { id at action actor subject details } }
  conversions(accountId: $id) { nodes {
    id status progress waitingReason workerType targetFormat preset options preserveMetadata hasPassword errorCode
    errorMessage jobName requestId bulkId retryOf queuedAt startedAt finishedAt
    input { fileId name mimeType sizeBytes sha256 } output { fileId name mimeType sizeBytes sha256 }
    attempts { number jobName podName startedAt deadline finishedAt outcome reason }
  } }
}`.replaceAll(/\s+/g, ' ');

const root = await checkOutRelease();
const { startGatedStack } = await load(root, 'test/support/store-gate.ts');
const { freeze, patchClass } = await load(root, 'test/support/faults.ts');
const { graphql, newClient, png, request } = await load(root, 'test/support/client.ts');

const sealingKeys = `dump:${randomBytes(32).toString('base64')}`;
const stack = await startGatedStack(undefined, { settings: { sealingKeys, maxResourcesPerAccount: 2 } });
const stored = openStored(undefined, stack);
try {
  const client = await newClient(stack);
  const picture = await client.upload(await png(8, 6));
  const finished = await finishSome(client, picture);
  const command = await runCommand(client);
  const waiting = await queueSome(client);
  const reservation = await client.stage(await png(8, 6));
  const objects = await readObjects();
  const running = await holdSome(client, picture);
  // Without the controller, nothing changes between the answers and the records.
  await stack.stop('controller');
  const { repeated, ...ids } = { ...finished, ...waiting, ...running };
  const { accountId, secret } = client;
  const { file_id, storage_key } = reservation;
  const parts = {
    known: [{ sealingKeys, accountId, secret, password: PASSWORD, text: TEXT, ids, file_id, storage_key, repeated }],
    snapshots: await Promise.all(Object.values(ids).map((id) => snapshotOf(client, id))),
    graphql: [{ query: QUERY, data: await graphql(stack, QUERY, { id: accountId }) }],
    ...(await readDatabase()),
    objects,
    ...(await readKubernetes()),
    command: [command],
    chartValues: [parse(readFileSync(join(root, 'charts/remold/values.yaml'), 'utf8'))],
  };
  writeDump(parts, root);
} finally {
  await stored.close();
  await stack.remove();
}

async function finishSome(client, picture) {
  const [completed, outputDeleted] = await client.bulk([request(picture), request(picture)]);
  await client.download(completed);
  const { output } = await client.settled(outputDeleted);
  assert.equal((await client.send('DELETE', `/files/${output.file_id}`)).status, 204);

  const failed = await client.convert(await client.upload((await png(16, 16)).subarray(0, 200)));
  assert.equal((await client.settled(failed)).status, 'failed');

  const spec = { inputFileId: picture.id, targetFormat: 'webp', preset: 'web' };
  const resource = { apiVersion: 'remold.dev/v1alpha1', kind: 'Conversion', metadata: { name: 'by-hand' }, spec };
  await stack.kubectl('create', '--filename=-', resource);
  const byHand = await until(async () => (await stored.resource('by-hand')).status.conversionId);
  await client.download(byHand);
  return { completed, outputDeleted, failed, byHand };
}

/** Converts a folder with the `remold` command, which notes that in its ledger. */
async function runCommand({ secret }) {
  const [home, folder] = [join(stack.home, 'user'), join(stack.home, 'photos')];
  mkdirSync(folder);
  writeFileSync(join(folder, 'photo.png'), await png(8, 6));
  const args = ['convert', '.', '--to', 'webp', '--width', '4', '--json'];
  const env = { REMOLD_HOME: home, REMOLD_URL: stack.url, REMOLD_API_KEY: secret };
  const { code, stderr } = await runRemold(args, { cwd: folder, env, main: join(root, 'cli/main.ts') });
  assert.equal(code, 0, stderr);
  const [ledger] = readdirSync(join(home, 'converted'));
  return {
    args,
    ledger: readFileSync(join(home, 'converted', ledger), 'utf8').replaceAll(folder, 'FOLDER'),
    files: filesIn(folder).map((name) => ({
      name,
      base64: readFileSync(join(folder, name), 'base64'),
      modifiedMs: Math.floor(statSync(join(folder, name)).mtimeMs),
    })),
  };
}

async function queueSome(client) {
  await patchClass(stack, { paused: true }, 'archive');
  const input = buildTar([{ name: 'note.txt', text: TEXT }]);
  const { stdout } = await execa('gzip', { input, encoding: 'buffer', stripFinalNewline: false });
  const archive = await client.upload(stdout, 'application/gzip', 'note.tar.gz');
  const toZip = { target_format: 'zip', preset: { id: 'standard' } };

  const cancelled = await client.convert(archive, toZip);
  await client.send('POST', `/conversions/${cancelled}/cancel`);
  await until(async () => (await stored.resource(cancelled)).status.phase === 'Cancelled');

  const [body, key] = [request(archive, { ...toZip, options: { password: PASSWORD } }), 'before-the-upgrade'];
  const { body: answer } = await client.send('POST', '/conversions', body, { 'idempotency-key': key });
  const [queued, backlog] = [await client.convert(archive, toZip), await client.convert(archive, toZip)];
  assert.ok((await stored.record(backlog)).backlog);
  return { cancelled, sealed: answer.id, queued, backlog, repeated: { body, key, answer } };
}

/** One worker cannot store its output, and the next cannot fetch its input. */
async function holdSome(client, picture) {
  const reaches = (id, phase) => until(async () => (await stored.resource(id)).status.phase === phase);
  stack.gate.hold();
  const processing = await client.convert(picture);
  await stack.gate.reached(processing);
  await reaches(processing, 'Processing');
  freeze(stack, 's3');
  const scanning = await client.convert(picture);
  await reaches(scanning, 'Scanning');
  return { processing, scanning };
}

async function snapshotOf(client, id) {
  const snapshot = await client.snapshot(id);
  // An address is signed anew for each answer.
  delete snapshot.output?.download_url;
  return snapshot;
}

async function readObjects() {
  const read = async (Key) => {
    const { Body, ContentType } = await stored.s3.send(new GetObjectCommand({ Bucket: stack.s3.bucket, Key }));
    return { Key, ContentType, base64: await Body.transformToString('base64') };
  };
  return Promise.all((await stored.keys()).map(read));
}

async function readDatabase() {
  const parts = { indexes: [], documents: [] };
  for (const source of await stored.db.collections()) {
    const collection = source.collectionName;
    parts.indexes.push({ collection, indexes: await source.indexes() });
    for await (const document of source.find()) parts.documents.push({ collection, document });
  }
  return parts;
}

async function readKubernetes() {
  const get = async (...what) => JSON.parse(await stack.kubectl('get', ...what, '--output=json'));
  return {
    namespaceUid: [(await get('namespace', stack.namespace)).metadata.uid],
    resources: (await get('conversions,converterclasses')).items,
  };
}
