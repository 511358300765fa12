import { open } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import { spansOf } from '../../../core/catalog/page-range.ts';
import type { Task } from '../../engine.ts';
import { run } from '../../run.ts';
import { damaged, textless } from '../failures.ts';
import { inReadingOrder } from './columns.ts';
import { withoutComments } from './comments.ts';
import type { Pdf } from './open.ts';
import { MAX_STAMP_LETTERS, warnOfScans } from './scans.ts';

/** A form feed within a line is a glyph of a font that names no letters. */
const AFTER_PAGE = /(?<=(?:^|[\n\f])\f)/;

export async function extractText(task: Task, pdf: Pdf): Promise<void> {
  const path = await withoutComments(task, pdf.path);
  await using output = await open(task.output, 'w');
  const letters = new Map<number, number>();
  for (const { first, last } of spansOf(pdf.pages)) {
    const consume = async (stdout: Readable): Promise<void> => {
      let page = first;
      for await (const text of pagesIn(stdout)) {
        await output.writeFile(inReadingOrder(text));
        letters.set(Math.min(page++, last), text.replaceAll(/\s/g, '').length);
        task.progress(letters.size / pdf.pages.length);
      }
    };
    const args = ['-layout', '-cropbox', '-enc', 'UTF-8', '-f', `${first}`, '-l', `${last}`, path, '-'];
    const { exitCode } = await run(task, 'pdftotext', args, { consume });
    if (exitCode !== 0) throw damaged(task);
  }
  if (letters.values().every((count) => count === 0)) throw textless(task);
  const sparse = pdf.pages.filter((page) => (letters.get(page) ?? 0) <= MAX_STAMP_LETTERS);
  await warnOfScans(task, path, sparse);
}

/** Each page with the form feed that ends it. */
async function* pagesIn(stdout: Readable): AsyncGenerator<string> {
  let rest = '';
  for await (const chunk of stdout.setEncoding('utf8') as AsyncIterable<string>) {
    const pages = (rest + chunk).split(AFTER_PAGE);
    rest = pages.pop() ?? '';
    yield* pages;
  }
  if (rest) yield rest;
}
