/** Takes out what a browser does not show. The engines would print it like any other text. */
import { defaultTreeAdapter as tree, html } from 'parse5';
import { lengthOf, type Style, type StyleOf } from './cascade.ts';
import { attribute, type Child, type Element, elementsOf, has, type Page, parentOf } from './dom.ts';

/** The two ways to hide that an element inside can undo. */
interface Inherited {
  isInvisible: boolean;
  isTiny: boolean;
}

const SHOWN: Inherited = { isInvisible: false, isTiny: false };
const NEVER_SHOWN = new Set(['template', 'datalist', 'noembed', 'noframes']);
const BOXES = new Set('img svg input select textarea iframe video audio canvas object embed hr'.split(' '));
const FAR_OFF_THE_PAGE = -900;

/** Says whether there was any. The body itself is hidden only until a script has run, so it counts as shown. */
export function removeHidden(page: Page, styleOf: StyleOf): boolean {
  let found = false;
  const waiting = elementsOf(page, 'body').map((body): [Element, Inherited] => [body, SHOWN]);
  for (const [element, state] of waiting) {
    const kept = element.childNodes.filter((child) => {
      if (!tree.isElementNode(child)) return !isUnseenText(child, state);
      if (child.tagName === 'style' || isPopUpNote(child)) return true;
      const inner = inherit(state, child, styleOf(child));
      if (isHidden(child, styleOf(child)) || (inner.isInvisible && BOXES.has(child.tagName))) return false;
      // A drawing has rules of its own, and a field shows its value in its own font.
      if (child.namespaceURI !== html.NS.SVG && !BOXES.has(child.tagName)) waiting.push([child, inner]);
      return true;
    });
    found ||= kept.length < element.childNodes.length;
    element.childNodes = kept;
  }
  return found;
}

function isUnseenText(node: Child, { isInvisible, isTiny }: Inherited): boolean {
  return tree.isTextNode(node) && (isInvisible || isTiny) && /[^\t-\r ]/.test(node.value);
}

/** A reading app shows these when their mark is tapped. */
function isPopUpNote(element: Element): boolean {
  return /(foot|end|rear)note/.test(`${attribute(element, 'epub:type')} ${attribute(element, 'role')}`);
}

function inherit(outer: Inherited, element: Element, { visibility, 'font-size': size }: Style): Inherited {
  const isInvisible =
    visibility === 'hidden' || visibility === 'collapse' || (outer.isInvisible && visibility !== 'visible');
  const startsAfresh = element.tagName === 'table' || (element.tagName === 'font' && has(element, 'size'));
  const isRelative = size === undefined ? !startsAfresh : /\d(em|ex|%)$|inherit|smaller|larger/.test(size);
  return { isInvisible, isTiny: lengthOf(size) <= 1 || (outer.isTiny && isRelative) };
}

function isHidden(element: Element, style: Style): boolean {
  const isHiddenByDefault =
    (has(element, 'hidden') && attribute(element, 'hidden') !== 'until-found') ||
    (element.tagName === 'dialog' && !has(element, 'open'));
  return (
    NEVER_SHOWN.has(element.tagName) ||
    (style.display ? style.display === 'none' : isHiddenByDefault) ||
    style['content-visibility'] === 'hidden' ||
    isTransparent(style) ||
    isCutToNothing(element, style) ||
    isMovedAway(style)
  );
}

/** What is animated only starts out transparent. */
function isTransparent(style: Style): boolean {
  return lengthOf(style.opacity) === 0 && !Object.keys(style).some((name) => /^(animation|transition)/.test(name));
}

function isCutToNothing(element: Element, style: Style): boolean {
  const isNothing = (side: string): boolean =>
    [style[side] ?? attribute(element, side), style[`max-${side}`]].some((length) => lengthOf(length) <= 1);
  if (['img', 'iframe', 'svg'].includes(element.tagName)) return isNothing('width') || isNothing('height');
  // A table's cells grow to fit their content, and a frame for a video gets its height from its padding.
  if (['table', 'tr'].includes(element.tagName) || parentOf(element)?.tagName === 'tr') return false;
  if (Object.entries(style).some(([name, value]) => name.startsWith('padding') && value?.includes('%'))) return false;
  const cuts = (axis: string): boolean => /hidden|clip/.test(style[`overflow-${axis}`] ?? style.overflow ?? '');
  return (cuts('y') && isNothing('height')) || (cuts('x') && isNothing('width'));
}

/** How text is kept for screen readers alone. */
function isMovedAway({ position, left, top, clip = '' }: Style): boolean {
  if (position !== 'absolute' && position !== 'fixed') return false;
  return /^rect\(([01](px)?[\s,]*){4}\)$/.test(clip) || [left, top].some((side) => lengthOf(side) < FAR_OFF_THE_PAGE);
}
