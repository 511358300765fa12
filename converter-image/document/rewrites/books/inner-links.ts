/**
 * Pandoc joins a book's pages, but follows a link only if it is a bare file name, and only to some elements. So each
 * place that a link leads to gets an anchor that is unique in the book. `book-links.lua` knows their names.
 */
import { unescape } from 'node:querystring';
import { addAnchor, placesOf } from '../../html/anchors.ts';
import { attribute, type Element, elementsOf, type Page, setAttribute } from '../../html/dom.ts';
import { resolvePart } from './package.ts';

export function joinInnerLinks(pages: Map<string, Page>): void {
  const places = new Map(
    [...pages].map(([name, page]) => [name, { named: placesOf(page), start: elementsOf(page, 'body')[0] }]),
  );
  const anchors = new Map<Element, string>();
  for (const [name, page] of pages) {
    for (const link of elementsOf(page, 'a')) {
      const href = attribute(link, 'href');
      const part = href === undefined ? undefined : resolvePart(href, name);
      if (part === undefined) continue;
      const { named, start } = places.get(part) ?? {};
      const place = named?.get(unescape(href?.split('#')[1] ?? '')) ?? start;
      if (place && !anchors.has(place)) anchors.set(place, `place-${anchors.size + 1}`);
      // A link to a part that the output will not have leaves its words.
      if (place) setAttribute(link, 'href', `#${anchors.get(place)}`);
      else link.tagName = 'span';
    }
  }
  for (const [place, id] of anchors) addAnchor(place, id);
}
