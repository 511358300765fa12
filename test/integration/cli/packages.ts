/** Both packages as npm installs them under Node 20, outside the checkout. */
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { newV2Client, png } from '../../support/client.ts';
import { filesIn, runRemold, writeFiles } from '../../support/command.ts';
import { scratch } from '../../support/engine.ts';
import { identify } from '../../support/image-judges.ts';

const ROOT = fileURLToPath(new URL('../../..', import.meta.url));
const FOLDERS = ['api', 'charts', 'cli', 'controller', 'converter-image', 'core', 'crds'];
const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));

const node20 = join((await execa(join(ROOT, 'cli/toolchain.sh'), ['node20'])).stdout, 'bin/node');
// tap adds its loader to every child that Node starts, and tsc does not start under it.
const PLAIN = ['env', '-u', 'NODE_OPTIONS'];
const under = (node, cwd, env) => execa({ cwd, env: { PATH: `${dirname(node)}:${process.env.PATH}`, ...env } });
const megabytesIn = async (folder) => Number.parseInt((await execa('du', ['-sk', folder])).stdout) / 1000;

/** Packs what `source` names, and installs it in a new project. */
async function install(app, cwd, source) {
  writeFiles(app, { 'package.json': '{}', 'a.png': await png(40, 20) });
  const { stdout: tarball } = await under(node20, cwd)`${PLAIN} npm pack --silent --pack-destination ${app} ${source}`;
  await under(node20, app)`${PLAIN} npm install --prefer-offline --no-audit --no-fund ./${tarball}`;
  const { packages } = JSON.parse(readFileSync(join(app, 'package-lock.json'), 'utf8'));
  return Object.entries(packages).filter(([path]) => path !== '');
}

/** Gives the compiler's complaints about a program that imports the client by this name. */
async function checkTypes(app, name) {
  writeFiles(app, {
    'use.mts': `import { Remold } from '${name}';
      type Status = Awaited<ReturnType<Remold['convert']>>['status'];
      // @ts-expect-error There is no such status.
      export const status: Status = 'done';`,
  });
  const tsc = join(ROOT, 'node_modules/typescript-native/bin/tsc');
  const types = ['--types', 'node', '--typeRoots', join(ROOT, 'node_modules/@types'), '--skipLibCheck'];
  const run = under(process.execPath, app)({ reject: false });
  return (await run`${PLAIN} node ${tsc} --noEmit --strict --module nodenext ${types} use.mts`).stdout;
}

async function convertWith(app, name, env) {
  const program = `import { Remold } from '${name}';
    await new Remold().convert('a.png', { to: 'jpg', output: 'a.jpg' });`;
  await under(node20, app, env)`${PLAIN} node --input-type=module --eval ${program}`;
  return identify(join(app, 'a.jpg'), '%m %wx%h')[0];
}

