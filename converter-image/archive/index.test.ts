import { createHash, randomBytes } from 'node:crypto';
import { chmodSync, linkSync, lstatSync, lutimesSync, mkdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { fileTypeFromFile } from 'file-type';
import t from 'tap';
import { ARCHIVE_PAIRS } from '../../core/catalog/archive.ts';
import { buildRar5, buildTar, buildZip } from '../../test/support/archive-builders.ts';
import { contentsOf, folderWith, namesIn, pack, snapshot, tool, unpack } from '../../test/support/archive-tools.ts';
import { useEngine } from '../../test/support/engine.ts';
import { startEngine } from './index.ts';
import { SEVEN_ZIP } from './seven-zip.ts';

const { convert, examine } = await useEngine(t, startEngine);
const TARGETS = ['zip', '7z', 'tar', 'tar.gz', 'tar.bz2'];

/** Text that compresses the better, the harder one tries. */
function prose(words) {
  const word = (index) =>
    createHash('md5')
      .update(String(index))
      .digest('base64url')
      .slice(0, 3 + (index % 6));
  const vocabulary = Array.from({ length: 1500 }, (_, index) => word(index));
  let seed = 1;
  const next = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
  return Array.from({ length: words }, () => vocabulary[Math.floor(next() ** 3 * vocabulary.length)]).join(' ');
}

t.test('every pair gives an archive of its type with the same files', async (t) => {
  const files = { 'a.txt': 'alpha', 'dossier/été 日本.txt': prose(12_000), 'dossier/empty': '' };
  const folder = await folderWith(t, files);
  const rar = buildRar5(Object.entries(files).map(([name, text]) => ({ name, text })));
  const inputs = new Map([['rar', rar]]);
  const endings = { 'tar.gz': /gz$/, 'tar.bz2': /^bz2$/ };
  t.equal(ARCHIVE_PAIRS.length, 40);
  for (const { source, target } of ARCHIVE_PAIRS) {
    if (!inputs.has(source)) inputs.set(source, pack(folder, source));
    const output = await convert(inputs.get(source), source, target);
    t.match((await fileTypeFromFile(output)).ext, endings[target] ?? new RegExp(`^${target}$`));
    t.strictSame(contentsOf(output), files, `${source} to ${target}`);
  }
});

t.test('each preset packs tighter than the faster one, and keeps the content', async (t) => {
  const rows = Array.from({ length: 5000 }, (_, row) => `${row},${(row * row) % 977},${'0'.repeat(row % 90)}\n`);
  const wave = Int16Array.from({ length: 60_000 }, (_, at) => Math.sin(at / 20) * (at % 5000));
  const files = { 'book.txt': prose(30_000) + rows.join(''), 'wave.raw': wave };
  const input = pack(await folderWith(t, files), 'tar');
  for (const target of TARGETS) {
    const sizes = [];
    for (const preset of ['fast', 'standard', 'max']) {
      const output = await convert(input, 'tar', target, { preset });
      t.ok(contentsOf(output)['book.txt'] === files['book.txt']);
      sizes.push(statSync(output).size);
    }
    const [fast, standard, max] = sizes;
    t.ok(target === 'tar' ? fast === max : fast > standard && standard > max, `${target}: ${sizes.join(' ')}`);
  }
});

t.test('modes, times, empty folders, dotfiles and links of both kinds survive', async (t) => {
  const files = { 'bin/run': '#!/bin/sh', '.hidden': 'dot', 'private/key': 'k', large: prose(15_000) };
  const folder = await folderWith(t, files);
  const at = (name) => join(folder, name);
  mkdirSync(at('empty'));
  symlinkSync('bin/run', at('to-file'));
  symlinkSync('bin', at('to-folder'));
  symlinkSync('nowhere', at('dangling'));
  linkSync(at('bin/run'), at('twin'));
  linkSync(at('large'), at('large twin'));
  const modes = { 'bin/run': 0o755, 'private/key': 0o400, private: 0o700, empty: 0o555, '.hidden': 0o664 };
  for (const [name, mode] of Object.entries(modes)) {
    chmodSync(at(name), mode);
    lutimesSync(at(name), 1e9 + 2 * mode, 1e9 + 2 * mode);
  }
  const pairs = [...TARGETS.map((target) => ['tar.gz', target]), ['zip', 'tar'], ['7z', 'tar']];
  for (const [source, target] of pairs) {
    const unpacked = unpack(await convert(pack(folder, source), source, target));
    t.strictSame(snapshot(unpacked), snapshot(folder), `${source} to ${target}`);
    for (const [name, mode] of Object.entries(modes)) {
      const stats = lstatSync(join(unpacked, name));
      t.same([stats.mode & 0o777, stats.mtimeMs / 1000], [mode, 1e9 + 2 * mode], name);
    }
    if (source === 'tar.gz') t.equal(lstatSync(join(unpacked, 'twin')).nlink, target.startsWith('tar') ? 2 : 1);
  }
});

t.test('what nobody may read is packed all the same, and the work folder stays removable', async (t) => {
  const input = buildTar([
    { name: 'locked/', type: '5', mode: 0 },
    { name: 'locked/file', text: 'kept', mode: 0 },
    { name: 'setuid', text: 'x', mode: 0o4755 },
  ]);
  const output = await convert(input, 'tar', 'zip');
  t.equal(tool('bsdtar', ['-xOf', output, 'locked/file']).toString(), 'kept');
  const modeOf = (name) => statSync(join(dirname(output), 'tree', name)).mode & 0o7777;
  t.same(['locked', 'locked/file', 'setuid'].map(modeOf), [0o700, 0o400, 0o755]);
});

t.test('a pipe stays one in a tar, and is an empty file in a zip', async (t) => {
  const input = buildTar([{ name: 'pipe', type: '6' }]);
  t.ok(lstatSync(join(unpack(await convert(input, 'tar', 'tar.gz')), 'pipe')).isFIFO());
  const { path, warnings } = await examine(input, 'tar', 'zip');
  t.strictSame(contentsOf(path), { pipe: '' });
  t.match(warnings, [{ code: 'content_omitted', message: /: pipe\.$/ }]);
  t.same((await examine(input, 'tar', 'tar')).warnings, []);
});

t.test('the facts count the entries that a listing shows, and a whole archive has no warning', async (t) => {
  const zip = buildZip([{ name: 'a' }, { name: 'implied/b' }, { name: 'empty/' }]);
  for (const target of TARGETS) {
    const { path, input, output, warnings } = await examine(zip, 'zip', target);
    t.strictSame([input, output, warnings], [{ entries: 3 }, { entries: namesIn(path).length }, []], target);
  }
});

t.test('a warning says when names fit more than one code page', async (t) => {
  const codesOf = async (hex) => (await examine(buildZip([{ name: Buffer.from(hex, 'hex') }]), 'zip', 'tar')).codes;
  t.same(await codesOf('b1b8'), ['encoding_guessed'], 'one syllable of Korean, or one word of Chinese');
  t.same(await codesOf('8daea2a0ef20afa0afaaa0'), [], 'two words of Russian');
});

t.test('an archive inside an archive stays packed', async (t) => {
  const input = gzipSync(buildTar([{ name: 'inner.tar', text: buildTar([{ name: 'a' }]) }]));
  t.same(namesIn(await convert(input, 'tar.gz', 'zip')), ['inner.tar']);
});

t.test('owners and the comment of a zip are kept only with preserve_metadata', async (t) => {
  const folder = await folderWith(t, { a: 'alpha' });
  const tar = tool('bsdtar', ['-cf', '-', '--uid', '3000000', '--uname', 'zoë', '--gname', 'staff', '-C', folder, 'a']);
  const zip = buildZip([{ name: 'a', text: 'alpha' }], 'Packed by Zoe');
  for (const preserveMetadata of [false, true]) {
    const output = await convert(tar, 'tar', 'tar', { preserveMetadata });
    t.match(tool('tar', ['-tvf', output]).toString(), preserveMetadata ? ' zoë/staff ' : ' 0/0 ');
    t.equal(tool('tar', ['--numeric-owner', '-tvf', output]).includes('3000000'), preserveMetadata);
    const listing = tool(SEVEN_ZIP, ['l', await convert(zip, 'zip', 'zip', { preserveMetadata })]);
    t.equal(listing.includes('Comment = Packed by Zoe'), preserveMetadata);
  }
});

t.test('extended attributes are kept only with preserve_metadata', async (t) => {
  const record = '37 SCHILY.xattr.user.origin=her-site\n';
  const input = buildTar([{ name: 'pax', type: 'x', text: record }, { name: 'a' }]);
  for (const preserveMetadata of [false, true]) {
    const output = await convert(input, 'tar', 'tar', { preserveMetadata });
    t.equal(tool('tar', ['--xattrs', '-tvvf', output]).includes('user.origin'), preserveMetadata);
  }
});

t.test('progress starts at 0 and rises while reading and while writing', async (t) => {
  const data = randomBytes(3e6);
  const seen = [];
  const input = buildZip([{ name: 'noise', text: data }]);
  const output = await convert(input, 'zip', 'tar.gz', { progress: (fraction) => seen.push(fraction) });
  t.equal(seen[0], 0);
  t.same(
    seen,
    seen.toSorted((a, b) => a - b),
  );
  t.ok(seen.filter((fraction) => fraction > 0 && fraction < 0.25).length >= 2);
  t.ok(seen.filter((fraction) => fraction > 0.25 && fraction < 1).length >= 2);
  t.ok(
    gunzipSync(readFileSync(output))
      .subarray(512, 512 + data.length)
      .equals(data),
    'its pieces are one gzip stream',
  );
});

t.test('a cancelled conversion stops, and the next one works', async (t) => {
  const input = buildTar([{ name: 'noise', text: randomBytes(2e6) }]);
  for (const [target, after] of [...TARGETS.map((target) => [target, 0]), ['tar.gz', 0.3], ['tar.bz2', 0.3]]) {
    const controller = new AbortController();
    const progress = (fraction) => fraction > after && controller.abort(new Error('cancelled'));
    await t.rejects(convert(input, 'tar', target, { signal: controller.signal, progress }), { message: 'cancelled' });
  }
  t.same(namesIn(await convert(input, 'tar', 'zip')), ['noise']);
});
