/** A book's pages are web pages, and get the same care. Their stylesheets and their links span the whole book. */
import { serialize } from 'parse5';
import type { Task } from '../../../engine.ts';
import { damaged } from '../../failures.ts';
import { elementsOf, type Page } from '../../html/dom.ts';
import { isolator } from '../../html/isolate.ts';
import { parsePage } from '../../html/parse.ts';
import { embedImages, embedStylesheets, type Find } from '../../html/resources.ts';
import type { Parts } from '../parts.ts';
import { joinInnerLinks } from './inner-links.ts';
import { pagesOf, readMarkup, resolvePart } from './package.ts';

/** Covers and full-page pictures are wrapped in SVG, to scale with the screen. */
const WRAPPED_PICTURE = /<svg\b[^<>]*>\s*<image\b[^<>]*?href=("[^"]*")[^<>]*>\s*(?:<\/image>\s*)?<\/svg>/g;

export async function showPages(parts: Parts, task: Task): Promise<void> {
  const names = new Set(parts.names());
  const find: Find = async (link, base) => {
    const address = resolvePart(link, base);
    return address && names.has(address) ? { address, bytes: await parts.read(address) } : undefined;
  };
  const isolate = isolator({ target: task.target, warn: task.warn.bind(task), keepImageLinks: true });
  const pages = new Map<string, Page>();
  for (const name of await pagesOf(parts)) {
    if (!names.has(name)) throw damaged(task);
    const page = parsePage(
      (await readMarkup(parts, name)).replaceAll(WRAPPED_PICTURE, '<img src=$1 alt=""/>'),
      false,
      true,
    );
    await embedStylesheets(page, name, find);
    await embedImages(elementsOf(page, 'image'), name, find);
    isolate(page);
    pages.set(name, page);
  }
  joinInnerLinks(pages);
  for (const [name, page] of pages) parts.write(name, serialize(page));
}