export async function packages(t, stack) {
  const folder = await scratch(t);
  const service = { REMOLD_URL: stack.url, REMOLD_API_KEY: (await newV2Client(stack)).secret };

  await t.test('remold-client is one small package with types, which converts a file', async (t) => {
    const app = join(folder, 'client');
    const installed = await install(app, ROOT, './client');
    t.same(
      installed.map(([path, { version }]) => [path, version]),
      [['node_modules/remold-client', manifest.version]],
    );
    t.ok((await megabytesIn(join(app, 'node_modules'))) < 1);
    t.equal(await convertWith(app, 'remold-client', service), 'JPEG 40x20');
    t.equal(await checkTypes(app, 'remold-client'), '');
  });

  // The build goes to a folder of its own, as `prepare` would write into the checkout.
  const source = writeFiles(join(folder, 'source'), { 'package.json': JSON.stringify({ ...manifest, scripts: {} }) });
  cpSync(join(ROOT, '.gitignore'), join(source, '.gitignore'));
  await under(node20, ROOT)`${PLAIN} node scripts/build.js ${source}`;
  const app = join(folder, 'command');
  const installed = await install(app, source, '.');
  const dist = join(app, 'node_modules/remold/dist');
  const home = join(folder, 'home');
  // With no PATH, it cannot install anything.
  const remold = (args, env = { HOME: home, PATH: '', ...service }) =>
    runRemold(args, { node: node20, main: join(app, 'node_modules/.bin/remold'), cwd: app, env });

  await t.test('remold holds every file of the programs, and no test', async (t) => {
    const packed = new Set(filesIn(dist));
    const wanted = FOLDERS.flatMap((name) => filesIn(join(ROOT, name)).map((file) => join(name, file)))
      .filter((file) => !/\.test\.tsx?$|Dockerfile$|tsconfig\.json$|__pycache__|\.tap\//.test(file))
      .map((file) => (/^(api\/console|charts)\/|\.d\.ts$/.test(file) ? file : file.replace(/\.ts$/, '.js')));
    t.ok(wanted.includes('api/openapi.yaml'));
    t.same(
      wanted.filter((file) => !packed.has(file)),
      [],
    );
    t.same(
      [...packed].filter((file) => file.includes('.test.')),
      [],
    );
  });

  await t.test('it takes under 400 MB, and nothing in it runs a script at install', async (t) => {
    const megabytes = await megabytesIn(app);
    t.ok(megabytes < 400, `${megabytes} MB in ${installed.length} packages`);
    t.same(
      installed.filter(([path, { hasInstallScript }]) => hasInstallScript || /\/(scarf|execa)$/.test(path)),
      [],
    );
  });

  await t.test('under Node 20, the command and remold/client use a service and fetch nothing', async (t) => {
    writeFiles(app, { 'b.png': await png(10, 5) });
    t.match(await remold(['convert', 'a.png', 'b.png', '--to', 'webp']), { code: 0, stderr: /^2 files: 2 converted/ });
    t.equal(identify(join(app, 'b.webp'), '%m %wx%h')[0], 'WEBP 10x5');
    t.match(await remold(['convert', 'none.png', '--to', 'webp']), { code: 1, stderr: /^failed none\.png/ });
    writeFiles(app, {
      'page.md': '![A picture](b.png)',
      'job.yaml': 'steps: [{ name: all, inputs: [page.md, a.png], target_format: zip }]',
    });
    t.match(await remold(['run', 'job.yaml']), { code: 0, stdout: /^all -> all\.zip/ });
    t.match(await remold(['list']), { code: 0, stdout: /completed +png to webp/ });
    t.match(await remold(['doctor']), { code: 0, stdout: /accepts the key/ });
    t.match(await remold(['--version']), { code: 0, stdout: manifest.version });
    t.notOk(existsSync(join(home, '.cache')));
    t.equal(await convertWith(app, 'remold/client', service), 'JPEG 40x20');
    t.equal(await checkTypes(app, 'remold/client'), '');
  });

  await t.test("under Node 20, the stack's commands run under Node 24, and their help needs no tools", async (t) => {
    const { HOME, XDG_CACHE_HOME } = process.env;
    const env = { HOME, XDG_CACHE_HOME, REMOLD_HOME: join(folder, 'no-stack') };
    t.match(await remold(['down'], env), { code: 0, stderr: 'Remold was not running.' });
    t.match(await remold(['doctor'], env), { code: 1, stdout: /remold up/ });
    t.match(await remold(['down']), { code: 1, stderr: /needs Node 24/ });
    t.match(await remold(['up', '--help']), { code: 0, stdout: /Examples:/ });
  });

  await t.test('each program starts on the declared dependencies alone', async (t) => {
    const node = (...args) => execa(process.execPath, args, { cwd: dist, extendEnv: false, reject: false, all: true });
    for (const program of ['api', 'controller']) {
      t.match((await node(`${program}/main.js`)).all, 'REMOLD_MONGODB_URL: it must be set', program);
    }
    const engines = ['media/audio', 'media/video', 'image/index', 'document/index', 'archive/index'];
    const modules = ['cli/stack/index', ...engines.map((path) => `converter-image/${path}`)];
    const imports = modules.map((path) => `import './${path}.js';`).join('');
    t.match(await node('--input-type=module', '--eval', imports), { exitCode: 0, stderr: /^$/ });
  });

  await t.test('a mistyped name gets a suggestion, and a password is refused as an argument', async (t) => {
    t.match(await remold(['convrt']), { code: 2, stderr: 'Did you mean convert?' });
    t.match(await remold(['convert', 'a', '--widht', '9']), { code: 2, stderr: 'Did you mean --width?' });
    const { code, stderr } = await remold(['convert', 'a', '--password=sesame']);
    t.same([code, stderr.includes('--ask-password'), stderr.includes('sesame')], [2, true, false]);
  });
}
