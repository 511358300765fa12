/** Decides which of a page's styles hold for each element. Nothing is inherited here. */
import { compile, type Options } from 'css-select';
import { defaultTreeAdapter as tree } from 'parse5';
import { attribute, childrenOf, type Element, elementsOf, has, type Node, type Page, parentOf, textOf } from './dom.ts';
import { type Declaration, holdsFor, type Medium, readStyleAttribute, ruleReader } from './stylesheets.ts';

export type Style = Partial<Record<string, string>>;
export type StyleOf = (element: Element) => Style;

const adapter: Options<Node, Element>['adapter'] = {
  isTag: (node) => tree.isElementNode(node),
  getAttributeValue: attribute,
  getChildren: childrenOf,
  getName: ({ tagName }) => tagName,
  getParent: (element) => element.parentNode,
  getSiblings: (node) => childrenOf(parentOf(node) ?? node),
  getText: textOf,
  hasAttrib: has,
  removeSubsets: (nodes) => nodes,
};

export function cascade(page: Page, medium: Medium, readRules = ruleReader(medium)): StyleOf {
  const elements = elementsOf(page);
  const sheets = elements.filter((sheet) => sheet.tagName === 'style' && holdsFor(attribute(sheet, 'media'), medium));
  const rules = sheets.flatMap((sheet) => readRules(textOf(sheet))).sort((one, other) => one.weight - other.weight);
  const candidates = rules.length > 0 ? byKey(elements) : undefined;
  const declared = new Map<Element, Declaration[]>();
  const add = (element: Element, declarations: Declaration[]): unknown =>
    declared.set(element, (declared.get(element) ?? []).concat(declarations));
  for (const { selector, key, declarations } of rules) {
    for (const element of candidates?.get(key)?.filter(matcher(selector)) ?? []) add(element, declarations);
  }
  for (const element of elements) {
    const own = attribute(element, 'style');
    if (own) add(element, readStyleAttribute(own));
  }
  const styles = new Map([...declared].map(([element, declarations]) => [element, winnersOf(declarations)]));
  return (element) => styles.get(element) ?? {};
}

/** In pixels, with an em of the usual size. Not a number if the value is no length. */
export function lengthOf(value = ''): number {
  const [, number, unit = 'px'] = /^(-?[\d.]+)([a-z%]+)?$/.exec(value) ?? [];
  const units: Partial<Record<string, number>> = { px: 1, pt: 4 / 3, mm: 3.8, cm: 38, in: 96 };
  return Number(number) * (units[unit] ?? 16);
}

function winnersOf(declarations: Declaration[]): Style {
  const ranked = declarations.toSorted((one, other) => Number(one.important) - Number(other.important));
  return Object.fromEntries(ranked.map(({ property, value }) => [property, value]));
}

function matcher(selector: string): (element: Element) => boolean {
  try {
    // `:focus` and its kin are named, so that `:not(:focus)` holds.
    const pseudos = { focus: () => false, 'focus-within': () => false, target: () => false };
    return compile<Node, Element>(selector, { adapter, pseudos, relativeSelector: false });
  } catch {
    // It names a part or a state that a page at rest does not have, like `::selection`.
    return () => false;
  }
}

/** A large stylesheet has thousands of rules, and trying each on every element would take minutes. */
function byKey(elements: Element[]): Map<string, Element[]> {
  const found = new Map([['*', elements]]);
  for (const element of elements) {
    const classes = attribute(element, 'class')?.match(/\S+/g) ?? [];
    for (const key of [element.tagName, `#${attribute(element, 'id') ?? ''}`, ...classes.map((name) => `.${name}`)]) {
      if (!found.has(key)) found.set(key, []);
      found.get(key)?.push(element);
    }
  }
  return found;
}
