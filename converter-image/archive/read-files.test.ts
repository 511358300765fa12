import t from 'tap';
import { contentsOf } from '../../test/support/archive-tools.ts';
import { useEngine } from '../../test/support/engine.ts';
import { startEngine } from './index.ts';

const { examineAll } = await useEngine(t, startEngine);
/** What each file is called, and what the archive calls it. */
const NAMES = [
  ['Grüße 表.txt', 'Grüße 表.txt'],
  ['a.txt', 'a.txt'],
  ['a.txt', 'a (2).txt'],
  ['A.TXT', 'A (3).TXT'],
  ['old.tar.gz', 'old.tar.gz'],
  ['old.tar.gz', 'old (2).tar.gz'],
  ['../-up.xyz', '-up.xyz'],
];
const files = NAMES.map(([name], index) => [name, Buffer.from(`file ${index}`)]);

t.test('any files become an archive, under their own names made unique', async (t) => {
  const expected = Object.fromEntries(NAMES.map(([, name], index) => [name, `file ${index}`]));
  for (const target of ['zip', '7z', 'tar', 'tar.gz', 'tar.bz2']) {
    const { path, output } = await examineAll(files, target);
    t.strictSame([contentsOf(path), output.entries], [expected, NAMES.length], target);
  }
});

t.test('the limits count over all the files', async (t) => {
  for (const limits of [{ unpackedBytes: 20 }, { archiveEntries: 3 }]) {
    await t.rejects(examineAll(files, 'tar', { limits }), { code: 'limit_exceeded' });
  }
});
