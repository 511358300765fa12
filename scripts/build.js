/**
 * `build.js [FOLDER]` mirrors the tree into dist/, with JavaScript for TypeScript: Node strips no types below
 * node_modules. It is JavaScript itself because `npm install` runs it under the machine's own Node, from 20 on.
 * `build.js --client` builds the client's own package, in client/dist/.
 */
import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const isClient = process.argv[2] === '--client';
const dist = join(isClient ? join(root, 'client') : resolve(process.argv[2] ?? root), 'dist');
const tsc = join(dirname(createRequire(import.meta.url).resolve('typescript-native/package.json')), 'bin/tsc');
const { include } = JSON.parse(readFileSync(join(root, 'tsconfig.build.json'), 'utf8'));

const compile = (...args) =>
  execFileSync(process.execPath, [tsc, '--outDir', dist, ...args], { cwd: root, stdio: 'inherit' });

/** TypeScript that was not compiled is data: the console's, and that of the chart's hooks. */
const isCopied = (from, to) =>
  !/\.test\.tsx?$|^Dockerfile$|^__pycache__$|^tsconfig\.json$/.test(basename(from)) &&
  !(to.endsWith('.ts') && existsSync(to.replace(/ts$/, 'js')));

rmSync(dist, { recursive: true, force: true });
compile('--project', 'client/tsconfig.json');
if (isClient) {
  cpSync(join(root, 'LICENSE'), join(dist, 'LICENSE'));
} else {
  compile('--project', 'tsconfig.build.json');
  for (const folder of [...include, 'charts']) {
    cpSync(join(root, folder), join(dist, folder), { recursive: true, dereference: true, filter: isCopied });
  }
  chmodSync(join(dist, 'cli/main.js'), 0o755);
}
