/** `gather.ts DIRECTORY GLOB…` copies the sources of one image into a directory, with only the npm modules they import. */
import { cpSync, existsSync, globSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { stripTypeScriptTypes } from 'node:module';
import { dirname, join } from 'node:path';

const [directory = '', ...patterns] = process.argv.slice(2);
const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

const files = globSync(patterns).filter((path) => statSync(path).isFile());
const sources = files.filter((file) => /(?<!\.d)\.ts$/.test(file));
const code = sources.map((file) => stripTypeScriptTypes(readFileSync(file, 'utf8'))).join('\n');

const packageOf = (specifier: string): string => /^(@[^/]+\/)?[^/]+/.exec(specifier)?.[0] ?? '';

function specifiers(pattern: RegExp): string[] {
  const found = code.matchAll(pattern).map(([, specifier = '']) => specifier);
  return [...new Set(found)].filter((specifier) => packageOf(specifier) in dependencies);
}

/** Adds the folder in which Node finds a package from `parent`, and those of all that it needs. */
function addPackage(folders: Set<string>, name: string, parent = '.'): void {
  const folder = join(parent, 'node_modules', name);
  if (!existsSync(folder)) {
    // At the top, a missing package is an optional one, such as the binary of another platform.
    if (parent !== '.') addPackage(folders, name, dirname(parent));
  } else if (!folders.has(folder)) {
    folders.add(folder);
    const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    const needs = { ...manifest.dependencies, ...manifest.optionalDependencies, ...manifest.peerDependencies };
    for (const need of Object.keys(needs)) addPackage(folders, need, folder);
  }
}

/**
 * Running this fills Node's compile cache, and fails if an import is missing. Node compiles and links every module
 * before it runs the first, so the exit keeps our own from running. Libraries do run: CommonJS compiles no earlier.
 */
function compileScript(): string {
  const exit = 'data:text/javascript,process.exit(0)';
  const modules = [...specifiers(/(?:\bfrom |\bimport\()'([^']+)'/g), exit, ...sources.map((file) => `./${file}`)];
  return modules.map((specifier) => `import '${specifier}';\n`).join('');
}

const folders = new Set<string>();
for (const specifier of specifiers(/(?:\bfrom |\bimport |\()'([^']+)'/g)) addPackage(folders, packageOf(specifier));

const isNeeded = (path: string): boolean => !/\.(d\.[cm]?ts|map)$/.test(path);
for (const path of ['package.json', 'LICENSE', ...files, ...folders]) {
  cpSync(path, join(directory, path), { recursive: true, filter: isNeeded });
}
writeFileSync(join(directory, 'compile.js'), compileScript());
