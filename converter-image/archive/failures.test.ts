import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import t from 'tap';
import { buildRar4, buildRar5, buildTar, buildZip } from '../../test/support/archive-builders.ts';
import { folderWith, namesIn, pack } from '../../test/support/archive-tools.ts';
import { useEngine } from '../../test/support/engine.ts';
import { startEngine } from './index.ts';

const { convert } = await useEngine(t, startEngine);
const INVALID = { code: 'invalid_input' };
const TOO_MUCH = { code: 'limit_exceeded' };

const files = { a: randomBytes(20_000), b: randomBytes(20_000), c: randomBytes(20_000) };
const folder = await folderWith(t, files);
const entries = Object.entries(files).map(([name, text]) => ({ name, text }));
const inputs = [
  ...['zip', '7z', 'tar', 'tar.gz', 'tar.bz2', 'tar.xz', 'tar.zst'].map((source) => [
    source,
    readFileSync(pack(folder, source)),
  ]),
  ['rar', buildRar4(entries)],
  ['rar', buildRar5(entries)],
];

t.test('a cut-off archive and junk are invalid', async (t) => {
  for (const [source, input] of inputs) {
    await t.rejects(convert(input.subarray(0, 30_000), source, 'tar'), INVALID, source);
    await t.rejects(convert(Buffer.alloc(2000, 'junk'), source, 'tar'), INVALID, source);
  }
});

t.test('a changed byte is found wherever the format has a checksum', async (t) => {
  for (const [source, input] of inputs.filter(([source]) => source !== 'tar' && source !== 'tar.zst')) {
    const changed = Buffer.from(input);
    changed[30_000] ^= 1;
    await t.rejects(convert(changed, source, 'tar'), INVALID, source);
  }
});

t.test('a zip that is cut off between two files is invalid', async (t) => {
  const zip = buildZip(entries);
  for (const mark of ['PK\x03\x04\x14\0', 'PK\x01\x02\x14\0']) {
    await t.rejects(convert(zip.subarray(0, zip.lastIndexOf(mark)), 'zip', 'tar'), INVALID);
  }
});

t.test('an archive with nothing in it says so', async (t) => {
  const empty = [
    ['zip', buildZip([])],
    ['tar', buildTar([])],
    ['tar.gz', gzipSync(buildTar([]))],
    ['rar', buildRar5([])],
  ];
  for (const [source, input] of empty) await t.rejects(convert(input, source, 'zip'), { ...INVALID, message: /empty/ });
});

t.test('the limits on entries and unpacked size are exact', async (t) => {
  for (const [source, input] of inputs) {
    const using = (archiveEntries, unpackedBytes) =>
      convert(input, source, 'tar', { limits: { archiveEntries, unpackedBytes } });
    t.same(namesIn(await using(3, 60_000)), ['a', 'b', 'c'], source);
    await t.rejects(using(2, 60_000), { ...TOO_MUCH, message: /more than 2 files/ });
    await t.rejects(using(3, 59_999), { ...TOO_MUCH, message: /more than 59999 bytes/ });
  }
});

t.test('a stated size over the limit is refused before any data is read', async (t) => {
  const huge = [{ name: 'huge', size: 4e9 }];
  for (const [source, input] of [
    ['zip', buildZip(huge)],
    ['tar.gz', gzipSync(buildTar(huge))],
    ['rar', buildRar5(huge)],
  ]) {
    await t.rejects(convert(input, source, 'zip', { limits: { unpackedBytes: 1e9 } }), {
      ...TOO_MUCH,
      message: /1 GB/,
    });
  }
});

t.test('a zip whose sizes lie is invalid', async (t) => {
  for (const size of [10, 6e6]) {
    await t.rejects(convert(buildZip([{ name: 'liar', text: Buffer.alloc(5e6), size }]), 'zip', 'tar'), INVALID);
  }
});

t.test('bytes that no header states count against the limit', async (t) => {
  const limits = { unpackedBytes: 1e6 };
  const padded = Buffer.concat([buildTar([{ name: 'a' }]), Buffer.alloc(5e6)]);
  await t.rejects(convert(gzipSync(Buffer.alloc(5e6, 'x')), 'tar.gz', 'zip', { limits }), TOO_MUCH);
  await t.rejects(convert(gzipSync(padded), 'tar.gz', 'zip', { limits }), TOO_MUCH);
});

t.test('hard links count again where they become copies', async (t) => {
  const input = buildTar([entries[0], { name: 'twin', type: '1', link: 'a' }]);
  const limits = { unpackedBytes: 30_000 };
  t.same(namesIn(await convert(input, 'tar', 'tar', { limits })), ['a', 'twin']);
  await t.rejects(convert(input, 'tar', 'zip', { limits }), TOO_MUCH);
});

t.test('folders that only a path implies are limited, and so is the length of a path', async (t) => {
  const nested = (depth) => buildZip([{ name: `${'d/'.repeat(depth)}a` }]);
  await t.rejects(convert(nested(20), 'zip', 'zip', { limits: { archiveEntries: 10 } }), TOO_MUCH);
  await t.rejects(convert(nested(2500), 'zip', 'zip'), { ...TOO_MUCH, message: /path/ });
});

t.test('an output over the limit is refused', async (t) => {
  for (const target of ['zip', '7z', 'tar', 'tar.gz', 'tar.bz2']) {
    await t.rejects(convert(buildTar(entries), 'tar', target, { limits: { outputBytes: 50_000 } }), {
      ...TOO_MUCH,
      message: /output/,
    });
  }
});
