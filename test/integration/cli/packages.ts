/** The packed files, unpacked below node_modules beside the checkout's dependencies. It needs no registry. */
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import t from 'tap';
import { filesIn, runRemold, writeFiles } from '../support/command.ts';
import { scriptedService } from '../support/scripted-service.ts';
import { until } from '../support/until.ts';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const FOLDERS = ['api', 'charts', 'cli', 'controller', 'converter-image', 'core', 'crds'];
const AS_NODE_20 = `--import=data:text/javascript,Object.defineProperty(process.versions,'node',{value:'20.0.0'});delete Map.groupBy`;

const scratch = mkdtempSync(join(tmpdir(), 'remold-package-'));
t.teardown(() => rmSync(scratch, { recursive: true }));
const app = join(scratch, 'app');
const installed = join(app, 'node_modules/remold');
const main = join(installed, 'dist/cli/main.js');
const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
const env = { REMOLD_HOME: join(scratch, 'home'), HOME: process.env.HOME, XDG_CACHE_HOME: process.env.XDG_CACHE_HOME };
// tap adds its loader to every child, and tsc does not start under it.
const PLAIN_NODE = ['-u', 'NODE_OPTIONS', process.execPath];
const node = (...args) => spawnSync('env', [...PLAIN_NODE, ...args], { cwd: app, encoding: 'utf8', env: {} });

function install() {
  const source = writeFiles(join(scratch, 'source'), { 'package.json': JSON.stringify({ ...manifest, scripts: {} }) });
  cpSync(join(ROOT, '.gitignore'), join(source, '.gitignore'));
  execFileSync('env', [...PLAIN_NODE, join(ROOT, 'scripts/build.js'), source]);
  const tarball = execFileSync('npm', ['pack', '--silent'], { cwd: source, encoding: 'utf8' }).trim();
  mkdirSync(installed, { recursive: true });
  execFileSync('tar', ['xf', join(source, tarball), '--strip-components=1', '-C', installed]);
}

function link(...names) {
  for (const name of names) {
    mkdirSync(dirname(join(app, 'node_modules', name)), { recursive: true });
    symlinkSync(join(ROOT, 'node_modules', name), join(app, 'node_modules', name));
  }
}

install();

t.test('the package holds every file of the programs, and no test', (t) => {
  const packed = new Set(filesIn(join(installed, 'dist')));
  const wanted = FOLDERS.flatMap((folder) => filesIn(join(ROOT, folder)).map((file) => join(folder, file)))
    .filter((file) => !/\.test\.tsx?$|Dockerfile$|tsconfig\.json$|__pycache__|\.tap\//.test(file))
    .map((file) => (/^(api\/console|charts)\//.test(file) ? file : file.replace(/\.ts$/, '.js')));
  t.ok(wanted.includes('api/openapi.yaml'));
  t.same(
    wanted.filter((file) => !packed.has(file)),
    [],
  );
  t.same(
    [...packed].filter((file) => file.includes('.test.')),
    [],
  );
  t.end();
});

t.test('the client loads with no dependency installed, and has types', (t) => {
  writeFiles(app, {
    'use.mts': `import { Remold, RemoldError } from 'remold/client';
      const remold = new Remold({ url: 'http://127.0.0.1', apiKey: 'key' });
      type Status = Awaited<ReturnType<typeof remold.convert>>['status'];
      // @ts-expect-error There is no such status.
      const status: Status = 'done';
      console.log(typeof remold.convert, new RemoldError('not_found', status).code);`,
  });
  t.match(node('use.mts'), { status: 0, stdout: 'function not_found' });
  link('@types/node');
  const flags = ['--noEmit', '--strict', '--module', 'nodenext', '--types', 'node', '--skipLibCheck'];
  t.match(node(join(ROOT, 'node_modules/typescript-native/bin/tsc'), ...flags, 'use.mts'), { status: 0, stdout: /^$/ });
  t.end();
});

t.test('each program starts on the declared dependencies alone', async (t) => {
  link(...Object.keys(manifest.dependencies));
  for (const program of ['api', 'controller']) {
    const { stdout, stderr } = node(join(installed, 'dist', program, 'main.js'));
    t.match(stdout + stderr, 'REMOLD_MONGODB_URL: it must be set', program);
  }
  const modules = [
    'cli/stack/index',
    'cli/convert/index',
    'converter-image/media/audio',
    'converter-image/media/video',
  ];
  modules.push(...['image', 'document', 'archive'].map((family) => `converter-image/${family}/index`));
  const imports = modules.map((path) => `import './node_modules/remold/dist/${path}.js';`).join('');
  t.match(node('--input-type=module', '--eval', imports), { status: 0, stderr: /^$/ });
  t.match(await runRemold(['--version'], { main, env }), { code: 0, stdout: manifest.version });
});

t.test('a mistyped name gets a suggestion, and a password is refused as an argument', async (t) => {
  t.match(await runRemold(['convrt'], { main, env }), { code: 2, stderr: 'Did you mean convert?' });
  t.match(await runRemold(['convert', 'a', '--widht', '9'], { main, env }), {
    code: 2,
    stderr: 'Did you mean --width?',
  });
  const { code, stderr } = await runRemold(['convert', 'a', '--password=sesame'], { main, env });
  t.same([code, stderr.includes('--ask-password'), stderr.includes('sesame')], [2, true, false]);
});

t.test('under an older Node, help needs no tools, and the rest runs under Node 24', async (t) => {
  const old = { main, nodeFlags: [AS_NODE_20] };
  const help = await runRemold(['convert', '--help'], { ...old, env: { ...env, PATH: '' } });
  t.match(help, { code: 0, stdout: /--page-range[^]*Examples:/ });
  t.match(await runRemold(['convert'], { ...old, env }), { code: 2, stderr: /missing required argument/ });

  const { url, calls } = await scriptedService(t, () => ({ 'GET /v1/conversions/c1': [() => {}] }));
  const run = runRemold(['status', 'c1'], { ...old, env: { ...env, REMOLD_URL: url, REMOLD_API_KEY: 'key' } });
  await until(() => calls.length > 0);
  run.child.kill('SIGTERM');
  t.match(await run, { signal: 'SIGTERM' });
});
