import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { until } from '../../test/support/until.ts';
import { down } from './down.ts';
import { canonical, loadSecrets, makeFolder } from './home.ts';
import { launch } from './launch.ts';
import { logOf } from './logs.ts';
import { birthOf } from './processes.ts';
import { pidFileOf, pidOf, run, startSupervisor } from './programs.ts';

t.setTimeout(900_000);

const server = { name: 'sleeper', isReady: async () => true };
const SLEEP = { command: '/bin/sleep', args: ['600'] };

async function supervised(t, owner = process.pid) {
  const home = join(canonical(t.testdir()), 'home');
  loadSecrets(home);
  t.teardown(() => down(home));
  await startSupervisor(home, owner);
  return { home };
}

async function sleeper(t, env = {}) {
  const child = spawn(SLEEP.command, SLEEP.args, { env, detached: true });
  t.teardown(() => child.kill('SIGKILL'));
  await once(child, 'spawn');
  return child;
}

t.test('a program is reused until it changes, and restarted when it dies', async (t) => {
  const stack = await supervised(t);
  await run(stack, server, SLEEP);
  const first = pidOf(stack.home, 'sleeper');
  await run(stack, server, SLEEP);
  t.equal(pidOf(stack.home, 'sleeper'), first);

  await run(stack, server, { ...SLEEP, env: { SETTING: 'new' } });
  t.notOk(birthOf(first));
  const second = pidOf(stack.home, 'sleeper');
  process.kill(second, 'SIGKILL');
  const third = await until(() => pidOf(stack.home, 'sleeper') !== second && pidOf(stack.home, 'sleeper'));
  t.match(readFileSync(`/proc/${third}/environ`, 'utf8'), 'SETTING=new');
});

t.test('a program that cannot start is named with its log', async (t) => {
  const stack = await supervised(t);
  const broken = { command: '/bin/sh', args: ['-c', 'echo no such option; exit 2'] };
  const error = await run(stack, { name: 'broken', isReady: async () => false }, broken).catch((error) => error);
  t.match(error.message, `broken ends as soon as it starts. Its log is ${logOf(stack.home, 'broken')}`);
  t.match(error.message, 'no such option');
});

t.test('down ends frozen programs and stray engines without the supervisor, and spares strangers', async (t) => {
  const stack = await supervised(t);
  const { home } = stack;
  await run(stack, server, SLEEP);
  const engine = await sleeper(t, { TMPDIR: join(home, 'pods/uid/volumes/work') });
  const stranger = await sleeper(t, { HOME: home, TMPDIR: join(home, 'pods-of-another') });
  const ours = [pidOf(home, 'sleeper'), pidOf(home, 'supervisor'), engine.pid];
  process.kill(ours[0], 'SIGSTOP');
  process.kill(ours[1], 'SIGKILL');
  for (const name of ['supervisor', 'api', 'pods/old']) writeFileSync(pidFileOf(home, name), String(stranger.pid));

  t.equal(await down(home), true);
  t.same(ours.filter(birthOf), []);
  t.ok(birthOf(stranger.pid));
  t.equal(await down(home), false);
});

t.test('a stack whose owner is killed ends and deletes itself', async (t) => {
  const owner = await sleeper(t);
  const stack = await supervised(t, owner.pid);
  await run(stack, server, SLEEP);
  const pids = ['sleeper', 'supervisor'].map((name) => pidOf(stack.home, name));
  owner.kill('SIGKILL');
  await until(() => !pids.some(birthOf));
  t.notOk(existsSync(stack.home));
});

t.test('a folder with files of its own is neither adopted nor emptied', async (t) => {
  const folder = canonical(t.testdir());
  const precious = makeFolder(folder, 'run/precious');
  await t.rejects(launch(folder), /is no Remold home, and holds run/);
  await down(folder);
  t.ok(existsSync(precious));
});
