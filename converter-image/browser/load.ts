/** Brings a page to the state in which it is printed or drawn. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import { ADDRESS } from '../document/html/links.ts';
import { ConversionFailure, type Task } from '../engine.ts';
import { warnOfBlankLetters } from './glyphs.ts';
import { showFinalState, survey, type Survey, untilQuiet } from './in-page.js';
import type { Site } from './site.ts';

/** The page's clock is wound on by this much, so that what it puts off is done without the wait. */
const WOUND_ON_MS = 3000;
const QUIET_MS = 250;

export async function load(tab: Page, site: Site, task: Task, settleSeconds: number): Promise<void> {
  if (!task.params.scripts) return open(tab, site, task);
  const over = new AbortController();
  const deadline = sleep(settleSeconds * 1000, undefined, { signal: over.signal }).then(() => {
    const advice = 'Convert it without scripts, or make them come to an end.';
    throw new ConversionFailure('timeout', `The page's scripts were still busy after ${settleSeconds} s. ${advice}`);
  });
  await Promise.race([deadline, open(tab, site, task)]).finally(() => over.abort());
}

async function open(tab: Page, site: Site, task: Task): Promise<void> {
  if (task.params.scripts) await tab.clock.install();
  await tab.goto(ADDRESS, { waitUntil: 'commit' });
  await tab.waitForLoadState();
  if (task.params.scripts) await runScripts(tab, site, task);
  await tab.evaluate(showFinalState);
}

async function runScripts(tab: Page, site: Site, task: Task): Promise<void> {
  // This rejects with an error that one of the page's timers threw, after it has run them all.
  const errors: unknown[] = await tab.clock.runFor(WOUND_ON_MS).then(
    () => [],
    (error: unknown) => [error],
  );
  do await tab.evaluate(untilQuiet, QUIET_MS);
  while (await site.answered());
  const [first] = [...(await tab.pageErrors()), ...errors];
  if (!(first instanceof Error)) return;
  const [reason] = first.message.replace(/^clock\.runFor: /, '').split('\n');
  task.warn('content_omitted', `A script of the page failed, so what it would add may be missing: ${reason}`);
}

/** Measures the page, and warns of what a reader would see in a browser and will not in the output. */
export async function inspect(tab: Page, task: Task): Promise<Survey> {
  const found = await tab.evaluate(survey);
  if (found.hasScripts && !task.params.scripts && task.source === 'html') {
    task.warn('content_omitted', "The page's scripts did not run, so what they would add is missing. Set scripts.");
  }
  if (found.hasMedia) task.warn('content_omitted', 'The output lacks the videos, sound or embedded files of the page.');
  if (!found.hasOwnFonts) await warnOfBlankLetters(task, found.letters);
  return found;
}
