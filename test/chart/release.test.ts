import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import t from 'tap';
import { parse } from 'yaml';
import { RUNTIME_PACKAGES } from '../../cli/stack/packages.ts';
import { ROOT } from './render.ts';

const read = (path) => readFile(join(ROOT, path), 'utf8');

t.test('the chart names the images of this version', async (t) => {
  t.equal(parse(await read('charts/remold/Chart.yaml')).appVersion, JSON.parse(await read('package.json')).version);
});

t.test('the images install every engine and font that the local stack does', async (t) => {
  const words = new Set((await read('converter-image/Dockerfile')).split(/\s+/));
  // Debian 13 has dropped the 2 from this name.
  if (words.has('fonts-liberation')) words.add('fonts-liberation2');
  t.same(
    Object.keys(RUNTIME_PACKAGES).filter((name) => !words.has(name) && !name.startsWith('clamav-')),
    [],
  );
});

t.test('the workflow passes actionlint', async (t) => {
  t.has(await execa('actionlint', ['.github/workflows/test.yaml'], { cwd: ROOT, reject: false }), {
    exitCode: 0,
    stdout: '',
  });
});
