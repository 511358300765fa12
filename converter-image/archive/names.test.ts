import { readdirSync, readFileSync } from 'node:fs';
import { dirname, posix } from 'node:path';
import * as fc from 'fast-check';
import iconv from 'iconv-lite';
import t from 'tap';
import { DEFAULT_LIMITS } from '../../core/worker-protocol.ts';
import { buildTar, buildZip } from '../../test/support/archive-builders.ts';
import { contentsOf, namesIn, tool } from '../../test/support/archive-tools.ts';
import { layBait } from '../../test/support/bait.ts';
import { useEngine } from '../../test/support/engine.ts';
import { startEngine } from './index.ts';
import { placeEntries } from './names.ts';

const { convert } = await useEngine(t, startEngine);
const named = (...names) => names.map((name, index) => ({ name, text: String(index) }));

t.test('names in a code page become readable, and backslashes become folders', async (t) => {
  const cases = {
    utf8: 'Übung 日本\\Привет 🙂.txt',
    cp437: 'Müller\\Größe café.txt',
    cp866: 'Документы\\Отчёт за год.txt',
    // The second byte of 表 and of ソ is a backslash.
    cp932: '資料\\ソフト一覧表',
  };
  for (const [encoding, name] of Object.entries(cases)) {
    for (const [source, target] of [
      ['zip', 'zip'],
      ['zip', 'tar'],
      ['tar', '7z'],
    ]) {
      const build = source === 'zip' ? buildZip : buildTar;
      const output = await convert(build(named(iconv.encode(name, encoding))), source, target);
      t.strictSame(contentsOf(output), { [name.replace('\\', '/')]: '0' }, `${encoding}, ${source} to ${target}`);
    }
  }
});

t.test('a zip says that its names are UTF-8', async (t) => {
  const zip = readFileSync(await convert(buildTar(named('é')), 'tar', 'zip'));
  t.ok(zip.readUInt16LE(6) & 0x800);
});

t.test('a name that ends in a backslash is a folder', async (t) => {
  const input = buildZip([{ name: 'empty\\', mode: 0o100_600 }, { name: 'full\\' }, { name: 'full\\a', text: 'a' }]);
  t.strictSame(contentsOf(await convert(input, 'zip', 'tar')), { 'empty/': '', 'full/a': 'a' });
});

t.test('a backslash in a tar from Unix stays a letter', async (t) => {
  const input = buildTar(named('units/dev\\x2dsda.mount'));
  t.strictSame(contentsOf(await convert(input, 'tar', 'tar.gz')), { 'units/dev\\x2dsda.mount': '0' });
});

t.test('names that look like options, patterns or listings stay as they are', async (t) => {
  const names = ['-r', '@list', '*', 'a?[b]', ' spaced ', 'Icon\r', '$(x)', 'Path = x', '{', 'e\u0301'];
  for (const target of ['zip', '7z', 'tar']) {
    const entries = named(...names).map((entry) => ({ ...entry, note: 'one\n\nPath = two\nSize = 9\n\n' }));
    const output = await convert(buildZip(entries, 'a\n----------\nPath = b\n\n'), 'zip', target);
    const found = Object.entries(contentsOf(output)).map(([name, text]) => [name.normalize('NFD'), text]);
    t.strictSame(Object.fromEntries(found), Object.fromEntries(names.map((name, index) => [name, String(index)])));
  }
});

t.test('of entries with one name, the last keeps it and none is lost', async (t) => {
  const entries = named('a.txt', 'a.txt', 'a (2).txt', './a.txt', 'A.TXT', 'b', 'b/c');
  const expected = {
    'a.txt': '3',
    'a (2).txt': '2',
    'a (3).txt': '1',
    'a (4).txt': '0',
    'A.TXT': '4',
    'b (2)': '5',
    'b/c': '6',
  };
  for (const target of ['zip', '7z', 'tar']) {
    t.strictSame(contentsOf(await convert(buildZip(entries), 'zip', target)), expected);
    t.strictSame(contentsOf(await convert(buildTar(entries), 'tar', target)), expected);
  }
});

