/** Finds and changes the elements of a parsed page. */
import { defaultTreeAdapter as tree, type DefaultTreeAdapterTypes as Dom, html } from 'parse5';

export type Element = Dom.Element;

export function replaceWithText(element: Element, text: string): void {
  if (element.parentNode) tree.insertTextBefore(element.parentNode, text, element);
  tree.detachNode(element);
}

export function create(tagName: string, attributes: Record<string, string>): Element {
  const attrs = Object.entries(attributes).map(([name, value]) => ({ name, value }));
  return tree.createElement(tagName, html.NS.HTML, attrs);
}

export function attribute(element: Element, wanted: string): string | undefined {
  return element.attrs.find(({ name }) => name === wanted)?.value;
}

/** Parents before their children. */
export function elementsOf(page: Dom.Document): Element[] {
  const found = page.childNodes.filter((node) => tree.isElementNode(node));
  for (const element of found) {
    for (const child of element.childNodes) if (tree.isElementNode(child)) found.push(child);
  }
  return found;
}
