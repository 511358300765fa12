/** Installing is tried against stand-ins for the package managers, which note how they were called. */
import { execFile } from 'node:child_process';
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import t from 'tap';
import { makeFolder, PACKAGE_ROOT, readIfPresent, writePrivate } from './home.ts';
import { findProgram, installPackages } from './packages.ts';
import { fetchSignatures, findSignatures } from './servers/signatures.ts';

const REAL_PATH = process.env.PATH;
const CLIENT = 'mkdir "$4"; sleep 0.2';

function machine(t, programs) {
  const root = t.testdir();
  const bin = makeFolder(root, 'bin');
  for (const name of ['chmod', 'cksum', 'cp', 'cut', 'env', 'flock', 'mkdir', 'mv', 'rm', 'sleep', 'touch', 'uname'])
    symlinkSync(findProgram(name), join(bin, name));
  const add = (name, script) =>
    writePrivate(join(bin, name), `#!/bin/sh\necho "\${0##*/} $*" >>"$ROOT/calls"\n${script}\n`, 0o700);
  for (const [name, script] of Object.entries(programs)) add(name, script);
  const env = { ROOT: root, PATH: bin, XDG_CACHE_HOME: root };
  Object.assign(process.env, env);
  t.teardown(() => (process.env.PATH = REAL_PATH));
  return {
    root,
    add,
    calls: () => readIfPresent(join(root, 'calls'))?.trim().split('\n') ?? [],
    toolchain: () => promisify(execFile)('/bin/sh', [join(PACKAGE_ROOT, 'cli/toolchain.sh')], { env }),
  };
}

t.test('two installations at once call the client once, and print only the prefix', async (t) => {
  const { root, calls, toolchain } = machine(t, { conda: `echo chatter; ${CLIENT}` });
  const [first, second] = await Promise.all([toolchain(), toolchain()]);
  t.equal(first.stdout.replace(/\d+\n$/, ''), `${root}/remold/tools-`);
  t.equal(second.stdout, first.stdout);
  t.same(await toolchain(), { stdout: first.stdout, stderr: '' });
  t.equal(calls().length, 1);
  t.match(calls()[0], /^conda create .* --override-channels --channel conda-forge nodejs=24/);
});

t.test('an installation that was cut short is redone from nothing', async (t) => {
  const { add, toolchain } = machine(t, { mamba: 'mkdir "$4"; touch "$4/half"; exit 1' });
  await t.rejects(toolchain(), /mamba could not install the tools/);
  add('mamba', CLIENT);
  const prefix = (await toolchain()).stdout.trim();
  t.ok(existsSync(prefix));
  t.notOk(existsSync(join(prefix, 'half')));
});

t.test('without a client, micromamba is fetched from a pinned release', async (t) => {
  const { add, calls, toolchain } = machine(t, { client: CLIENT });
  await t.rejects(toolchain(), /Neither curl nor wget/);
  add('curl', 'while [ "$1" != --output ]; do shift; done; cp "$ROOT/bin/client" "$2"');
  await toolchain();
  t.match(calls(), [/^curl .*mamba-org\/micromamba-releases\/releases\/download\/[\d.-]+\//, /^micromamba create/]);
});

t.test('apt is asked only for what is missing, and what it cannot supply is returned', async (t) => {
  const { root, calls } = machine(t, {
    sudo: '[ "$1" = --non-interactive ] || exec "$@"',
    'apt-get': 'case "$*" in *unknown*) exit 100 ;; *install*) touch "$ROOT/known" ;; esac',
  });
  const packages = {
    'remold-present': { program: 'sleep' },
    'remold-known': { file: join(root, 'known') },
    'remold-unknown': { program: 'remold-unknown' },
  };
  const said = [];
  t.same(
    installPackages(packages, (line) => said.push(line)),
    ['remold-unknown'],
  );
  t.same(said, ['Installing with apt: remold-known remold-unknown']);
  t.notMatch(calls().join('\n'), 'remold-present');
});

const skip = findSignatures({ tools: '/nonexistent' }) && 'this machine keeps official signatures';

t.test('a failed freshclam is logged, and not tried again at once', { skip }, async (t) => {
  const { root, calls } = machine(t, { freshclam: 'echo no route >&2; exit 1' });
  const stack = { home: root, tools: join(root, 'tools/bin') };
  await fetchSignatures(stack, () => {});
  await fetchSignatures(stack, () => {});
  t.equal(calls().length, 1);
  t.equal(findSignatures(stack), undefined);
  t.match(readFileSync(join(root, 'logs/freshclam.log'), 'utf8'), 'no route');
});

t.test('signatures that freshclam fetched are found', { skip }, async (t) => {
  const { root } = machine(t, { freshclam: 'cd "$ROOT/signatures" && touch main.cvd daily.cld' });
  const stack = { home: root, tools: join(root, 'tools/bin') };
  await fetchSignatures(stack, () => {});
  t.equal(findSignatures(stack), join(root, 'signatures'));
});
