import { cp, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import t from 'tap';
import { scratch, useEngine } from '../../test/support/engine.ts';

const project = join(import.meta.dirname, '../..');
const root = join(await scratch(t), 'My+Projects');
for (const folder of ['core', 'converter-image']) {
  await cp(join(project, folder), join(root, folder), {
    recursive: true,
    filter: (path) => !path.endsWith('.test.ts'),
  });
}
await cp(join(project, 'package.json'), join(root, 'package.json'));
await symlink(join(project, 'node_modules'), join(root, 'node_modules'));
const { startEngine } = await import(join(root, 'converter-image/document/index.ts'));
const { convert } = await useEngine(t, startEngine);
const hello = Buffer.from('Hello');

t.test('text converts when Remold is installed under a path with a capital and a plus', async (t) => {
  t.equal(await readFile(await convert(hello, 'txt', 'md'), 'utf8'), 'Hello\n');
  t.equal(await readFile(await convert(hello, 'md', 'txt'), 'utf8'), 'Hello\n');
});

t.test('a broken installation is not blamed on the file', async (t) => {
  for (const [name, content] of [
    ['page.template'],
    ['metadata.lua', 'error("broken")'],
    ['embedded-images.lua'],
    ['markdown-reader.lua'],
  ]) {
    const path = join(root, 'converter-image/document/pandoc', name);
    const whole = await readFile(path);
    await (content ? writeFile(path, content) : rm(path));
    const error = await convert(hello, 'md', 'html').catch((thrown) => thrown);
    t.same([error.constructor, error.code], [Error, undefined], name);
    await writeFile(path, whole);
  }
});

t.test('a file that the reader cannot parse is', async (t) => {
  await t.rejects(convert(hello, 'epub', 'html'), { code: 'invalid_input' });
});
