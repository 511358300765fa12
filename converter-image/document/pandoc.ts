/**
 * Converts between the formats that have structure but no layout. One run of Pandoc reads the file into a tree, and
 * a second fits the tree to the target and writes it. So only the first can blame the file.
 */
import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Task } from '../engine.ts';
import { type Finished, run } from '../run.ts';
import { damaged } from './failures.ts';
import type { Links } from './html/links.ts';
import type { View } from './html/view.ts';
import { warnOfLinks } from './missing-links.ts';
import { rasterise } from './rasterise.ts';

const asset = (name: string): string => join(import.meta.dirname, 'pandoc', name);

/** In the order in which they run. */
const FILTERS = [
  'markdown-html',
  'raw-html',
  'book-links',
  'metadata',
  'linked-images',
  'ruby',
  'text-formulas',
  'markdown-anchors',
  'list-letters',
  'text-tables',
  'table-widths',
  'plain-markup',
];

/** With `epub_html_exts`, a book loses its title page and the notes that stand in another chapter. */
const READERS = {
  md: 'markdown-reader.lua',
  html: 'html',
  epub: 'epub-epub_html_exts',
  docx: 'docx',
  txt: 'text-reader.lua',
};

const WRITERS = {
  md: ['--to=gfm'],
  txt: ['--to=plain'],
  html: ['--to=html5', '--mathml', '--no-highlight', `--template=${asset('page.template')}`],
  epub: ['--to=epub3', '--mathml', '--no-highlight', '--epub-title-page=false'],
  docx: ['--to=docx'],
};

/** Pandoc's exit codes for XML, a container, markup and UTF-8 that it cannot read. */
const UNREADABLE = new Set([44, 63, 64, 65, 92]);

type Target = keyof typeof WRITERS;

export interface PandocFile {
  path: string;
  format: keyof typeof READERS;
  /** A JSON file with the author and the like, where the reader would not find them. */
  properties?: string;
  /** What the links of a web page or of Markdown lead to. */
  links?: Links;
}

export async function pandoc(task: Task, file: PandocFile, target: Target): Promise<string> {
  const tree = join(task.directory, 'tree.json');
  const env = {
    SOURCE_FORMAT: file.format,
    TARGET_FORMAT: target,
    PRESERVE_METADATA: String(task.preserveMetadata),
    MARKDOWN_PAGE: join(task.directory, 'markdown.html'),
    MISSING_IMAGES: join(task.directory, 'missing-images.txt'),
  };
  await read(task, file, tree, env);
  const { links } = file;
  const view = { target: task.target, warn: task.warn.bind(task), keepImageLinks: true, links };
  if (existsSync(env.MARKDOWN_PAGE)) await isolate(env.MARKDOWN_PAGE, view);
  else if (links?.leadAnywhere && file.format === 'md' && target !== 'txt')
    await (await import('./html/embed.ts')).embedInTree(tree, view);
  if (target === 'docx') for (const path of [tree, env.MARKDOWN_PAGE].filter(existsSync)) await rasterise(task, path);
  const output = join(task.directory, `written.${target}`);
  const args = [
    ...FILTERS.map((name) => `--lua-filter=${asset(`${name}.lua`)}`),
    ...(file.properties ? [`--metadata-file=${file.properties}`] : []),
    ...WRITERS[target],
    '--from=json',
    '--wrap=none',
    '--preserve-tabs',
    `--output=${output}`,
    tree,
  ];
  // Debian's Pandoc cannot find its own files for docx and epub under --sandbox. `linked-images.lua` guards this run.
  confirm(await run(task, 'pandoc', args, { env, onErrorLine: (line) => passOnWarning(task, line) }));
  if (existsSync(env.MISSING_IMAGES))
    warnOfLinks(view, 'images', (await readFile(env.MISSING_IMAGES, 'utf8')).trim().split('\n'));
  return output;
}

async function read(
  task: Task,
  { path, format }: PandocFile,
  tree: string,
  env: Record<string, string>,
): Promise<void> {
  const reader = READERS[format];
  const args = ['--sandbox', `--from=${reader}`, `--lua-filter=${asset('embedded-images.lua')}`, '--preserve-tabs'];
  // Pandoc takes a `+` or `-` in the path of a reader for an extension, so ours are found by their folder.
  const cwd = reader.endsWith('.lua') ? asset('.') : task.directory;
  const finished = await run(task, 'pandoc', [...args, '--to=json', `--output=${tree}`, path], { cwd, env });
  if (UNREADABLE.has(finished.exitCode) && !reader.endsWith('.lua')) throw damaged(task);
  confirm(finished);
}

async function isolate(page: string, view: View): Promise<void> {
  const { embedLinked, isolatePage } = await import('./html/index.ts');
  await writeFile(page, isolatePage(await embedLinked(await readFile(page, 'utf8'), view), false, view));
}

function confirm({ exitCode, stderr }: Finished): void {
  if (exitCode !== 0) throw new Error(`pandoc ended with ${exitCode}: ${stderr.trim()}`);
}

function passOnWarning(task: Task, line: string): void {
  if (line.startsWith('[WARNING] Could not convert TeX math')) {
    task.warn('appearance_changed', 'A formula could not be set, and is shown as its TeX.');
  }
  if (/^\[WARNING\] Could not (fetch resource|convert image)/.test(line)) {
    task.warn('content_omitted', 'An embedded picture could not be read, and is missing.');
  }
}
