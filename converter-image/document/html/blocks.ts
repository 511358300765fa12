/** Keeps apart the text that a browser sets apart. */
import { defaultTreeAdapter as tree } from 'parse5';
import type { StyleOf } from './cascade.ts';
import {
  attribute,
  type Child,
  closest,
  create,
  type Element,
  elementsOf,
  nodesOf,
  type Page,
  parentOf,
  replace,
  textOf,
} from './dom.ts';

/** Of these an engine would keep only a part, or only these, or run their text together. */
const PLAIN_BLOCKS =
  'main figure figcaption article section aside nav header footer details summary noscript object form fieldset legend dialog hgroup search'.split(
    ' ',
  );
const BLOCKS = ['div', 'p', 'table', 'ul', 'ol', 'h1', 'h2', 'h3', 'h4', 'h5', 'h6'];
const INLINES = ['span', 'a', 'label', 'b', 'strong', 'i', 'em', 'small', 'time'];

export function keepBlocksApart(page: Page, styleOf: StyleOf): void {
  for (const element of elementsOf(page, ...PLAIN_BLOCKS)) element.tagName = 'div';
  for (const code of elementsOf(page, 'pre')) endLines(code, styleOf);
  for (const element of elementsOf(page, ...INLINES)) {
    const parent = parentOf(element);
    if (!parent || closest(parent, 'pre')) continue;
    if (/flex|grid/.test(styleOf(parent).display ?? '')) replace(element, ' ', element, ' ');
    else if (styleOf(element).display === 'block' && !styleOf(element).float) giveItsOwnLine(element, parent);
  }
}

/** Pandoc drops a link that holds blocks, like a card or an e-mail's button. */
export function moveLinksIntoBlocks(page: Page): void {
  for (const link of elementsOf(page, 'a')) {
    const href = attribute(link, 'href');
    if (href === undefined || elementsOf(link, ...BLOCKS).length === 0) continue;
    const shown = nodesOf(link).filter(
      (node) => node.nodeName === 'img' || (node.nodeName === '#text' && !isBlank(node)),
    );
    for (const node of shown.toArray()) {
      const inner = create('a', { href });
      replace(node, inner);
      tree.appendChild(inner, node);
    }
    link.tagName = 'div';
    link.attrs = link.attrs.filter(({ name }) => name === 'id');
  }
}

/** Highlighters make a block of each line of code, with or without a line end of its own. */
function endLines(code: Element, styleOf: StyleOf): void {
  const isLine = (element: Element): boolean =>
    element.tagName === 'div' || (element.tagName === 'span' && styleOf(element).display === 'block');
  for (const line of elementsOf(code).filter(isLine)) {
    const siblings = line.parentNode?.childNodes ?? [];
    const next = siblings[siblings.indexOf(line) + 1];
    const isEnded = textOf(line).endsWith('\n') || line.childNodes.at(-1)?.nodeName === 'br';
    line.tagName = 'span';
    if (next && !isEnded && !textOf(next).startsWith('\n')) tree.insertText(line, '\n');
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
