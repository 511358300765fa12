import { closeSync, linkSync, openSync, statSync, symlinkSync, truncateSync, utimesSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync, zstdCompressSync } from 'node:zlib';
import t from 'tap';
import { buildTar } from '../../test/support/archive-builders.ts';
import { contentsOf, folderWith, pack, snapshot, tool, unpack } from '../../test/support/archive-tools.ts';
import { useEngine } from '../../test/support/engine.ts';
import { startEngine } from './index.ts';

const { convert } = await useEngine(t, startEngine);
const gnuTar = (folder, ...args) => tool('tar', ['-cf', '-', '-C', folder, ...args]);

t.test('long names and links are read in every dialect', async (t) => {
  const name = `${'ü'.repeat(60)}/${'n'.repeat(90)}`;
  const folder = await folderWith(t, { [name]: 'deep' });
  t.strictSame(contentsOf(await convert(gnuTar(folder, '--format=ustar', name), 'tar', 'tar')), { [name]: 'deep' });
  symlinkSync(name, join(folder, 'soft'));
  linkSync(join(folder, name), join(folder, 'hard'));
  for (const flag of ['--format=gnu', '--format=oldgnu', '--format=posix', '--label=Backup', '--incremental']) {
    t.strictSame(contentsOf(await convert(gnuTar(folder, flag, '.'), 'tar', 'tar')), snapshot(folder), flag);
  }
});

t.test('sparse files are filled in', async (t) => {
  const folder = await folderWith(t, { disk: '', after: 'next' });
  const descriptor = openSync(join(folder, 'disk'), 'r+');
  for (let index = 1; index <= 60; index++) writeSync(descriptor, `island ${index}`, index * 12_288);
  closeSync(descriptor);
  truncateSync(join(folder, 'disk'), 800_000);
  const versions = ['0.0', '0.1', '1.0'].map((version) => ['--format=posix', `--sparse-version=${version}`]);
  for (const flags of [['--format=gnu'], ...versions]) {
    const input = gnuTar(folder, '--sparse', '--hole-detection=raw', ...flags, 'disk', 'after');
    const { disk, after } = contentsOf(await convert(input, 'tar', 'tar'));
    t.same([input.length < 400_000, disk === snapshot(folder).disk, after], [true, true, 'next'], flags.join(' '));
  }
});

t.test('a time before 1970 survives', async (t) => {
  const folder = await folderWith(t, { old: '' });
  const time = new Date('1960-01-02T03:04:05Z');
  utimesSync(join(folder, 'old'), time, time);
  const output = await convert(gnuTar(folder, '--format=gnu', 'old'), 'tar', 'tar');
  t.same(statSync(join(unpack(output), 'old')).mtime, time);
});

t.test("git's global header is no file, and a file given twice is one", async (t) => {
  const folder = await folderWith(t, { a: 'alpha' });
  const input = gnuTar(folder, '--format=posix', '--pax-option=comment=abc', 'a', 'a');
  t.strictSame(contentsOf(await convert(input, 'tar', 'zip')), { a: 'alpha' });
});

t.test('joined tars, joined streams, padding and a missing end marker lose nothing', async (t) => {
  const [a, b] = [buildTar([{ name: 'a', text: '1' }]), buildTar([{ name: 'b', text: '2' }])];
  const inputs = [
    ['tar', Buffer.concat([a, b.subarray(0, 513)])],
    ['tar', Buffer.concat([a, b, Buffer.from('a signature')])],
    ['tar.gz', Buffer.concat([gzipSync(a), gzipSync(b)])],
    ['tar.gz', Buffer.concat([gzipSync(Buffer.concat([a, b])), Buffer.alloc(700)])],
    ['tar.zst', Buffer.concat([zstdCompressSync(a), zstdCompressSync(b)])],
  ];
  for (const [source, input] of inputs)
    t.strictSame(contentsOf(await convert(input, source, 'tar')), { a: '1', b: '2' });
});

t.test('a compressed file that holds no tar becomes an archive of that one file', async (t) => {
  const folder = await folderWith(t, { 'access.log': 'one line' });
  t.strictSame(contentsOf(await convert(pack(folder, 'gz', '-tgzip'), 'tar.gz', 'zip')), { 'access.log': 'one line' });
  t.strictSame(contentsOf(await convert(pack(folder, 'xz', '-txz'), 'tar.xz', 'zip')), { data: 'one line' });
});
