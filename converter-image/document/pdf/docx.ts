/** PDF to a Word document whose paragraphs flow. Pandoc writes it from the PDF's Markdown. */
import { rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Task } from '../../engine.ts';
import { listed } from '../../findings.ts';
import { type Block, toMarkdown } from '../blocks.ts';
import { pandoc } from '../pandoc.ts';
import type { Pdf } from './open.ts';
import { pdftoppm } from './pdftoppm.ts';
import { type Figure, findStructure } from './structure/index.ts';

const [PICTURE_DPI, POINTS_PER_INCH] = [150, 72];
/** Pandoc holds all pictures in memory, several times over. */
const [MAX_PICTURES, MAX_PICTURE_PIXELS] = [500, 200e6];

export async function writeDocx(task: Task, pdf: Pdf): Promise<void> {
  const { headers, body, footers, drawnPages } = await findStructure(task, pdf);
  const lacking = new Set(drawnPages);
  const blocks: Block[] = [];
  let [pictures, pixels] = [0, 0];
  for (const block of [...headers, ...body, ...footers]) {
    if (block.kind !== 'figure') {
      blocks.push(block);
      continue;
    }
    pixels += inPixels(block.box.width) * inPixels(block.box.height);
    const fits = ++pictures <= MAX_PICTURES && pixels <= Math.min(MAX_PICTURE_PIXELS, task.limits.pixels);
    if (fits) blocks.push(await draw(task, pdf, block));
    else lacking.add(block.page);
  }
  if (lacking.size > 0) {
    const pages = listed([...lacking].sort((a, b) => a - b));
    task.warn(
      'content_omitted',
      `Drawings or pictures on page ${pages} are left out. The target zip gives pages as images.`,
    );
  }
  const path = join(task.directory, 'structure.md');
  await writeFile(path, toMarkdown(blocks));
  await rename(await pandoc(task, { path, format: 'md' }, 'docx'), task.output);
}

/** Drawing that part of the page, unlike copying the image, leaves out what is cropped away or covered. */
async function draw(task: Task, { path }: Pdf, { page, box }: Figure): Promise<Block> {
  const { x, y, width: W, height: H } = box;
  const area = Object.entries({ x, y, W, H }).flatMap(([name, points]) => [
    `-${name}`,
    `${Math.max(1, inPixels(points))}`,
  ]);
  const args = ['-jpeg', '-jpegopt', 'quality=90', '-hide-annotations', '-r', `${PICTURE_DPI}`, ...area];
  const image = await pdftoppm(task, path, page, args);
  return { kind: 'picture', address: `data:image/jpeg;base64,${image.toString('base64')}` };
}

function inPixels(points: number): number {
  return Math.round((points * PICTURE_DPI) / POINTS_PER_INCH);
}
