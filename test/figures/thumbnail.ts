/** A thumbnail of 500 pages against one of their first page alone, in turns, so that both meet the same load. */
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { startEngine } from '../../converter-image/document/index.ts';
import { scratch } from '../support/engine.ts';
import { median } from './corpus.ts';

const [PAGES, ROUNDS] = [500, 21];

const qpdf = (...args) => spawnSync('qpdf', args, { encoding: 'utf8' }).stdout;

export async function thumbnail(figures) {
  const { convert } = await figures.useEngine(startEngine);
  const folder = await scratch(figures);
  const [all, long, short] = ['all', 'long', 'short'].map((name) => join(folder, `${name}.pdf`));
  qpdf('--empty', '--pages', ...figures.pdfs.filter((path) => Number(qpdf('--show-npages', path))), '--', all);
  const count = Number(qpdf('--show-npages', all));
  const range = Array.from({ length: PAGES }, (_, index) => 1 + (index % count));
  qpdf('--empty', '--pages', all, range.join(), '--', long);
  qpdf('--empty', '--pages', all, '1', '--', short);

  const times = new Map([long, short].map((path) => [path, []]));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [input, taken] of times) {
      const start = performance.now();
      // The engine reads the file where it lies, as copying it would be the transfer.
      await convert(Buffer.alloc(0), 'pdf', 'jpg', { preset: 'thumbnail', input });
      taken.push(performance.now() - start);
    }
  }
  const [many, one] = [...times.values()].map(median);
  const figure = `${(many / one).toFixed(2)} (${many.toFixed(0)} ms and ${one.toFixed(0)} ms)`;
  figures.report(`Thumbnail, time for ${PAGES} pages over that for one`, figure, many <= 2 * one);
}
