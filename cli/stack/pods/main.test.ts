import { existsSync, readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { startStack } from '../../../test/support/stack.ts';
import { until } from '../../../test/support/until.ts';
import { Kubernetes } from '../kubernetes.ts';
import { readStack } from '../home.ts';
import { birthOf } from '../processes.ts';

const stack = await startStack(t, { serversOnly: true });
const kubernetes = new Kubernetes(readStack(stack.home));
const PODS = '/api/v1/namespaces/remold/pods';
const WAIT = 'echo ready; exec sleep 600';

function podSpec(script, more = {}) {
  const env = { HOME: '/scratch', TOKEN: '/token/token', SIMILAR: '/scratchpad' };
  const container = {
    name: 'worker',
    image: 'unused',
    args: ['sh', '-c', script],
    env: Object.entries(env).map(([name, value]) => ({ name, value })),
    terminationMessagePolicy: 'FallbackToLogsOnError',
    volumeMounts: [
      { name: 'work', mountPath: '/scratch' },
      { name: 'token', mountPath: '/token' },
    ],
  };
  const volumes = [
    { name: 'work', emptyDir: {} },
    { name: 'token', projected: { sources: [{ serviceAccountToken: { audience: 'test', path: 'token' } }] } },
  ];
  const account = { serviceAccountName: 'remold-worker', automountServiceAccountToken: false };
  return { restartPolicy: 'Never', ...account, containers: [container], volumes, ...more };
}

const create = (name, script, more) =>
  kubernetes.call('POST', PODS, { metadata: { name }, spec: podSpec(script, more) });
const read = (name) => kubernetes.call('GET', `${PODS}/${name}`);
const remove = (name, options) => kubernetes.call('DELETE', `${PODS}/${name}`, options);
const logOf = (name) => stack.log(`pods/${name}`);
const isGone = async (name) => (await kubernetes.call('GET', PODS)).items.every((pod) => pod.metadata.name !== name);

async function running(name, script = WAIT, more = {}) {
  const { metadata } = await create(name, script, more);
  await until(async () => (await read(name)).status.phase === 'Running' && logOf(name).includes('ready'));
  return { pid: stack.pid(`pods/${name}`), folder: join(stack.home, 'pods', metadata.uid) };
}

const terminated = (name) => until(async () => (await read(name)).status.containerStatuses[0].state.terminated);

t.test('a Job completes, with its paths turned into folders of its own', async (t) => {
  const spec = { template: { spec: podSpec('touch "$HOME/file" && echo "$HOME $SIMILAR"') } };
  await stack.kubectl('create', '-f', '-', { apiVersion: 'batch/v1', kind: 'Job', metadata: { name: 'job' }, spec });
  await stack.kubectl('wait', '--for=condition=Complete', '--timeout=120s', 'job/job');
  const [{ metadata }] = (await kubernetes.call('GET', `${PODS}?labelSelector=job-name=job`)).items;
  t.equal(logOf(metadata.name), `${stack.home}/pods/${metadata.uid}/volumes/work /scratchpad\n`);
  await until(() => readdirSync(join(stack.home, 'pods')).length === 0);
  t.same(readdirSync(join(stack.home, 'run/pods')), []);
});

t.test('a failure is reported with its code and the end of its log', async (t) => {
  await create('fails', 'echo broken >&2; exit 3');
  t.match(await terminated('fails'), { exitCode: 3, reason: 'Error', message: 'broken\n' });
  t.equal((await read('fails')).status.phase, 'Failed');
});

t.test('the token names its pod, and is renewed before it expires', async (t) => {
  const { folder } = await running('token');
  const file = join(folder, 'volumes/token/token');
  const first = readFileSync(file, 'utf8');
  const old = new Date(Date.now() - 45 * 60_000);
  utimesSync(file, old, old);
  await stack.kubectl('label', 'pod', 'token', 'touched=yes');
  await until(() => readFileSync(file, 'utf8') !== first);
  const spec = { token: readFileSync(file, 'utf8'), audiences: ['test'] };
  const { status } = await kubernetes.call('POST', '/apis/authentication.k8s.io/v1/tokenreviews', { spec });
  t.same(status.user.extra['authentication.kubernetes.io/pod-name'], ['token']);
});

t.test('a deleted pod is asked to end', async (t) => {
  await running('polite', 'trap "echo asked; exit" TERM; echo ready; sleep 600 & wait', {
    terminationGracePeriodSeconds: 600,
  });
  await remove('polite');
  await until(() => isGone('polite'));
  t.match(logOf('polite'), 'asked');
});

t.test('a pod that will not end is killed, with its engine in another process group', async (t) => {
  const engine = 'setsid env -i TMPDIR="$HOME/task" /bin/sleep 600 & echo $!';
  const { pid, folder } = await running('stubborn', `trap "" TERM; ${engine}; ${WAIT}`);
  const pids = [pid, Number.parseInt(logOf('stubborn'))];
  t.ok(pids.every(birthOf));
  await remove('stubborn', { gracePeriodSeconds: 1 });
  await until(() => isGone('stubborn'));
  t.same(pids.filter(birthOf), []);
  t.notOk(existsSync(folder));
});

t.test('a pod stays unschedulable until the node matches its selector', async (t) => {
  await create('picky', 'true', { nodeSelector: { disk: 'fast' } });
  const [condition] = await until(async () => (await read('picky')).status.conditions);
  t.match(condition, { type: 'PodScheduled', status: 'False', reason: 'Unschedulable', message: 'disk=fast' });
  t.notOk((await read('picky')).spec.nodeName);
  await stack.kubectl('label', 'node', 'local', 'disk=fast');
  t.match(await terminated('picky'), { exitCode: 0, reason: 'Completed' });
});

t.test('a pod waits for its ConfigMap', async (t) => {
  const { volumes } = podSpec('');
  await create('configured', 'cat "$HOME/key"', {
    volumes: [{ name: 'work', configMap: { name: 'late' } }, volumes[1]],
  });
  await until(async () => (await read('configured')).status.containerStatuses[0].state.waiting);
  await stack.kubectl('create', 'configmap', 'late', '--from-literal=key=value');
  await terminated('configured');
  t.equal(logOf('configured'), 'value');
});

t.test('a restarted runner takes its pods over, and catches up with what it missed', async (t) => {
  const script = 'trap "exit 7" USR1; echo ready; sleep 600 & wait';
  const [stays, ends, deleted] = await Promise.all(['stays', 'ends', 'deleted'].map((name) => running(name, script)));
  await stack.stop('pod-runner');
  process.kill(ends.pid, 'SIGUSR1');
  await remove('deleted', { gracePeriodSeconds: 0 });
  await stack.start('pod-runner');
  t.match(await terminated('ends'), { exitCode: 7 });
  t.notOk(birthOf(deleted.pid));
  t.equal(stack.pid('pods/stays'), stays.pid);
  process.kill(stays.pid, 'SIGUSR1');
  t.match(await terminated('stays'), { exitCode: 7 });
  t.equal(logOf('stays'), 'ready\n', 'it ran once');
});

t.test('an exit while the API server is away is reported when it is back', async (t) => {
  const { pid } = await running('outage');
  await stack.stop('kube-apiserver');
  process.kill(-Number(pid), 'SIGKILL');
  await until(() => !stack.pid('pods/outage'));
  await stack.start('kube-apiserver');
  t.match(await terminated('outage'), { exitCode: 137 });
  await create('after', 'true');
  t.match(await terminated('after'), { exitCode: 0 });
});
