import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import sharp from 'sharp';
import t from 'tap';
import { listFormats } from '../../api/rest/formats.ts';
import { BASE_CATALOG } from '../../core/catalog/index.ts';
import { buildTar } from '../../test/support/archive-builders.ts';
import { Ledger } from './ledger.ts';
import { planRun } from './plan.ts';

const { formats } = listFormats({ catalog: { current: BASE_CATALOG } }, { caller: { account: { tier: 'max' } } }).body;
const picture = sharp({ create: { width: 2, height: 2, channels: 3, background: 'red' } });
const CONTENT = { txt: 'Some words.\n', tar: buildTar([{ name: 'c', text: 'Some words.' }]) };
for (const format of ['png', 'jpg', 'webp']) CONTENT[format] = await picture.toFormat(format).toBuffer();

function write(path, content = CONTENT[path.split('.').at(-1).toLowerCase()]) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

function enter(t, ...paths) {
  t.chdir(t.testdir());
  for (const path of paths) write(path);
}

const plan = (paths, flags) => planRun(paths, { to: 'webp', options: {}, ...flags }, formats, new Ledger('.home'));

/** Carries the plan out as a run would. Gives each input's output, or the code of the reason why it has none. */
async function run(paths, flags) {
  const { tasks, settled } = await plan(paths, flags);
  for (const task of tasks) {
    if (existsSync(task.output) && !task.overwrite) throw new Error(`${task.output} is in the way`);
    write(task.output, CONTENT[task.order.target_format] ?? 'output');
    new Ledger('.home').record(task);
  }
  return Object.fromEntries([
    ...tasks.map(({ input, output }) => [input.path, output]),
    ...settled.map(({ input, reason }) => [input, reason.code]),
  ]);
}

t.test('inputs that would share a name, also by case or accent, all come out', async (t) => {
  enter(
    t,
    'in/a.png',
    'in/a.jpg',
    'in/a.webp',
    'in/a.tar',
    'in/B.png',
    'in/b.PNG',
    'in/é.png',
    'in/e\u0301.jpg',
    'in/t/a.png',
  );
  t.strictSame(await run(['in'], { recursive: true, output: 'out' }), {
    'in/a.png': 'out/a.png.webp',
    'in/a.jpg': 'out/a.jpg.webp',
    'in/a.webp': 'out/a.webp',
    'in/a.tar': 'unsupported_pair',
    'in/B.png': 'out/B.png.webp',
    'in/b.PNG': 'out/b.PNG.2.webp',
    'in/é.png': 'out/é.png.webp',
    'in/e\u0301.jpg': 'out/e\u0301.jpg.webp',
    'in/t/a.png': 'out/t/a.webp',
  });
});

t.test('names stay the same when files are added and removed', async (t) => {
  enter(t, 'in/a.png', 'in/b.png', 'in/b.jpg', 'in/c.png');
  await run(['in'], { output: 'out' });
  for (const path of ['in/b.jpg', 'in/c.png', 'out/b.png.webp']) rmSync(path);
  for (const path of ['in/a.jpg', 'in/c.jpg']) write(path);
  const second = {
    'in/a.png': 'done',
    'in/a.jpg': 'out/a.jpg.webp',
    'in/b.png': 'out/b.png.webp',
    'in/c.jpg': 'out/c.jpg.webp',
  };
  t.strictSame(await run(['in'], { output: 'out' }), second);
  t.strictSame(await run(['in'], { output: 'out', overwrite: true }), { ...second, 'in/a.png': 'out/a.webp' });
  renameSync('in', 'moved');
  t.same(Object.values(await run(['moved'], { output: 'out' })), Array(4).fill('done'));
});

