import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { GetObjectCommand, PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import t from 'tap';
import { readStack } from '../../cli/stack/home.ts';
import { diagnose, down, up } from '../../cli/stack/index.ts';
import { SERVERS } from '../../cli/stack/launch.ts';
import { LOOPBACK, occupy } from '../../cli/stack/ports.ts';
import { birthOf } from '../../cli/stack/processes.ts';
import { startStack } from '../support/stack.ts';
import { until } from '../support/until.ts';

const stack = await startStack(t);
const { home } = stack;
const NAMES = SERVERS.map(({ name }) => name);
const pids = () => Object.fromEntries(NAMES.map((name) => [name, stack.pid(name)]));
const errors = async () => (await diagnose(home)).filter(({ level }) => level === 'error');

async function upAsUser(env = {}) {
  const lines = [];
  const access = await up({ home, env: { REMOLD_FETCH_SIGNATURES: 'false', ...env }, say: (line) => lines.push(line) });
  return { ...access, said: lines.join('\n') };
}

async function withStore(command) {
  const client = new S3Client({ ...stack.s3, endpoint: `http://${LOOPBACK}:${readStack(home).ports.s3}` });
  const { Body } = await client.send(command);
  return Body?.transformToString();
}

const object = { Bucket: stack.s3.bucket, Key: 'kept' };
const conversionIds = async () =>
  (await stack.kubectl('get', 'conversions', '-o=jsonpath={.items[*].metadata.name}')).split(' ');
let firstConversion;

async function checkData(t, { url, apiKey }) {
  t.equal(apiKey, stack.apiKey, 'the key is the same');
  const response = await fetch(`${url}/conversions/${firstConversion}`, {
    headers: { authorization: `Bearer ${apiKey}` },
  });
  t.match(await response.json(), { status: 'completed' });
  t.ok((await conversionIds()).includes(firstConversion));
  t.equal(await withStore(new GetObjectCommand(object)), 'bytes');
}

t.test('up reuses what runs, converts a sample and says how to go on', async (t) => {
  // A class that the user has changed is left alone, which also spares this test their standbys.
  await Promise.all(
    ['audio', 'video', 'document', 'archive'].map((name) =>
      stack.kubectl('patch', 'converterclass', name, '--type=merge', '-p', '{"spec":{"maxConcurrent":1}}'),
    ),
  );
  const before = pids();
  const { said } = await upAsUser({ REMOLD_ADMIN_TOKEN: 'the token of another stack', REMOLD_PORT: '1' });
  // clamd restarts on a machine that has official signatures.
  t.same({ ...pids(), clamd: before.clamd }, before);
  t.match(said, 'A sample was converted');
  t.match(said, 'ignores yours: REMOLD_PORT.');
  t.match(said, `. ${home}/env`);
  t.equal(await stack.kubectl('get', 'converterclass', 'audio', '-o=jsonpath={.spec.maxConcurrent}'), '1');
  t.same(await errors(), []);
  [firstConversion] = await conversionIds();
  await withStore(new PutObjectCommand({ ...object, Body: 'bytes' }));
});

t.test('the env file gives a shell the key and kubectl', async (t) => {
  const script = '. "$0" && echo "$REMOLD_URL $REMOLD_API_KEY" && kubectl get conversions --output=name';
  const { stdout } = await promisify(execFile)('/bin/sh', ['-c', script, join(home, 'env')], { env: { HOME: home } });
  t.equal(stdout, `${stack.url} ${stack.apiKey}\nconversion.remold.dev/${firstConversion}\n`);
});

t.test('secrets are private, and every port is on loopback', async (t) => {
  const config = readdirSync(join(home, 'config'), { recursive: true }).map((name) => join('config', name));
  t.same(
    ['env', ...config].filter((name) => statSync(join(home, name)).mode & 0o077),
    [],
  );
  const ports = new Set(Object.values(stack.ports));
  const listeners = ['tcp', 'tcp6']
    .flatMap((table) => [...readFileSync(`/proc/net/${table}`, 'utf8').matchAll(/: (\w+):(\w+) \S+ 0A /g)])
    .filter(([, , port]) => ports.has(Number.parseInt(port, 16)));
  t.same(
    listeners.map(([, address]) => address),
    Array(ports.size).fill('0100007F'),
  );
});

t.test('the API and the controller have only the rights of the chart', async (t) => {
  const may = ({ KUBECONFIG }, ...action) =>
    stack.kubectl('auth', 'can-i', ...action, `--kubeconfig=${KUBECONFIG}`).then(String, ({ stdout }) => stdout);
  t.equal(await may(stack.apiEnv, 'create', 'conversions'), 'yes\n');
  t.equal(await may(stack.apiEnv, 'create', 'jobs'), 'no\n');
  t.equal(await may(stack.controllerEnv, 'create', 'jobs'), 'yes\n');
  t.equal(await may(stack.controllerEnv, 'get', 'secrets'), 'no\n');
});

t.test('a changed setting restarts only its service, and a wrong one nothing', async (t) => {
  const before = pids();
  await t.rejects(upAsUser({ REMOLD_ALLOW_FREE_TIER: 'perhaps' }), /REMOLD_ALLOW_FREE_TIER/);
  await upAsUser({ REMOLD_REQUESTS_PER_MINUTE: '7' });
  t.same(
    NAMES.filter((name) => stack.pid(name) !== before[name]),
    ['api'],
  );
  t.match(readFileSync(`/proc/${stack.pid('api')}/environ`, 'utf8'), 'REMOLD_REQUESTS_PER_MINUTE=7');
});

t.test('diagnose names a server that is down, and its log', async (t) => {
  await stack.stop('valkey');
  t.match(await errors(), [{ subject: 'valkey', message: 'is not running', remedy: join(home, 'logs/valkey.log') }]);
  await stack.start('valkey');
});

t.test('after kill -9 of every server, all come back by themselves with their data', async (t) => {
  const before = pids();
  for (const pid of Object.values(before)) process.kill(pid, 'SIGKILL');
  await until(() => NAMES.every((name) => stack.pid(name) && stack.pid(name) !== before[name]));
  await until(async () => (await errors()).length === 0, { seconds: 300 });
  await checkData(t, stack);
});

t.test('down leaves no process, and up brings the data back even on other ports', async (t) => {
  const pod = await until(() => readdirSync(join(home, 'run/pods')).find((file) => file.endsWith('.pid')));
  const all = [...Object.values(pids()), stack.pid('supervisor'), stack.pid(`pods/${pod.replace('.pid', '')}`)];
  process.kill(stack.pid('mongod'), 'SIGSTOP');
  await down(home);
  t.same(all.filter(birthOf), []);
  t.match(await errors(), [{ subject: 'stack', message: 'is down' }]);

  const stranger = await occupy({ host: LOOPBACK, port: stack.ports.mongod });
  t.teardown(() => stranger.close());
  // Unlike the user's `up`, this keeps the stack tied to the life of the test.
  await stack.up();
  const access = await upAsUser();
  t.not(access.url, stack.url);
  await checkData(t, access);
});

t.test("the README's make up and make down start and stop it", async (t) => {
  // Other tests use node_modules meanwhile, so make must not install it again.
  const make = (target) =>
    promisify(execFile)('make', ['--old-file=node_modules/.package-lock.json', target], {
      cwd: join(import.meta.dirname, '../..'),
      env: { ...process.env, REMOLD_HOME: home, REMOLD_FETCH_SIGNATURES: 'false' },
    });
  t.match(await make('up'), { stderr: 'A sample was converted' });
  await make('down');
  t.match(await errors(), [{ subject: 'stack', message: 'is down' }]);
});
