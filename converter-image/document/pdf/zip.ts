/** A zip with a file for each page, named so that they sort in order. */
import { createWriteStream } from 'node:fs';
import { Writable } from 'node:stream';
import { Uint8ArrayReader, ZipWriter } from '@zip.js/zip.js';
import { ConversionFailure, type Task } from '../../engine.ts';
import type { Pdf } from './open.ts';

export interface PageFile {
  page: number;
  bytes: Buffer;
}

export async function zipPages(task: Task, pdf: Pdf, ending: string, files: AsyncIterable<PageFile>): Promise<void> {
  const file = createWriteStream(task.output);
  const zip = new ZipWriter(Writable.toWeb(file), { level: 0, useWebWorkers: false, dataDescriptor: false });
  const digits = Math.max(3, String(pdf.pageCount).length);
  let [done, size] = [0, 0];
  try {
    for await (const { page, bytes } of files) {
      size += bytes.length;
      if (size > task.limits.outputBytes) throw tooLarge(ending);
      await zip.add(`page-${String(page).padStart(digits, '0')}.${ending}`, new Uint8ArrayReader(bytes));
      const share = ++done / pdf.pages.length;
      task.progress(task.source === 'pdf' ? share : 0.5 + share / 2);
    }
    await zip.close();
    task.describeOutput({ entries: done });
  } finally {
    file.destroy();
  }
}

function tooLarge(ending: string): ConversionFailure {
  const message =
    ending === 'pdf'
      ? 'The pages are too large. Set page_range.'
      : 'The images are too large. Lower dpi, or set page_range.';
  return new ConversionFailure('limit_exceeded', message);
}