t.test('several folders keep their names, and files of one name keep their numbers in any order', async (t) => {
  enter(t, 'x/a.png', 'y/a.png');
  t.strictSame(await run(['x', 'y', './x/a.png'], { output: 'o' }), {
    'x/a.png': 'o/x/a.webp',
    'y/a.png': 'o/y/a.webp',
  });
  const flat = { 'x/a.png': 'flat/a.png.webp', 'y/a.png': 'flat/a.png.2.webp' };
  t.strictSame(await run(['x/a.png', 'y/a.png'], { output: 'flat' }), flat);
  t.strictSame(await run(['y/a.png', 'x/a.png'], { output: 'flat', overwrite: true }), flat);
});

t.test('an output is done only if it came from this input, with these options, and is untouched', async (t) => {
  enter(t, 'a.png', 'b.png', 'c.png', 'd.png', 'out/d.webp');
  const paths = ['a.png', 'b.png', 'c.png', 'd.png'];
  const codes = async (flags) => {
    const result = await run(paths, { output: 'out', ...flags });
    return paths.map((path) => result[path]);
  };
  await codes();
  write('b.png', CONTENT.jpg);
  write('out/c.webp', 'edited');
  t.same(await codes(), ['done', 'output_outdated', 'output_exists', 'output_exists']);
  t.same(await codes({ update: true }), ['done', 'out/b.webp', 'output_exists', 'output_exists']);
  t.equal((await codes({ options: { width: '1' } }))[0], 'output_outdated');
  t.equal((await codes({ preserveMetadata: true }))[0], 'output_outdated');
  const { settled } = await plan(paths, { output: 'out', skipExisting: true });
  t.same(
    settled.map(({ status }) => status),
    Array(4).fill('skipped'),
  );
});

t.test('another password makes an output outdated', async (t) => {
  enter(t, 'a.txt');
  const lock = async (password) => (await run(['a.txt'], { to: 'pdf', options: { password } }))['a.txt'];
  t.same([await lock('first'), await lock('first'), await lock('second')], ['a.pdf', 'done', 'output_outdated']);
});

t.test('no input is replaced, even with --overwrite or through a link', async (t) => {
  enter(t, 'a.png', 'a.webp', 'b.png', 'out/b.webp');
  symlinkSync('out/b.webp', 'link.webp');
  const overwrite = true;
  t.strictSame(await run(['a.webp'], { output: './a.webp', overwrite }), { 'a.webp': 'output_exists' });
  t.match(await run(['b.png', 'link.webp'], { output: 'out', overwrite }), { 'b.png': 'output_exists' });
  t.strictSame(await run(['a.png', 'a.webp'], { overwrite }), { 'a.png': 'a.png.webp', 'a.webp': 'a.converted.webp' });
});

t.test("a run does not take an earlier run's outputs as inputs", async (t) => {
  enter(t, 'in/a.png', 'in/b.webp', 'nest/a.png');
  t.strictSame(await run(['in']), { 'in/a.png': 'in/a.webp', 'in/b.webp': 'same_format' });
  t.strictSame(await run(['in']), { 'in/a.png': 'done', 'in/b.webp': 'same_format' });
  const smaller = { options: { width: '1' }, update: true };
  t.strictSame(await run(['in'], smaller), { 'in/a.png': 'in/a.webp', 'in/b.webp': 'in/b.converted.webp' });
  t.strictSame(await run(['in'], smaller), { 'in/a.png': 'done', 'in/b.webp': 'done' });
  await run(['nest'], { recursive: true, output: 'nest/out' });
  t.strictSame(await run(['nest'], { recursive: true, output: 'nest/out/' }), { 'nest/a.png': 'done' });
});

