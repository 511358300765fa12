/** Pandoc's docx writer leaves a gap for the image formats of the web, so they become PNG first. */
import { readFile, writeFile } from 'node:fs/promises';
import type { Task } from '../engine.ts';

/** As the address of an image in Pandoc's JSON, or in HTML. */
const WEB_IMAGE = /(?<=\],\["|<img [^<>]*src=")(data:image\/(?:svg\+xml|webp|avif)[^"]*)/;

export async function rasterise(task: Task, path: string): Promise<void> {
  const parts = (await readFile(path, 'utf8')).split(WEB_IMAGE);
  if (parts.length === 1) return;
  for (const [index, part] of parts.entries()) if (index % 2 === 1) parts[index] = await asPng(task, part);
  await writeFile(path, parts);
}

async function asPng(task: Task, address: string): Promise<string> {
  const { default: sharp } = await import('sharp');
  try {
    // A `data:` address holds its own bytes, so this opens nothing.
    const bytes = await (await fetch(address)).bytes();
    const png = await sharp(bytes, { limitInputPixels: task.limits.pixels }).png().toBuffer();
    return `data:image/png;base64,${png.toString('base64')}`;
  } catch (error) {
    // With no address, the image leaves its description and does not fail the document.
    task.log(`sharp: ${String(error)}`);
    task.warn('content_omitted', 'An embedded picture could not be read, and is missing.');
    return '';
  }
}
