import t from 'tap';
import { buildRar4, buildRar5, buildZip } from '../../test/support/archive-builders.ts';
import { contentsOf, namesIn } from '../../test/support/archive-tools.ts';
import { sample, useEngine } from '../../test/support/engine.ts';
import { startEngine } from './index.ts';

const { convert } = await useEngine(t, startEngine);
const [plain, solid] = [sample('plain-v4.rar'), sample('solid-v5.rar')];
const refusal = (message) => ({ code: 'invalid_input', message });

t.test('a RAR 4 keeps its two files, its link and its empty folder', { skip: plain.skip }, async (t) => {
  const text = 'test text document\r\n';
  const expected = { 'test.txt': text, 'testdir/test.txt': text, testlink: '-> test.txt', 'testemptydir/': '' };
  t.strictSame(contentsOf(await convert(plain.path, 'rar', 'zip')), expected);
});

t.test('a solid RAR 5 gives its seven files', { skip: solid.skip }, async (t) => {
  const files = Object.values(contentsOf(await convert(solid.path, 'rar', '7z')));
  t.equal(new Set(files.filter((text) => text.length > 1000)).size, 7);
});

t.test('an encrypted rar is invalid, and says why', async (t) => {
  const inputs = [
    buildRar4([{ name: 'a', text: 'noise', flags: 0x04 }]),
    buildRar4([], 0x80),
    buildRar5([{ name: 'a', text: 'noise', extra: [1, 0, 0, 15, ...Buffer.alloc(32)] }]),
  ];
  for (const input of inputs) await t.rejects(convert(input, 'rar', 'zip'), refusal(/encrypted/));
});

t.test('a volume says why it cannot be read', async (t) => {
  await t.rejects(convert(buildRar4([{ name: 'a' }], 0x01), 'rar', 'zip'), refusal(/split/));
});

/** Compresses a file of a solid RAR 4 with codes of 9 bits. Only the first brings the table that the others use. */
function compress(text, { first = false } = {}) {
  const bits = (value, width) => value.toString(2).padStart(width, '0');
  const table = `00${bits(5, 4).repeat(20)}${bits(9, 5).repeat(404)}`;
  const symbols = [...Buffer.from(text), 256].map((symbol) => bits(symbol, 9));
  const bytes = `${first ? table : ''}${symbols.join('')}00`.match(/.{1,8}/g);
  return Buffer.from(bytes.map((byte) => Number.parseInt(byte.padEnd(8, '0'), 2)));
}

t.test('a solid RAR 4 gives its files, under safe names and true to their checksums', async (t) => {
  const solidRar = (packed) =>
    buildRar4(
      [
        { name: 'docs\\a', text: 'alpha', packed: compress('alpha', { first: true }) },
        { name: '..\\b', text: 'beta', packed, flags: 0x10 },
      ],
      0x08,
    );
  t.strictSame(contentsOf(await convert(solidRar(compress('beta')), 'rar', 'tar')), { 'docs/a': 'alpha', b: 'beta' });
  for (const wrong of ['zeta', 'be'])
    await t.rejects(convert(solidRar(compress(wrong)), 'rar', 'tar'), refusal(/damaged/));
});

t.test('identical files that RAR 5 stored once all get their content', async (t) => {
  const copy = { name: 'b', size: 5, extra: [5, 5, 0, 1, ...Buffer.from('a')] };
  const input = buildRar5([{ name: 'a', text: 'alpha' }, copy, { name: 'c', text: 'gamma' }]);
  t.strictSame(contentsOf(await convert(input, 'rar', 'zip')), { a: 'alpha', b: 'alpha', c: 'gamma' });
});

t.test('a zip that is stored in a rar stays one file', async (t) => {
  const input = buildRar4([{ name: 'inner.zip', text: buildZip([{ name: 'a', text: 'alpha' }]) }]);
  t.same(namesIn(await convert(input, 'rar', 'tar')), ['inner.zip']);
});
