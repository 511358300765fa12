/**
 * Pages of prose are drawn as grey JPEG scans of 300 dpi, whose true text is the page's own. Remold reads them as one
 * PDF, and bare Tesseract reads their images one after another.
 */
import { execFileSync, spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { startEngine as startImageEngine } from '../../converter-image/image/index.ts';
import { startEngine } from '../../converter-image/ocr/index.ts';
import { scratch } from '../support/engine.ts';

const [PAGES, PROSE_WORDS] = [12, 300];

const textOf = (path, page) =>
  spawnSync('pdftotext', ['-f', `${page}`, '-l', `${page}`, path, '-'], { encoding: 'utf8' }).stdout;
const wordsOf = (text) => text.normalize('NFKC').match(/[\p{L}\p{N}]+/gu) ?? [];
const lettersIn = (words) => words.join('').length;

export async function ocr(figures) {
  const pdfs = figures.pdfs
    .values()
    .filter((pdf) => textOf(pdf, 1).match(/\b[a-z]{2,}\b/g)?.length >= PROSE_WORDS)
    .take(PAGES)
    .toArray();
  if (pdfs.length === 0) return figures.report('OCR', 'no PDF begins with a page of prose', false);
  const { scan, images } = await scanOf(figures, pdfs);
  const { convert } = await figures.useEngine(startEngine, { classes: ['ocr'] });
  const start = performance.now();
  const output = await convert(scan, 'pdf', 'pdf', { preset: 'ocr' });
  const middle = performance.now();
  // With its own threads, Tesseract is slower on few cores.
  const env = { ...process.env, OMP_THREAD_LIMIT: '1' };
  for (const image of images) execFileSync('tesseract', [image, image, 'pdf'], { env, stdio: 'pipe' });
  const [ours, bare] = [middle - start, performance.now() - middle].map((time) => time / 1000);

  const truths = pdfs.map((pdf) => wordsOf(textOf(pdf, 1)));
  const right = truths.flatMap((truth, index) => {
    const read = Map.groupBy(wordsOf(textOf(output, index + 1)), (word) => word);
    return truth.filter((word) => read.get(word)?.pop());
  });
  const share = lettersIn(right) / lettersIn(truths.flat());
  const growth = statSync(output).size / statSync(scan).size;
  const time = `${(ours / bare).toFixed(2)} (${ours.toFixed(1)} s and ${bare.toFixed(1)} s)`;
  figures.report(
    `OCR, letters in rightly read words on ${pdfs.length} pages`,
    `${(100 * share).toFixed(1)}%`,
    share >= 0.98,
  );
  figures.report("OCR, size over the scan's", growth.toFixed(2), growth < 1.5);
  figures.report("OCR, time over bare Tesseract's", time, ours <= bare);
}

async function scanOf(figures, pdfs) {
  const { convert } = await figures.useEngine(startImageEngine);
  const folder = await scratch(figures);
  const [images, pages, scan] = [[], [], join(folder, 'scan.pdf')];
  for (const [index, pdf] of pdfs.entries()) {
    execFileSync('pdftoppm', ['-r', '300', '-gray', '-jpeg', '-singlefile', pdf, join(folder, `${index}`)]);
    images.push(join(folder, `${index}.jpg`));
    pages.push(await convert(images.at(-1), 'jpg', 'pdf', { preset: 'lossless' }));
  }
  execFileSync('qpdf', ['--empty', '--pages', ...pages, '--', scan]);
  return { scan, images };
}
