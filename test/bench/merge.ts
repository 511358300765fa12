/** A merge of many PDFs beside qpdf's own, which keeps no bookmarks, and the same at ten times the pages. */
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import pLimit from 'p-limit';
import { build, lines } from '../support/pdf-pages.ts';
import { until } from '../support/until.ts';
import { podProcesses } from '../support/workers.ts';
import { peakOfWorkers, ready, withClass } from './conversions.ts';
import { time } from './measure.ts';
import { stepsFor } from './steps.ts';

const FILES = 100;
const ROUNDS = 3;

export async function merge(bench) {
  const [one, ten] = [await measure(bench, 1), await measure(bench, 10)];
  bench.report.ratio(`A merge of ${FILES} one-page PDFs`, one.ours, one.bare);
  bench.report.ratio('A merge, time at 10 times the pages', ten.ours, one.ours, 10);
  bench.report.ratio('A merge, memory at 10 times the pages', [ten.peak], [one.peak], 10, 'MB');
}

async function measure(bench, pagesEach) {
  const steps = stepsFor({ ...bench.stack, url: bench.stack.url.replace(/v1$/, 'v2') });
  const paths = Array.from({ length: FILES }, (_, index) => join(bench.folder, `part-${index}.pdf`));
  const files = await pLimit(4).map(paths, async (path) => {
    const bytes = build(
      Array.from({ length: pagesEach }, (_, page) => lines(50, 750, ...Array(45).fill(`${path} ${page}`))),
    );
    await writeFile(path, bytes);
    return steps.upload(path, bytes);
  });
  const run = async () => assert.equal((await steps.join(files, 'pdf')).output.facts.pages, FILES * pagesEach);
  const qpdf = () => promisify(execFile)('qpdf', ['--empty', '--pages', ...paths, '--', join(bench.folder, 'all.pdf')]);
  const [ours, bare] = [[], []];
  await withClass(bench, 'document', { standby: 1 }, async () => {
    for (let round = 0; round < ROUNDS; round += 1) {
      await ready(bench, 'document', 1);
      ours.push(await time(run));
      await ready(bench, 'document', 1);
      bare.push(await time(qpdf));
    }
  });
  // A standby's LibreOffice would hide what the merge takes.
  await until(() => podProcesses(bench.stack).length === 0);
  return { ours, bare, peak: await peakOfWorkers(bench, run) };
}
