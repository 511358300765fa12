import { execFileSync } from 'node:child_process';
import { createReadStream, existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import sharp from 'sharp';
import t from 'tap';
import { Remold } from '../../client/index.ts';
import { SEVEN_ZIP } from '../../converter-image/archive/seven-zip.ts';
import { buildTar } from '../support/archive-builders.ts';
import { EICAR, graphql, newClient, png } from '../support/client.ts';
import { filesIn, runRemold, writeFiles } from '../support/command.ts';
import { startStack } from '../support/stack.ts';
import { until } from '../support/until.ts';
import { account } from './cli/account.ts';
import { jobs } from './cli/jobs.ts';
import { links } from './cli/links.ts';
import { packages } from './cli/packages.ts';

const stack = await startStack(t, { classes: { image: { maxConversionsPerJob: 100, maxConcurrent: 1 }, browser: {} } });
const remold = (cwd, args, env) => runRemold(args, { cwd, env: { REMOLD_HOME: stack.home, ...env } });
const picture = async (width, format) =>
  sharp(await png(width, 8))
    .toFormat(format)
    .toBuffer();
const pauseImages = (paused) =>
  stack.kubectl('patch', 'converterclass', 'image', '--type=merge', `--patch={"spec":{"paused":${paused}}}`);

async function describe(input) {
  const { format, width } = await sharp(input).metadata();
  return `${format} ${width}`;
}

async function nodesOf(field, accountId, fields) {
  const query = `query ($accountId: ID) { ${field}(accountId: $accountId) { nodes { ${fields} } } }`;
  return (await graphql(stack, query, { accountId }))[field].nodes;
}

t.test('a mixed folder gives every good file, names every other, and is skipped the second time', async (t) => {
  const { accountId, secret } = await newClient(stack);
  const cwd = writeFiles(t.testdir(), {
    'photos/a.png': await picture(10, 'png'),
    'photos/a.jpg': await picture(20, 'jpeg'),
    'photos/trip/é b.tiff': await picture(30, 'tiff'),
    'photos/cut.png': (await png()).subarray(0, 2000),
    'photos/empty.png': '',
    'photos/\u001b[2Jnotes.tar': buildTar([{ name: 'notes.txt', text: 'Some words.' }]),
  });
  const args = ['convert', 'photos', '--recursive', '--to', 'webp', '--output', 'out'];
  const first = await remold(cwd, args, { REMOLD_API_KEY: secret });
  t.equal(first.code, 1);
  const outputs = filesIn(join(cwd, 'out'));
  t.same(outputs, ['a.jpg.webp', 'a.png.webp', 'trip/é b.webp']);
  t.same(await Promise.all(outputs.map((name) => describe(join(cwd, 'out', name)))), ['webp 20', 'webp 10', 'webp 30']);
  t.match(first.stdout, 'photos/trip/é b.tiff -> out/trip/é b.webp');
  t.match(first.stderr.split('\n'), [
    String.raw`failed photos/\u001b[2Jnotes.tar: It is tar, which does not convert to webp.`,
    /^failed photos\/cut\.png: \w/,
    'failed photos/empty.png: The file is empty.',
    '6 files: 3 converted, 3 failed.',
  ]);
  const uploads = (await nodesOf('files', accountId, 'name conversionId')).filter((file) => !file.conversionId);
  t.same(uploads.map(({ name }) => name).sort(), ['a.jpg', 'a.png', 'cut.png', 'é b.tiff']);

  const second = JSON.parse((await remold(cwd, [...args, '--json'])).stdout);
  t.match(second, { converted: 0, skipped: 3, failed: 3 });
  const cut = second.files.find(({ input }) => input === 'photos/cut.png');
  t.equal(cut.reason.code, 'invalid_input');
  t.match(await remold(cwd, ['status', cut.conversion_id, '--wait']), { code: 1, stdout: /failed +png to webp/ });
});

t.test('more files than the default conversion rate allows go in bulk', async (t) => {
  const { accountId, secret } = await newClient(stack, { tier: 'PRO', rates: {} });
  const cwd = t.testdir();
  for (const name of 'abcdefgh') writeFiles(cwd, { [`${name}.png`]: await png() });
  const { code } = await remold(cwd, ['convert', '.', '--to', 'jpg', '--width', '5'], { REMOLD_API_KEY: secret });
  t.equal(code, 0);
  t.equal(await describe(join(cwd, 'h.jpg')), 'jpeg 5');
  t.ok((await nodesOf('conversions', accountId, 'bulkId')).some(({ bulkId }) => bulkId));
});

t.test('a wait for the rate is announced, and Ctrl-C ends it', async (t) => {
  const { secret } = await newClient(stack, { rates: { requestsPerMinute: 1 } });
  const cwd = writeFiles(t.testdir(), { 'a.png': await png() });
  const run = remold(cwd, ['convert', 'a.png', '--to', 'webp'], { REMOLD_API_KEY: secret });
  await until(() => /Waiting \d+ s: the key's rate limit/.test(run.output.stderr));
  run.child.kill('SIGINT');
  t.match(await run, { code: 130 });
});

t.test('Ctrl-C cancels what was started, and leaves no file', async (t) => {
  await pauseImages(true);
  t.teardown(() => pauseImages(false));
  const { accountId, secret } = await newClient(stack);
  const cwd = writeFiles(t.testdir(), { 'a.png': await png(), 'b.png': await png(), 'c.png': await png() });
  const run = remold(cwd, ['convert', '.', '--to', 'webp', '--json'], { REMOLD_API_KEY: secret });
  const [one] = await until(async () => {
    const conversions = await nodesOf('conversions', accountId, 'id');
    return conversions.length === 3 && conversions;
  });
  const cancel = await remold(cwd, ['cancel', 'no-such-id', one.id], { REMOLD_API_KEY: secret });
  t.match(cancel, { code: 1, stdout: /cancelled/, stderr: /^no-such-id: / });
  run.child.kill('SIGINT');
  const { code, stdout } = await run;
  t.equal(code, 130);
  t.match(JSON.parse(stdout), { converted: 0 });
  t.same(
    await nodesOf('conversions', accountId, 'status'),
    Array.from({ length: 3 }, () => ({ status: 'CANCELLED' })),
  );
  t.same(filesIn(cwd), ['a.png', 'b.png', 'c.png']);
});

t.test('passwords come from a file or the environment, and --clean-up leaves nothing on the service', async (t) => {
  const { accountId, secret } = await newClient(stack);
  const cwd = writeFiles(t.testdir(), { 'note.txt': 'Some words.', password: 'open sesame\n', 'virus.txt': EICAR });
  execFileSync('tar', ['cf', 'a.tar', 'note.txt'], { cwd });
  const env = { REMOLD_API_KEY: secret, WORD: 'open sesame' };
  const lock = await remold(cwd, ['convert', 'a.tar', '--to', 'zip', '--password-file', 'password', '--clean-up'], env);
  t.match(lock, { code: 0 });
  t.match(execFileSync(SEVEN_ZIP, ['l', '-slt', 'a.zip'], { cwd }).toString(), 'Encrypted = +');
  const open = await remold(
    cwd,
    ['convert', 'a.zip', '-o', 'b.tar', '--input-password-env', 'WORD', '--clean-up'],
    env,
  );
  t.match(open, { code: 0 });
  t.equal(execFileSync('tar', ['xOf', 'b.tar'], { cwd }).toString(), 'Some words.');
  t.same(
    (await nodesOf('files', accountId, 'state')).filter(({ state }) => state !== 'DELETED'),
    [],
  );
  const refused = await remold(cwd, ['convert', 'virus.txt', '--to', 'pdf', '--json'], env);
  t.equal(JSON.parse(refused.stdout).files[0].reason.code, 'malware_detected');
});

t.test('a key that lacks a scope stops the run at its first refusal', async (t) => {
  const { secret } = await newClient(stack, { scopes: ['convert:write'] });
  const cwd = t.testdir();
  for (const name of 'abcdefghij') writeFiles(cwd, { [`${name}.png`]: await png() });
  const { code, stdout } = await remold(cwd, ['convert', '.', '--to', 'webp', '--json'], { REMOLD_API_KEY: secret });
  t.equal(code, 1);
  t.ok(JSON.parse(stdout).cancelled >= 6);
});

t.test('the client converts a path, a stream and a buffer', async (t) => {
  const client = new Remold({ url: stack.url, apiKey: stack.apiKey });
  const cwd = writeFiles(t.testdir(), { 'a.png': await png(40, 20) });
  const path = join(cwd, 'a.png');
  const inputs = [path, createReadStream(path), readFileSync(path)];
  const done = await Promise.all(inputs.map((input) => client.convert(input, { to: 'webp', options: { width: 10 } })));
  for (const { id } of done) t.equal(await describe(await buffer(client.download(id))), 'webp 10');
  await t.rejects(client.convert(path, { to: 'mp3' }), { code: 'unsupported_pair', status: 400 });
  await client.deleteFile(done[0].output.file_id);
  await t.rejects(client.save(done[0], join(cwd, 'gone.webp')), { code: 'output_expired' });
  t.notOk(existsSync(join(cwd, 'gone.webp')));

  const stale = {
    ...done[1],
    output: { download_url: done[1].output.download_url.replace('Expires=300', 'Expires=1') },
  };
  await client.save(stale, join(cwd, 'renewed.webp'));
  t.ok(statSync(join(cwd, 'renewed.webp')).size > 0);
});

t.test('admin makes an account and a key that work, and takes them away again', async (t) => {
  const admin = async (...args) => JSON.parse((await remold(stack.home, ['admin', ...args, '--json'])).stdout);
  const acme = await admin('accounts', 'create', 'acme');
  t.match(await admin('accounts', 'set-tier', 'acme', 'max'), { id: acme.id, tier: 'MAX' });
  const { id, secret } = await admin('keys', 'create', 'acme', '--requests-per-minute', '7');
  const formats = () => remold(stack.home, ['formats', 'png', '--to', 'webp'], { REMOLD_API_KEY: secret });
  t.match(await formats(), { code: 0, stdout: /--quality .* From 1 to 100/ });
  await admin('keys', 'update', id, '--requests-per-minute', 'default', '--conversions-per-minute', '9');
  t.match(await admin('keys', 'list', acme.id), [{ id, requestsPerMinute: null, conversionsPerMinute: 9 }]);
  await admin('keys', 'revoke', id);
  t.match(await formats(), { code: 1, stderr: /unknown or revoked/ });
  await admin('accounts', 'erase', 'acme', '--yes');
  const names = (await admin('accounts', 'list')).map(({ name }) => name);
  t.same([names.includes('local'), names.includes('acme')], [true, false]);
});

t.test('addresses, lists, usage and webhooks', (t) => account(t, stack));
t.test('merges, assets and jobs', (t) => jobs(t, stack));
t.test('fetched links', (t) => links(t, stack));
t.test('the packages', (t) => packages(t, stack));

t.test('doctor says when the stack is down, and convert points to it', async (t) => {
  const findings = async () => JSON.parse((await remold(stack.home, ['doctor', '--json'])).stdout);
  t.match(
    (await findings()).find(({ subject }) => subject === 'api'),
    { level: 'ok' },
  );
  t.match(await remold(stack.home, ['down']), { code: 0, stderr: /Remold is down/ });
  t.match(await remold(stack.home, ['doctor']), { code: 1, stdout: /is down\n +Run `remold up`/ });
  t.match(await remold(stack.home, ['convert', 'a.png', '--to', 'webp']), { code: 1, stderr: /remold doctor/ });
});
