/** Draws the pages of a PDF. Poppler's own PNG writer takes longer than its drawing, so sharp encodes. */
import { createWriteStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Writable } from 'node:stream';
import { Uint8ArrayReader, ZipWriter } from '@zip.js/zip.js';
import sharp, { type Sharp } from 'sharp';
import { DEFAULT_JPEG_QUALITY, DEFAULT_PAGE_DPI } from '../../../core/catalog/document.ts';
import { type Span, spansOf } from '../../../core/catalog/page-range.ts';
import { ConversionFailure, type Task } from '../../engine.ts';
import { run } from '../../run.ts';
import { damaged } from '../failures.ts';
import { type Pdf, refuseTooManyPages } from './open.ts';

/** How much one pdftoppm draws before it is encoded. This bounds the disk that raw pages take. */
const BATCH_PIXELS = 20e6;
const POINTS_PER_INCH = 72;

// The cache goes by path, and would keep pages of one conversion for the next.
sharp.cache(false);
// Pages are encoded side by side, a thread each.
sharp.concurrency(1);

export async function drawPage(task: Task, pdf: Pdf): Promise<void> {
  const [page = 1] = pdf.pages;
  await measureLargest(task, pdf, [page]);
  await draw(task, pdf, { first: page, last: page });
  const { width, height } = await encode(task, pdf, page).toFile(task.output);
  task.describeOutput({ width, height });
}

export async function zipPages(task: Task, pdf: Pdf): Promise<void> {
  refuseTooManyPages(task, pdf);
  const pages = pdf.pages.toSorted((a, b) => a - b);
  const perBatch = Math.min(BATCH_PIXELS / (await measureLargest(task, pdf, pages)), pages.length / task.threads);
  const file = createWriteStream(task.output);
  const zip = new ZipWriter(Writable.toWeb(file), { level: 0, useWebWorkers: false, dataDescriptor: false });
  const digits = Math.max(3, String(pdf.pageCount).length);
  let [done, bytes] = [0, 0];
  try {
    for await (const { page, image } of drawInOrder(task, pdf, batchesOf(pages, Math.ceil(perBatch)))) {
      bytes += image.length;
      if (bytes > task.limits.outputBytes) {
        throw new ConversionFailure('limit_exceeded', 'The images are too large. Lower dpi, or set page_range.');
      }
      await zip.add(`page-${String(page).padStart(digits, '0')}.${formatOf(task)}`, new Uint8ArrayReader(image));
      const drawn = ++done / pages.length;
      task.progress(task.source === 'pdf' ? drawn : 0.5 + drawn / 2);
    }
    await zip.close();
    task.describeOutput({ entries: done });
  } finally {
    file.destroy();
  }
}

interface Drawn {
  page: number;
  image: Buffer;
}

/** Keeps `task.threads` batches under way, and gives their pages in order. */
async function* drawInOrder(task: Task, pdf: Pdf, batches: Required<Span>[]): AsyncGenerator<Drawn> {
  const abandon = new AbortController();
  const lane = { ...task, signal: AbortSignal.any([task.signal, abandon.signal]) };
  const underWay: Promise<Drawn[]>[] = [];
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

async function drawBatch(task: Task, pdf: Pdf, batch: Required<Span>): Promise<Drawn[]> {
  await draw(task, pdf, batch);
  const drawn: Drawn[] = [];
  for (let page = batch.first; page <= batch.last; page++) {
    task.signal.throwIfAborted();
    drawn.push({ page, image: await encode(task, pdf, page).toBuffer() });
    await rm(rawPath(task, pdf, page));
  }
  return drawn;
}

function batchesOf(pages: number[], size: number): Required<Span>[] {
  const starts = Array.from({ length: Math.ceil(pages.length / size) }, (_, index) => index * size);
  return starts.flatMap((start) => spansOf(pages.slice(start, start + size)));
}

async function draw(task: Task, pdf: Pdf, { first, last }: Required<Span>): Promise<void> {
  const args = ['-tiff', '-cropbox', '-r', `${dpiOf(task)}`, '-f', `${first}`, '-l', `${last}`, pdf.path, 'raw'];
  const { exitCode } = await run(task, 'pdftoppm', args);
  if (exitCode !== 0) throw damaged(task);
}

function rawPath(task: Task, pdf: Pdf, page: number): string {
  return join(task.directory, `raw-${String(page).padStart(String(pdf.pageCount).length, '0')}.tif`);
}

function encode(task: Task, pdf: Pdf, page: number): Sharp {
  const { params } = task;
  const image = sharp(rawPath(task, pdf, page), { limitInputPixels: false }).withDensity(dpiOf(task));
  if (params.grayscale) image.toColourspace('b-w');
  if (formatOf(task) === 'png') return image.png();
  const quality = Number(params.quality ?? params.jpeg_quality ?? DEFAULT_JPEG_QUALITY);
  return image.jpeg({ quality, chromaSubsampling: quality > 90 ? '4:4:4' : '4:2:0' });
}

function formatOf({ target, params }: Task): 'png' | 'jpg' {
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
    const pixels = Math.ceil(Number(width) * scale) * Math.ceil(Number(height) * scale);
    if (!wanted.has(Number(page))) continue;
    if (pixels > task.limits.pixels) {
      const message = `Page ${page} would have ${pixels} pixels, and the limit is ${task.limits.pixels}. Lower dpi.`;
      throw new ConversionFailure('limit_exceeded', message);
    }
    largest = Math.max(largest, pixels);
  }
  return largest;
}
