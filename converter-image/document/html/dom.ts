/** Finds and changes the nodes of a parsed page. */
import { defaultTreeAdapter as tree, type DefaultTreeAdapterTypes as Dom, html } from 'parse5';

export type Page = Dom.Document;
export type Element = Dom.Element;
export type Node = Dom.Node;
export type Child = Dom.ChildNode;

export function create(
  tagName: string,
  attributes: Record<string, string> = {},
  ...content: (Child | string)[]
): Element {
  const attrs = Object.entries(attributes).map(([name, value]) => ({ name, value }));
  const element = tree.createElement(tagName, html.NS.HTML, attrs);
  for (const child of content) tree.appendChild(element, asNode(child));
  return element;
}

export function attribute(element: Element, wanted: string): string | undefined {
  return element.attrs.find(({ name }) => name === wanted)?.value;
}

export function has(element: Element, name: string): boolean {
  return attribute(element, name) !== undefined;
}

export function setAttribute(element: Element, name: string, value: string): void {
  const present = element.attrs.find((entry) => entry.name === name);
  if (present) present.value = value;
  else element.attrs.push({ name, value });
}

/** With nothing to take its place, the node is removed. */
export function replace(node: Child, ...others: (Child | string)[]): void {
  const parent = node.parentNode;
  if (!parent) return;
  const nodes = others.map(asNode);
  const at = parent.childNodes.indexOf(node);
  node.parentNode = null;
  parent.childNodes.splice(at, 1, ...nodes);
  for (const other of nodes) other.parentNode = parent;
}

export function childrenOf(node: Node): Child[] {
  return 'childNodes' in node ? node.childNodes : [];
}

export function parentOf(node: Node): Element | undefined {
  return 'parentNode' in node && node.parentNode && tree.isElementNode(node.parentNode) ? node.parentNode : undefined;
}

/** The element itself, or the nearest one around it, that has one of these names. */
export function closest(element: Element | undefined, ...names: string[]): Element | undefined {
  let found = element;
  while (found && !names.includes(found.tagName)) found = parentOf(found);
  return found;
}

/** All that is inside, in the order of the page. */
export function* nodesOf(root: Node): Generator<Child> {
  const waiting = childrenOf(root).toReversed();
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    yield node;
    for (const child of childrenOf(node).toReversed()) waiting.push(child);
  }
}

/** Those with one of the names, or all. Parents come before their children. */
export function elementsOf(root: Node, ...names: string[]): Element[] {
  const elements = nodesOf(root).filter((node) => tree.isElementNode(node));
  return elements.filter(({ tagName }) => names.length === 0 || names.includes(tagName)).toArray();
}

export function textOf(node: Node): string {
  if (tree.isTextNode(node)) return node.value;
  return nodesOf(node).reduce((text, inner) => (tree.isTextNode(inner) ? text + inner.value : text), '');
}

/** The text with a `br` for each line end. */
export function linesOf(text: string): (Element | string)[] {
  return text.split(/(\n)/).map((part) => (part === '\n' ? create('br') : part));
}

function asNode(content: Child | string): Child {
  return typeof content === 'string' ? tree.createTextNode(content) : content;
}
