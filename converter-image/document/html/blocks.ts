/** Keeps apart the text that a browser sets apart. */
import type { StyleOf } from './cascade.ts';
import { type Child, closest, create, type Element, elementsOf, type Page, parentOf, replace, textOf } from './dom.ts';

/** Of these an engine would keep only a part, or only these, or run their text together. */
const PLAIN_BLOCKS =
  'main figure figcaption article section aside nav header footer details summary noscript object form fieldset legend dialog hgroup search'.split(
    ' ',
  );
const INLINES = ['span', 'a', 'label', 'b', 'strong', 'i', 'em', 'small', 'time'];

export function keepBlocksApart(page: Page, styleOf: StyleOf): void {
  for (const element of elementsOf(page, ...PLAIN_BLOCKS)) element.tagName = 'div';
  for (const element of elementsOf(page, ...INLINES)) {
    const parent = parentOf(element);
    if (!parent || closest(parent, 'pre')) continue;
    if (/flex|grid/.test(styleOf(parent).display ?? '')) replace(element, ' ', element, ' ');
    else if (styleOf(element).display === 'block' && !styleOf(element).float) giveItsOwnLine(element, parent);
  }
}

function giveItsOwnLine(element: Element, { childNodes }: Element): void {
  const breakTowards = (step: 1 | -1): Element[] => {
    let at = childNodes.indexOf(element) + step;
    while (isBlank(childNodes[at])) at += step;
    return at in childNodes && childNodes[at]?.nodeName !== 'br' ? [create('br')] : [];
  };
  replace(element, ...breakTowards(-1), element, ...breakTowards(1));
}

function isBlank(node: Child | undefined): boolean {
  return node !== undefined && node.nodeName !== 'br' && !/\S/.test(textOf(node));
}
