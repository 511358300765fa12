/** All that a page can reach. Chromium has no network, so every request of a tab is answered here. */
import type { Page, Request, Route } from 'playwright-core';
import { warnOfLinks } from '../document/missing-links.ts';
import type { Task } from '../engine.ts';
import { stayOnPage } from './in-page.js';

/** Where the page stands. A web address, as a page at a `file:` address may read other files. */
export const ADDRESS = 'http://page.invalid/';

const LEAVING = 'Not allowed to leave for';
/** What is refused before it becomes a request shows only in the console. */
const REFUSED = new RegExp(`^(?:Not allowed to load local resource|${LEAVING}): (.+)`);
const MAX_REMEMBERED = 1000;
const KINDS: Record<string, string> = { image: 'images', stylesheet: 'stylesheets', font: 'fonts', script: 'scripts' };

type Answer = Parameters<Route['fulfill']>[0];

export interface Site {
  /** Names what the page asked for in vain. */
  warnOfMissing(task: Pick<Task, 'warn'>): void;
}

/** A later call for the same tab takes the place of an earlier one. */
export async function serve(tab: Page, html: string, scripts: boolean): Promise<Site> {
  const missing = new Map<string, string>();
  let isServed = false;

  function miss(address: string, type = ''): void {
    if (missing.size < MAX_REMEMBERED) missing.set(address.replace(ADDRESS, '') || '/', KINDS[type] ?? 'files');
  }

  /** Gives nothing for what the page may not have. */
  function answer(request: Request): Answer {
    if (request.url() !== ADDRESS || isServed) return undefined;
    isServed = true;
    return { contentType: 'text/html; charset=utf-8', body: html };
  }

  await tab.context().route('**/*', (route, request) => {
    const found = answer(request);
    if (found) return route.fulfill(found);
    miss(request.url(), request.resourceType());
    // After any other error, Chromium would show a page of its own in the place of this one, or in a frame.
    return route.abort('aborted');
  });
  if (scripts) await tab.addInitScript(stayOnPage, LEAVING);
  tab.on('websocket', (socket) => miss(socket.url()));
  tab.on('requestfailed', (request) => miss(request.url(), request.resourceType()));
  tab.on('console', (line) => {
    const address = REFUSED.exec(line.text())?.[1];
    if (address) miss(address);
  });

  return {
    warnOfMissing(task) {
      const addresses = [...missing.keys()].filter((address) => !/^(data|blob):/.test(address));
      for (const [kind, alike] of Map.groupBy(addresses, (address) => missing.get(address) ?? ''))
        warnOfLinks(task, kind, alike);
    },
  };
}