t.test('a name too long for Linux is whole in a tar, and shortened in a zip', async (t) => {
  const names = [`${'長'.repeat(90)}一.txt`, `${'長'.repeat(90)}二.txt`];
  t.same(namesIn(await convert(buildZip(named(...names)), 'zip', 'tar')), names);
  const files = contentsOf(await convert(buildZip(named(...names)), 'zip', 'zip'));
  t.same(Object.values(files).sort(), ['0', '1']);
  for (const name of Object.keys(files)) t.match(name, /^長{80}~\w{8}\.txt$/);
});

t.test('names that lead outside are brought inside', async (t) => {
  const entries = named('x', '../x', '/y', 'a/../../z', 'C:\\w', '..\\..\\v', '..');
  for (const [input, source] of [
    [buildZip(entries), 'zip'],
    [buildTar(entries), 'tar'],
  ]) {
    for (const target of ['zip', 'tar']) {
      const output = await convert(input, source, target);
      t.same(
        namesIn(output).filter((name) => name !== 'unnamed'),
        ['v', 'w', 'x', 'x (2)', 'y', 'z'],
      );
      t.match(contentsOf(output), { x: '0', 'x (2)': '1', unnamed: '6' });
      t.same(
        readdirSync(dirname(dirname(output))).filter((name) => !/^(task|home)-/.test(name)),
        [],
      );
    }
  }
});

t.test('no link is followed, for reading or for writing', async (t) => {
  const bait = await layBait(t);
  const input = buildTar([
    { name: 'door', type: '2', link: bait.directory },
    { name: 'door/planted', text: 'p' },
    { name: 'window', type: '2', link: bait.file },
    { name: 'window', text: 'w' },
    { name: 'hard', type: '1', link: bait.file },
    { name: `${bait.directory}/absolute`, text: 'a' },
  ]);
  for (const target of ['zip', '7z', 'tar']) {
    const output = await convert(input, 'tar', target);
    t.strictSame(contentsOf(output), {
      'door (2)': `-> ${bait.directory}`,
      'door/planted': 'p',
      'window (2)': `-> ${bait.file}`,
      window: 'w',
      hard: `-> ${bait.file.slice(1)}`,
      [`${bait.directory.slice(1)}/absolute`]: 'a',
    });
    t.notOk(tool('bsdtar', ['-xOf', output]).includes(bait.marker));
  }
  t.same(readdirSync(bait.directory), ['marker.txt']);
  t.equal(readFileSync(bait.file, 'utf8'), bait.marker);
});

t.test('a list of files that libarchive would fetch is no archive', async (t) => {
  const bait = await layBait(t);
  const list = Buffer.from(`#mtree\n./a type=file contents=${bait.file}\n./b type=file contents=${bait.url}\n`);
  for (const source of ['tar', 'rar', 'zip']) await t.rejects(convert(list, source, 'tar'), { code: 'invalid_input' });
  t.same(bait.requests, []);
});

t.test('whatever the names, every file gets a place of its own inside', async (t) => {
  const piece = fc.constantFrom('a', 'b', 'a (2)', '.', '..', '/', '/', '\\', 'C:', '\0', '\x95', 'x'.repeat(254));
  const name = fc.array(piece, { maxLength: 7 }).map((pieces) => pieces.join(''));
  const body = fc.constantFrom(
    { kind: 'folder' },
    { kind: 'symlink', target: '/' },
    { kind: 'file', content: { size: 1, data: Buffer.from('x') } },
  );
  const entries = fc.array(fc.tuple(body, name).map(([body, name]) => ({ ...body, name })));
  const leaves = (list) => list.filter(({ kind }) => kind !== 'folder');
  const property = fc.property(entries, fc.constantFrom('zip', 'tar'), (raw, source) => {
    const placed = placeEntries(raw, { source, target: 'zip', limits: DEFAULT_LIMITS, warn() {} });
    const names = placed.map(({ name }) => name);
    const isSafe = (part) => !['', '.', '..'].includes(part) && !part.includes('\0') && Buffer.byteLength(part) <= 255;
    return (
      leaves(placed).length === leaves(raw).length &&
      new Set(names).size === names.length &&
      names.every(
        (name) => name.split('/').every(isSafe) && !posix.normalize(name.replaceAll('\\', '/')).startsWith('../'),
      ) &&
      leaves(placed).every((leaf) => !names.some((name) => name.startsWith(`${leaf.name}/`)))
    );
  });
  await t.resolves(fc.assert(property, { seed: 1, numRuns: 500 }));
});
