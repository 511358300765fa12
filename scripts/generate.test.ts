import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import t from 'tap';
import { generatedFiles, ROOT } from './generate.ts';

for (const [path, content] of await generatedFiles()) {
  t.equal(await readFile(join(ROOT, path), 'utf8'), content, `${path} is current (if not, run \`make generate\`)`);
}
