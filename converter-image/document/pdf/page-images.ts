/** Draws the pages of a PDF. Poppler's own PNG writer takes longer than its drawing, so sharp encodes. */
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import sharp, { type Sharp } from 'sharp';
import { DEFAULT_JPEG_QUALITY, DEFAULT_PAGE_DPI } from '../../../core/catalog/document.ts';
import { type Span, spansOf } from '../../../core/catalog/page-range.ts';
import { ConversionFailure, type Task } from '../../engine.ts';
import { run } from '../../run.ts';
import { damaged } from '../failures.ts';
import { type Pdf, refuseTooManyPages } from './open.ts';
import { type PageFile, zipPages } from './zip.ts';

/** How much one pdftoppm draws before it is encoded. This bounds the disk that raw pages take. */
const BATCH_PIXELS = 20e6;
const POINTS_PER_INCH = 72;
const LONGEST_SIDE = { png: Infinity, jpg: 65_500, webp: 16_383 };
/** A thumbnail is drawn this many times too large, which evens out small text and thin rules. */
const OVERSIZE = 2;

// The cache goes by path, and would keep pages of one conversion for the next.
sharp.cache(false);
// Pages are encoded side by side, a thread each.
sharp.concurrency(1);

export async function drawPage(task: Task, pdf: Pdf): Promise<void> {
  const [page = 1] = pdf.pages;
  if (!task.params.longest_side) await measureLargest(task, pdf, [page]);
  await draw(task, pdf, { first: page, last: page });
  const { width, height } = await encode(task, pdf, page).toFile(task.output);
  task.describeOutput({ width, height });
}

export async function zipImages(task: Task, pdf: Pdf): Promise<void> {
  refuseTooManyPages(task, pdf);
  const pages = pdf.pages.toSorted((a, b) => a - b);
  const perBatch = Math.min(BATCH_PIXELS / (await measureLargest(task, pdf, pages)), pages.length / task.threads);
  await zipPages(task, pdf, formatOf(task), drawInOrder(task, pdf, batchesOf(pages, Math.ceil(perBatch))));
}

/** Keeps `task.threads` batches under way, and gives their pages in order. */
async function* drawInOrder(task: Task, pdf: Pdf, batches: Required<Span>[]): AsyncGenerator<PageFile> {
  const abandon = new AbortController();
  const lane = { ...task, signal: AbortSignal.any([task.signal, abandon.signal]) };
  const underWay: Promise<PageFile[]>[] = [];
  try {
    for (const batch of batches) {
      const oldest = underWay.length < task.threads ? undefined : await underWay.shift();
      const next = drawBatch(lane, pdf, batch);
      // Its failure is thrown when its turn comes.
      next.catch(() => {});
      underWay.push(next);
      yield* oldest ?? [];
    }
    for (const batch of underWay) yield* await batch;
  } finally {
    abandon.abort();
    await Promise.allSettled(underWay);
  }
}

async function drawBatch(task: Task, pdf: Pdf, batch: Required<Span>): Promise<PageFile[]> {
  await draw(task, pdf, batch);
  const drawn: PageFile[] = [];
  for (let page = batch.first; page <= batch.last; page++) {
    task.signal.throwIfAborted();
    drawn.push({ page, bytes: await encode(task, pdf, page).toBuffer() });
    await rm(rawPath(task, pdf, page));
  }
  return drawn;
}

function batchesOf(pages: number[], size: number): Required<Span>[] {
  const starts = Array.from({ length: Math.ceil(pages.length / size) }, (_, index) => index * size);
  return starts.flatMap((start) => spansOf(pages.slice(start, start + size)));
}

async function draw(task: Task, pdf: Pdf, { first, last }: Required<Span>): Promise<void> {
  const side = Number(task.params.longest_side);
  const size = side ? ['-scale-to', `${OVERSIZE * side}`] : ['-r', `${dpiOf(task)}`];
  const args = ['-tiff', '-cropbox', ...size, '-f', `${first}`, '-l', `${last}`, pdf.path, 'raw'];
  const { exitCode } = await run(task, 'pdftoppm', args);
  if (exitCode !== 0) throw damaged(task);
}

function rawPath(task: Task, pdf: Pdf, page: number): string {
  return join(task.directory, `raw-${String(page).padStart(String(pdf.pageCount).length, '0')}.tif`);
}

function encode(task: Task, pdf: Pdf, page: number): Sharp {
  const { params } = task;
  const image = sharp(rawPath(task, pdf, page), { limitInputPixels: false });
  const side = Number(params.longest_side);
  if (side) image.resize(side, side, { fit: 'inside' });
  image.withDensity(side ? POINTS_PER_INCH : dpiOf(task));
  if (params.grayscale) image.toColourspace('b-w');
  if (formatOf(task) === 'png') return image.png();
  const quality = Number(params.quality ?? params.jpeg_quality ?? DEFAULT_JPEG_QUALITY);
  if (formatOf(task) === 'webp') return image.webp(params.quality ? { quality } : { lossless: true });
  return image.jpeg({ quality, chromaSubsampling: quality > 90 ? '4:4:4' : '4:2:0' });
}

function formatOf({ target, params }: Task): 'png' | 'jpg' | 'webp' {
  if (target === 'webp') return target;
  return (target === 'zip' ? (params.image_format ?? 'png') : target) === 'png' ? 'png' : 'jpg';
}

function dpiOf({ params }: Task): number {
  return Number(params.dpi ?? DEFAULT_PAGE_DPI);
}

/** The pixels of the largest of these pages, which are in order. Refuses one past the limit before it is drawn. */
async function measureLargest(task: Task, pdf: Pdf, pages: number[]): Promise<number> {
  const { stdout } = await run(task, 'pdfinfo', ['-f', `${pages[0]}`, '-l', `${pages.at(-1)}`, pdf.path]);
  const wanted = new Set(pages);
  const scale = dpiOf(task) / POINTS_PER_INCH;
  let largest = 1;
  for (const [, page, width, height] of stdout.matchAll(/^Page +(\d+) size: +(\S+) x (\S+) pts/gm)) {
    if (!wanted.has(Number(page))) continue;
    const [across, down] = [Math.ceil(Number(width) * scale), Math.ceil(Number(height) * scale)];
    const [pixels, format] = [across * down, formatOf(task)];
    if (pixels > task.limits.pixels) {
      const message = `Page ${page} would have ${pixels} pixels, and the limit is ${task.limits.pixels}. Lower dpi.`;
      throw new ConversionFailure('limit_exceeded', message);
    }
    if (Math.max(across, down) > LONGEST_SIDE[format]) {
      const message = `Page ${page} would be longer than the ${LONGEST_SIDE[format]} pixels that ${format} holds.`;
      throw new ConversionFailure('limit_exceeded', `${message} Lower dpi, or choose png.`);
    }
    largest = Math.max(largest, pixels);
  }
  return largest;
}
