/** Draws a whole page as one image. */
import type { Page } from 'playwright-core';
import sharp from 'sharp';
import { DEFAULT_VIEWPORT_WIDTH } from '../../core/catalog/browser.ts';
import { ConversionFailure, type Task } from '../engine.ts';
import type { Survey } from './in-page.js';

const LONGEST_SIDE: Record<string, number> = { webp: 16_383, jpg: 65_500 };
const VIEWPORT_HEIGHT = 800;

sharp.cache(false);

export function viewportOf({ params }: Task): { width: number; height: number } {
  return { width: Number(params.width ?? DEFAULT_VIEWPORT_WIDTH), height: VIEWPORT_HEIGHT };
}

export async function screenshot(tab: Page, task: Task, content: Survey): Promise<Buffer> {
  const { width } = viewportOf(task);
  // A long page would make a thumbnail a sliver.
  const height = task.params.longest_side ? VIEWPORT_HEIGHT : content.height;
  if (width * height > task.limits.pixels || height > (LONGEST_SIDE[task.target] ?? Infinity)) {
    const size = `The page is ${width} by ${height} pixels, which is too large for one ${task.target} image.`;
    throw new ConversionFailure('limit_exceeded', `${size} Convert it to pdf or zip.`);
  }
  if (content.width > width && !task.params.longest_side) {
    task.warn('content_omitted', `The page is cut off at the right. Set width to ${content.width} to see all of it.`);
  }
  return tab.screenshot({ fullPage: true, clip: { x: 0, y: 0, width, height }, caret: 'initial' });
}

export async function writeImage(task: Task, png: Buffer): Promise<void> {
  const { longest_side, lossless } = task.params;
  const quality = Number(task.params.quality ?? 100);
  const image = sharp(png, { limitInputPixels: false });
  if (longest_side && !task.params.width) image.resize(Number(longest_side));
  if (task.target === 'jpg') image.jpeg({ quality, chromaSubsampling: quality > 90 ? '4:4:4' : '4:2:0' });
  else if (task.target === 'webp') image.webp({ quality, lossless: lossless === true && !task.params.quality });
  else image.png();
  const { width, height } = await image.toFile(task.output);
  task.describeOutput({ width, height });
}
