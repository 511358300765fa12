/** Says in tags what a stylesheet says of the text, as Pandoc reads no CSS, and LibreOffice only simple selectors. */
import { defaultTreeAdapter as tree, html } from 'parse5';
import type { Style, StyleOf } from './cascade.ts';
import { type Child, create, type Element, elementsOf, linesOf, type Page } from './dom.ts';

interface Mark {
  /** The elements that have the mark by default. The first is the one that gets written. */
  tags: [string, ...string[]];
  /** Undefined leaves it to the element and its parent. */
  isSetBy(style: Style): boolean | undefined;
}

/** A mark that holds inside an element, and whether a tag around it already says so. */
type State = 'off' | 'wanted' | 'written';

const judge = (value: string | undefined, on: RegExp, off?: RegExp): boolean | undefined =>
  value === undefined ? undefined : on.test(value) || (off?.test(value) ? false : undefined);
const decoration = (style: Style): string | undefined => style['text-decoration-line'] ?? style['text-decoration'];

const MARKS: Mark[] = [
  { tags: ['i', 'em'], isSetBy: (style) => judge(style['font-style'], /^(italic|oblique)/, /^normal/) },
  {
    tags: ['b', 'strong', 'th', 'h1', 'h2', 'h3', 'h4', 'h5', 'h6'],
    isSetBy: (style) => judge(style['font-weight'], /^(bold|[6-9]\d\d)/, /^(normal|lighter|[1-5]\d\d)/),
  },
  { tags: ['s', 'del', 'strike'], isSetBy: (style) => judge(decoration(style), /line-through/) },
  { tags: ['u', 'ins', 'a'], isSetBy: (style) => judge(decoration(style), /underline/) },
  { tags: ['sup'], isSetBy: (style) => judge(style['vertical-align'], /^super$/) },
  { tags: ['sub'], isSetBy: (style) => judge(style['vertical-align'], /^sub$/) },
];
const LITERAL = new Set(['pre', 'code', 'style', 'script', 'textarea', 'select']);
const ONLY_A_MARK = new Set(['i', 'em', 'b', 'strong']);

export function writeEmphasis(page: Page, styleOf: StyleOf): void {
  const waiting = elementsOf(page, 'body').map((element) => ({ element, outer: [] as State[], keepsLines: false }));
  for (const { element, outer, keepsLines: inherited } of waiting) {
    const style = styleOf(element);
    const states = MARKS.map((mark, index) => stateIn(element, mark, mark.isSetBy(style), outer[index] ?? 'off'));
    const keepsLines = judge(style['white-space'], /^(pre|break-spaces)/, /^no/) ?? inherited;
    const tags = MARKS.filter((_, index) => states[index] === 'wanted').map((mark) => mark.tags[0]);
    for (const child of element.childNodes) {
      const holdsProse =
        tree.isElementNode(child) && child.namespaceURI === html.NS.HTML && !LITERAL.has(child.tagName);
      if (holdsProse) waiting.push({ element: child, outer: states, keepsLines });
    }
    if (tags.length === 0 && !keepsLines) continue;
    element.childNodes = element.childNodes.map((child) => marked(child, tags, keepsLines));
    for (const child of element.childNodes) child.parentNode = element;
  }
}

function stateIn(element: Element, { tags }: Mark, isSet: boolean | undefined, outer: State): State {
  const isOwnTag = tags.includes(element.tagName);
  // Google Docs wraps all that it copies in a `b` that is not bold.
  if (isSet === false && isOwnTag && ONLY_A_MARK.has(element.tagName)) element.tagName = 'span';
  if (isSet === false) return 'off';
  if (isOwnTag) return 'written';
  return isSet && outer === 'off' ? 'wanted' : outer;
}

function marked(node: Child, tags: string[], keepsLines: boolean): Child {
  if (!tree.isTextNode(node) || !/\S/.test(node.value)) return node;
  const content = keepsLines ? create('span', {}, ...linesOf(node.value)) : node;
  return tags.reduce<Child>((inner, tag) => create(tag, {}, inner), content);
}
