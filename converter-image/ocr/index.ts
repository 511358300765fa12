/** The preset `ocr`: an image becomes a PDF, each scanned page gets a layer of text, and the rest is any PDF's route. */
import { confirmOutput } from '../document/confirm.ts';
import { describePages, writePages } from '../document/pdf/index.ts';
import { mergePdfs } from '../document/pdf/merge/index.ts';
import { choosePages, openPdf, refuseTooManyPages } from '../document/pdf/open.ts';
import { withRealPages } from '../document/pdf/placeholders.ts';
import type { StartEngine, Task } from '../engine.ts';
import { startEngine as startImageEngine } from '../image/index.ts';
import { imageAsPdf } from './images.ts';
import { readScans } from './pages.ts';
import { checkLanguage, findTesseract, type Tesseract } from './tesseract.ts';
import { withTextLayer } from './text-layer.ts';

export const startEngine: StartEngine = async (setup) => {
  const [images, tesseract] = await Promise.all([startImageEngine(setup), findTesseract(setup.home)]);
  return {
    async convert(task: Task): Promise<void> {
      checkLanguage(task, tesseract);
      if (task.inputs && task.source === 'pdf') await mergePdfs(task);
      await recognise(task, task.source === 'pdf' ? task.input : await imageAsPdf(task, images), tesseract);
      confirmOutput(task);
    },
  };
};

async function recognise(task: Task, source: string, { font }: Tesseract): Promise<void> {
  const opened = await openPdf(task, source);
  const pdf = choosePages(task, task.target === 'pdf' ? opened : await withRealPages(task, opened));
  refuseTooManyPages(task, pdf);
  describePages(task, pdf.pageCount);
  task.progress(0);
  const readings = await readScans(task, pdf);
  const path = await withTextLayer(task, pdf.path, readings, font);
  // Beside the reading, which has reported its progress, the writing takes no time.
  await writePages({ ...task, progress() {} }, { ...pdf, path, recognised: readings.map(({ page }) => page) });
}
