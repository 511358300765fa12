import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import t from 'tap';
import { filesIn, writeFiles } from '../support/command.ts';
import { scratch } from '../support/engine.ts';
import { render } from './render.ts';

t.setTimeout(900_000);
const defaults = await render();
const containerOf = ({ one }, name) => one('StatefulSet', `remold-${name}`).spec.template.spec.containers[0];
const variableOf = ({ env }, wanted) => env.find(({ name }) => name === wanted)?.value;
const store = async (seaweedfs) => containerOf(await render({ seaweedfs }), 'seaweedfs');

t.test('MongoDB leaves restartable sequences to glibc', async (t) => {
  t.equal(variableOf(containerOf(defaults, 'mongodb'), 'GLIBC_TUNABLES'), 'glibc.pthread.rseq=1');
});

t.test('MongoDB listens on IPv6 when Remold does', async (t) => {
  const scriptOf = (chart) => containerOf(chart, 'mongodb').command.at(-1);
  const chart = await render({ settings: { host: '::' } });
  t.equal(chart.environment('api').REMOLD_HOST, '::');
  t.match(scriptOf(chart).replaceAll('\\\n', ''), /exec mongod .* --ipv6 .*transactionLifetimeLimitSeconds/);
  t.notMatch(scriptOf(defaults), '--ipv6');
});

t.test("SeaweedFS's heap follows its memory limit", async (t) => {
  t.equal(variableOf(containerOf(defaults, 'seaweedfs'), 'GOMEMLIMIT'), '3072MiB');
  for (const [memory, heap] of [
    ['1.5Gi', '1152MiB'],
    ['2G', '1430MiB'],
    [2 ** 33, '6144MiB'],
    [null, undefined],
  ]) {
    t.equal(variableOf(await store({ resources: { limits: { memory } } }), 'GOMEMLIMIT'), heap, String(memory));
  }
});

t.test('SeaweedFS gets no flag that its version lacks', async (t) => {
  const flag = '-s3.port.lance=0';
  t.ok(containerOf(defaults, 'seaweedfs').command.includes(flag));
  for (const [tag, hasFlag] of [
    ['4.29', false],
    ['4.42_large_disk@sha256:0', false],
    ['4.43', true],
  ]) {
    t.equal((await store({ image: `mirror:5000/seaweedfs:${tag}` })).command.includes(flag), hasFlag, tag);
  }
  const { all } = await execa('weed', ['server', '-h'], { all: true, reject: false });
  const known = all.match(/(?<=^\s+)-[\w.]+/gm);
  for (const extraArgs of [[], null]) {
    const { command } = await store({ extraArgs });
    const given = command.slice(command.indexOf('server') + 1).map((word) => word.split('=')[0]);
    t.same(
      given.filter((name) => !known.includes(name)),
      [],
      'without extraArgs, the version of the tests knows them all',
    );
  }
});

/** Runs the clamd container's script below `root`, up to where it would become clamd. */
function prepareClamd(root) {
  const [shell, flags, script] = containerOf(defaults, 'clamd').command;
  const moved = script.replaceAll(/ \/(?=data|tmp|var)/g, ' ./').replace(/^exec clamd .*/m, '');
  return execa(shell, [flags, moved], { cwd: root, timeout: 120_000 });
}

t.test('a clamd that starts again removes what it was scanning, and keeps its signatures', async (t) => {
  const [, spool] = /^TemporaryDirectory (.*)$/m.exec(defaults.one('ConfigMap', 'remold-clamd').data['clamd.conf']);
  const root = writeFiles(await scratch(t), { 'var/lib/clamav/main.cvd': 'old', 'tmp/of-freshclam': '' });
  mkdirSync(join(root, 'data'));
  await prepareClamd(root);
  writeFiles(join(root, spool), { 'scan/upload': 'private', '.stream': 'private' });
  await prepareClamd(root);
  t.same(readdirSync(join(root, spool)), []);
  t.same(filesIn(root), ['data/.seeded', 'data/main.cvd', 'tmp/of-freshclam', 'var/lib/clamav/main.cvd']);
  rmSync(join(root, 'data/main.cvd'));
  await prepareClamd(root);
  t.ok(existsSync(join(root, 'data/main.cvd')), 'a volume that was left without signatures gets them');
});

t.test("a clamd that cannot read the image's signatures waits for freshclam's", async (t) => {
  const root = await scratch(t);
  for (const folder of ['data', 'tmp']) mkdirSync(join(root, folder));
  const start = prepareClamd(root);
  t.match((await start.iterable().next()).value, 'Waiting for freshclam');
  t.ok(existsSync(join(root, 'data/.seeded')), 'freshclam may begin');
  writeFileSync(join(root, 'data/main.cvd'), '');
  t.equal((await start).exitCode, 0);
});
