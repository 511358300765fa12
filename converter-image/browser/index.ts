/** Prints web pages, Markdown and e-mail with Chromium, and draws web pages. */
import type { Page } from 'playwright-core';
import { mayLink } from '../../core/catalog/assets.ts';
import { isScreenshot } from '../../core/catalog/browser.ts';
import { confirmOutput } from '../document/confirm.ts';
import { ADDRESS, Links } from '../document/html/links.ts';
import type { Engine, EngineSetup, Task } from '../engine.ts';
import { Chromium } from './chromium.ts';
import { fitForPaper, type Survey } from './in-page.js';
import { inspect, load } from './load.ts';
import { writePrinted } from './pdf.ts';
import { PAPER_VIEWPORT, print } from './print.ts';
import { screenshot, viewportOf, writeImage } from './screenshot.ts';
import { serve } from './site.ts';
import { pageOf } from './source.ts';

const SETTLE_SECONDS = 30;
const PRIMER = '<h1>Heading</h1><table style="font-family: sans-serif"><tr><th>Head<td>cell</table>';

export async function startEngine({ home, warm }: EngineSetup, settleSeconds = SETTLE_SECONDS): Promise<Engine> {
  const chromium = new Chromium(home);
  if (warm) await chromium.prepare(prime);
  return {
    async convert(task: Task): Promise<void> {
      const html = await pageOf(task);
      task.progress(0);
      const scripts = task.params.scripts === true;
      const { bytes, content } = await chromium.withTab(scripts, task.signal, (tab) =>
        render(tab, task, html, settleSeconds),
      );
      await (isScreenshot(task) ? writeImage(task, bytes) : writePrinted(task, bytes, content.properties));
      confirmOutput(task);
    },
    close: () => chromium.stop(),
  };
}

interface Rendered {
  /** A PNG for a screenshot, and otherwise a PDF. */
  bytes: Buffer;
  content: Survey;
}

async function render(tab: Page, task: Task, html: string, settleSeconds: number): Promise<Rendered> {
  const onPaper = !isScreenshot(task);
  const [site] = await Promise.all([
    serve(tab, html, task.params.scripts === true, mayLink(task.source) ? new Links(task) : undefined),
    tab.setViewportSize(onPaper ? PAPER_VIEWPORT : viewportOf(task)),
    tab.emulateMedia({ media: onPaper ? 'print' : 'screen' }),
  ]);
  await load(tab, site, task, settleSeconds);
  if (onPaper) await tab.evaluate(fitForPaper);
  const content = await inspect(tab, task);
  const bytes = await (onPaper ? print(tab, task, content) : screenshot(tab, task, content));
  await site.answered();
  site.warnOfMissing(task);
  return { bytes, content };
}

/** The first page at an address starts a process, which loads its fonts and its printing code at their first use. */
async function prime(tab: Page): Promise<void> {
  await serve(tab, PRIMER, false);
  await tab.goto(ADDRESS);
  await tab.pdf({ tagged: true });
}