t.test('what cannot be read or written is named, and the rest goes on', async (t) => {
  const long = `in/${'n'.repeat(251)}.png`;
  enter(t, 'in/good.png', 'in/.hidden.png', 'in/sub/a.png', 'in/good.webp/b.png', long);
  write('in/empty.png', '');
  write('out/sub', 'a file');
  writeFileSync(Buffer.from('in/\xff.png', 'latin1'), CONTENT.png);
  symlinkSync('nowhere', 'in/dangling.png');
  symlinkSync('.', 'in/loop');
  symlinkSync('/dev/null', 'in/device.png');
  t.strictSame(await run(['in'], { recursive: true, output: 'out' }), {
    'in/good.png': 'out/good.png.webp',
    'in/good.webp/b.png': 'out/good.webp/b.webp',
    'in/sub/a.png': 'ENOTDIR',
    [long]: 'ENAMETOOLONG',
    'in/empty.png': 'invalid_input',
    'in/\ufffd.png': 'ENOENT',
    'in/dangling.png': 'ENOENT',
    'in/loop': 'link',
    'in/device.png': 'invalid_input',
  });
  rmSync(Buffer.from('in/\xff.png', 'latin1'));
  t.match(await run(['in', 'absent', 'in/good.png/x']), {
    'in/sub': 'subfolder',
    absent: 'ENOENT',
    'in/good.png/x': 'ENOTDIR',
  });
});

t.test('a flag goes to the files that take it, and a password is never left out', async (t) => {
  enter(t, 'a.png', 'b.txt');
  const options = { width: '9', page_range: '1', input_password: 'x' };
  const { tasks, notes } = await plan(['.'], { to: 'pdf', preset: 'high', options });
  t.same(
    tasks.map(({ order }) => [order.preset.id, order.options]),
    [
      ['high', { width: '9' }],
      ['standard', { page_range: '1' }],
    ],
  );
  t.match(notes, [/preset high does not apply to txt/, /--width does not apply to txt/, /--page-range .* png/]);
  write('c.tar');
  t.strictSame(await run(['b.txt', 'c.tar'], { to: 'zip', options: { password: 'x' } }), {
    'b.txt': 'not_applicable',
    'c.tar': 'c.zip',
  });
});

t.test('a wrong command line is refused before anything is done', async (t) => {
  enter(t, 'a.png');
  const cases = [
    [{ to: 'wepb' }, /Did you mean webp/],
    [{ to: undefined }, /--to/],
    [{ preset: 'tiny' }, /These do: web, high, lossless/],
    [{ options: { bitrate: '9' } }, /--bitrate does not apply to png to webp/],
    [{ options: { width: 'wide' } }, /^--width must be a whole number/],
    [{ output: 'b.jpg' }, /--to is webp, but --output/],
  ];
  for (const [flags, message] of cases) await t.rejects(plan(['a.png'], flags), { message });
  t.same(readdirSync('.'), ['a.png']);
});

t.test('--output may name the file of one input, and so the target', async (t) => {
  enter(t, 'a.png');
  t.strictSame(await run(['a.png'], { to: undefined, output: join('new', 'b.JPEG') }), { 'a.png': 'new/b.JPEG' });
  await run(['a.png'], { output: 'b.webp' });
  t.strictSame(await run(['a.png'], { to: '.WEBP' }), { 'a.png': 'a.webp' });
});

t.test('several inputs with an output that looks like a file make a folder, with a warning', async (t) => {
  enter(t, 'a.png', 'b.png');
  const { tasks, notes } = await plan(['a.png', 'b.png'], { to: 'pdf', output: 'all.pdf' });
  t.match(tasks, [{ output: 'all.pdf/a.pdf' }, { output: 'all.pdf/b.pdf' }]);
  t.match(notes, [/^warning: all\.pdf is taken as a folder.*--merge/]);
  t.same((await plan(['a.png', 'b.png'], { to: 'pdf', output: 'all.pdf/' })).notes, []);
  await t.rejects(plan(['a.png', 'b.png'], { to: undefined, output: 'all.pdf' }), /--merge/);
});

t.test('an output is outdated once a file that its page links to has changed', async (t) => {
  enter(t, 'logo.png');
  write('a.md', '# Title\n\n![Logo](logo.png)\n');
  const flags = { to: 'pdf', assets: true };
  t.same([await run(['a.md'], flags), await run(['a.md'], flags)], [{ 'a.md': 'a.pdf' }, { 'a.md': 'done' }]);
  write('logo.png', CONTENT.jpg);
  t.same(await run(['a.md'], flags), { 'a.md': 'output_outdated' });
});
