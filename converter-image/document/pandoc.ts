/** Converts between the formats that have structure but no layout. The filters in `pandoc/` run in this order. */
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Task } from '../engine.ts';
import { run } from '../run.ts';
import { damaged } from './failures.ts';

const asset = (name: string): string => join(import.meta.dirname, 'pandoc', name);

const FILTERS = ['raw-html.lua', 'metadata.lua', 'images.lua', 'fit-target.lua'];
const MARKDOWN = 'gfm+footnotes';

/**
 * Without `raw_html`, the HTML reader fetches the page of an iframe. With `epub_html_exts`, a book loses its title
 * page and the notes that stand in another chapter.
 */
const READERS = {
  md: `${MARKDOWN}+yaml_metadata_block`,
  html: 'html+raw_html',
  epub: 'epub-epub_html_exts',
  docx: 'docx',
  txt: 'text-reader.lua',
};

const WRITERS = {
  md: [`--to=${MARKDOWN}+tex_math_dollars`],
  txt: ['--to=plain'],
  html: ['--to=html5', '--mathml', '--no-highlight', `--template=${asset('page.template')}`],
  epub: ['--to=epub3', '--mathml', '--no-highlight'],
  docx: ['--to=docx'],
};

const YAML_ERROR = 64;

export interface PandocFile {
  path: string;
  format: keyof typeof READERS;
  /** A JSON file with the author and the like, where the reader would not find them. */
  properties?: string;
}

export async function pandoc(task: Task, file: PandocFile, target: keyof typeof WRITERS): Promise<string> {
  const tree = await readTree(task, file, target);
  if (target === 'docx') await rasterise(task, tree);
  const output = join(task.directory, `written.${target}`);
  const args = ['--from=json', ...WRITERS[target], '--wrap=none', '--preserve-tabs', `--output=${output}`, tree];
  if ((await run(task, 'pandoc', args)).exitCode !== 0) throw damaged(task);
  return output;
}

/** Reading is a run of its own, as Pandoc fetches the images for a docx before any filter can stop it. */
async function readTree(task: Task, file: PandocFile, target: string): Promise<string> {
  const tree = join(task.directory, 'tree.json');
  const args = [
    ...FILTERS.map((name) => `--lua-filter=${asset(name)}`),
    ...(file.properties ? [`--metadata-file=${file.properties}`] : []),
    '--to=json',
    '--preserve-tabs',
    `--output=${tree}`,
    file.path,
  ];
  const env = { SOURCE_FORMAT: file.format, TARGET_FORMAT: target, PRESERVE_METADATA: String(task.preserveMetadata) };
  // Pandoc takes the path of a reader for a format's name, and lowers its case, so ours is found by its folder.
  const cwd = file.format === 'txt' ? asset('.') : task.directory;
  const read = async (reader: string): Promise<number> =>
    (await run(task, 'pandoc', [`--from=${reader}`, ...args], { cwd, env })).exitCode;
  let exitCode = await read(READERS[file.format]);
  // Text between two rules at the top only looks like front matter.
  if (exitCode === YAML_ERROR && file.format === 'md') exitCode = await read(`${MARKDOWN}-yaml_metadata_block`);
  if (exitCode !== 0) throw damaged(task);
  return tree;
}

/** The docx writer leaves a gap for the image formats of the web, so they become PNG. */
async function rasterise(task: Task, tree: string): Promise<void> {
  const parts = (await readFile(tree, 'utf8')).split(/(?<=\],\[")data:image\/(?:svg\+xml|webp|avif);base64,([\w+/=]+)/);
  if (parts.length === 1) return;
  const { default: sharp } = await import('sharp');
  for (const [index, part] of parts.entries()) {
    if (index % 2 === 0) continue;
    const image = sharp(Buffer.from(part, 'base64'), { limitInputPixels: task.limits.pixels });
    // One that no browser shows either leaves its description, and does not fail the document.
    const png = await image
      .png()
      .toBuffer()
      .catch((error) => task.log(`sharp: ${String(error)}`));
    parts[index] = png ? `data:image/png;base64,${png.toString('base64')}` : 'data:,';
  }
  await writeFile(tree, parts);
}
