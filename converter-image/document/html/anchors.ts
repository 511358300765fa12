/** The engines forget the `id` of most elements, so each place that a link leads to gets an anchor that they keep. */
import { unescape } from 'node:querystring';
import { defaultTreeAdapter as tree } from 'parse5';
import { attribute, closest, create, type Element, elementsOf, nodesOf, type Page, parentOf, replace } from './dom.ts';

const KEEP_THEIR_ID = /^(h[1-6]|span)$/;

/** By `id`, or by the `name` of an anchor. The first of a name counts. */
export function placesOf(page: Page): Map<string, Element> {
  const named = elementsOf(page).flatMap((element) => {
    const names = [attribute(element, 'id'), element.tagName === 'a' ? attribute(element, 'name') : undefined];
    return names.filter((name) => name !== undefined).map((name) => [name, element] as const);
  });
  return new Map(named.toReversed());
}

/** Puts the anchor where the place's content starts. */
export function addAnchor(place: Element, id: string): void {
  const first = nodesOf(place).find((node) =>
    tree.isTextNode(node) ? /\S/.test(node.value) : node.nodeName === 'img',
  );
  const start = (first && closest(parentOf(first), 'pre', 'code', 'math', 'a')) ?? first;
  const anchor = create('span', { id });
  if (start) replace(start, anchor, start);
  else if (place.tagName === 'body') tree.appendChild(place, anchor);
  else replace(place, anchor, place);
}

export function anchorLinkedPlaces(page: Page): void {
  const places = placesOf(page);
  for (const link of elementsOf(page, 'a')) {
    const href = attribute(link, 'href');
    const name = href?.startsWith('#') ? unescape(href.slice(1)) : '';
    const place = places.get(name);
    if (!place || KEEP_THEIR_ID.test(place.tagName)) continue;
    places.delete(name);
    place.attrs = place.attrs.filter((entry) => entry.value !== name || !['id', 'name'].includes(entry.name));
    addAnchor(place, name);
  }
}
