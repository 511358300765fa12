import { cp, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import t from 'tap';
import { useEngine } from '../../test/support/engine.ts';

t.test('plain text converts when Remold is installed under a path with a capital and a plus', async (t) => {
  const root = join(t.testdir(), 'My+Projects');
  for (const folder of ['core', 'converter-image'])
    await cp(join(import.meta.dirname, '../..', folder), join(root, folder), {
      recursive: true,
      filter: (path) => !path.endsWith('.test.ts'),
    });
  const { startEngine } = await import(join(root, 'converter-image/document/index.ts'));
  const { convert } = await useEngine(t, startEngine);
  t.equal(await readFile(await convert(Buffer.from('Hello'), 'txt', 'md'), 'utf8'), 'Hello\n');
});
