/** All that a page can reach. Chromium has no network, so every request of a tab is answered here. */
import type { Page, Request, Route } from 'playwright-core';
import { ADDRESS, type Kind, type Links, linkTo } from '../document/html/links.ts';
import { warnOfLinks } from '../document/missing-links.ts';
import type { Task } from '../engine.ts';
import { stayOnPage } from './in-page.js';

const LEAVING = 'Not allowed to leave for';
/** What is refused before it becomes a request shows only in the console. */
const REFUSED = new RegExp(`^(?:Not allowed to load local resource|${LEAVING}): (.+)`);
const MAX_REMEMBERED = 1000;
const KINDS: Record<string, Kind> = { image: 'images', stylesheet: 'stylesheets', font: 'fonts', script: 'scripts' };

type Answer = Parameters<Route['fulfill']>[0];

export interface Site {
  /** Resolves once every request has its answer, to whether any had to be waited for. */
  answered(): Promise<boolean>;
  /** Names what the page asked for in vain. */
  warnOfMissing(task: Pick<Task, 'warn'>): void;
}

/** A later call for the same tab takes the place of an earlier one. */
export async function serve(tab: Page, html: string, scripts: boolean, links?: Links): Promise<Site> {
  const missing = new Map<string, string>();
  const pending = new Set<Promise<void>>();
  /** A fetch that fails the conversion, and not only its link. */
  let fault: unknown;
  let isServed = false;

  function miss(address: string, type = ''): void {
    if (missing.size < MAX_REMEMBERED) missing.set(linkTo(address) || '/', KINDS[type] ?? 'files');
  }

  /** Gives nothing for what the page may not have. */
  async function answer(request: Request): Promise<Answer> {
    if (request.url() !== ADDRESS || isServed) return links && linked(request, links);
    isServed = true;
    return { contentType: 'text/html; charset=utf-8', body: html };
  }

  async function handle(route: Route, request: Request): Promise<void> {
    const found = await answer(request).catch((error: unknown) => void (fault ??= error));
    if (!found) miss(request.url(), request.resourceType());
    // After any other error, Chromium would show a page of its own in the place of this one, or in a frame.
    // Either call fails if the page has dropped the request meanwhile, or is closed.
    await (found ? route.fulfill(found) : route.abort('aborted')).catch(() => {});
  }

  await tab.context().route('**/*', (route, request) => {
    const handling = handle(route, request).finally(() => pending.delete(handling));
    pending.add(handling);
    return handling;
  });
  if (scripts) await tab.addInitScript(stayOnPage, LEAVING);
  tab.on('websocket', (socket) => miss(socket.url()));
  tab.on('requestfailed', (request) => miss(request.url(), request.resourceType()));
  tab.on('console', (line) => {
    const address = REFUSED.exec(line.text())?.[1];
    if (address) miss(address);
  });

  return {
    async answered() {
      const hasWaited = (await Promise.all(pending)).length > 0;
      if (fault) throw fault;
      return hasWaited;
    },
    warnOfMissing(task) {
      const addresses = [...missing.keys()].filter((address) => !/^(data|blob):/.test(address));
      for (const [kind, alike] of Map.groupBy(addresses, (address) => missing.get(address) ?? ''))
        warnOfLinks({ ...task, links }, kind, alike);
    },
  };
}

async function linked(request: Request, links: Links): Promise<Answer> {
  const type = request.resourceType();
  if (request.method() !== 'GET' || type === 'media' || isLeaving(request)) return undefined;
  const found = await links.find(KINDS[type] ?? 'files', linkTo(request.url()));
  if (!found) return undefined;
  // A stylesheet's links are relative to where it has moved, and a redirect would not be answered here.
  if (type === 'stylesheet' && found.address !== request.url())
    return { contentType: 'text/css', body: `@import ${JSON.stringify(found.address)};` };
  const isText = type === 'stylesheet' || type === 'script';
  return { contentType: isText ? `${found.type}; charset=utf-8` : found.type, body: found.bytes };
}

/** A frame may show another page, and the tab may not. */
function isLeaving(request: Request): boolean {
  try {
    return request.isNavigationRequest() && !request.frame().parentFrame();
  } catch {
    // A new window has no frame yet.
    return true;
  }
}
