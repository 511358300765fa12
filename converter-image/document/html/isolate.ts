/** Makes of a page what its owner sees, in markup that the engines understand, with nothing for them to fetch. */
import { defaultTreeAdapter as tree, serialize } from 'parse5';
import { anchorLinkedPlaces } from './anchors.ts';
import { keepBlocksApart, moveLinksIntoBlocks } from './blocks.ts';
import { cascade } from './cascade.ts';
import { attribute, type Element, elementsOf, type Page, replace } from './dom.ts';
import { drawingsAsImages } from './drawings.ts';
import { writeEmphasis } from './emphasis.ts';
import { spellOutFields } from './forms.ts';
import { removeHidden } from './hidden.ts';
import { keepListNumbers } from './lists.ts';
import { warnOfLosses } from './losses.ts';
import { parsePage } from './parse.ts';
import { bracketRuby } from './ruby.ts';
import { ruleReader } from './stylesheets.ts';
import { translateSymbols } from './symbols.ts';
import { orderSections, squareTables } from './tables.ts';
import { isPrinted, type View } from './view.ts';

/** These load something. What stands inside them is for browsers that cannot. */
const INERT = new Set('script link base embed source track param frame iframe video audio'.split(' '));
/** LibreOffice would print the TeX of a formula after the formula. */
const FOR_PANDOC_ONLY = new Set(['annotation', 'annotation-xml']);
const UNWANTED_ATTRIBUTES = new Set(['background', 'srcset', 'poster', 'data', 'lowsrc', 'role', 'nowrap']);
const LOADING_CSS = /@import[^;]*;?|url\((?!\s*["']?data:)[^)]*\)/gi;

/** For LibreOffice, a linked image gives way to its description. */
export function isolatePage(source: string, preserveMetadata: boolean, options: Partial<View> = {}): string {
  const view: View = { target: 'html', warn() {}, keepImageLinks: false, ...options };
  const page = parsePage(source, preserveMetadata);
  isolator(view)(page);
  if (view.keepImageLinks) anchorLinkedPlaces(page);
  return serialize(page);
}

/** The same page without what is hidden, and otherwise as it is. */
export function withoutHidden(source: string): string {
  const page = parsePage(source, true);
  return removeHidden(page, cascade(page, 'screen')) ? serialize(page) : source;
}

/** Gives a function that changes a parsed page, for one page or for all of a book. */
export function isolator(view: View): (page: Page) => void {
  const medium = isPrinted(view) ? 'print' : 'screen';
  const readRules = ruleReader(medium);
  return (page) => {
    const styleOf = cascade(page, medium, readRules);
    removeHidden(page, styleOf);
    translateSymbols(page, styleOf);
    spellOutFields(page, view);
    warnOfLosses(page, styleOf, view);
    writeEmphasis(page, styleOf);
    bracketRuby(page);
    keepListNumbers(page, styleOf, view);
    keepBlocksApart(page, styleOf);
    orderSections(page);
    if (view.keepImageLinks) squareTables(page, styleOf, view);
    drawingsAsImages(page, view);
    moveLinksIntoBlocks(page);
    for (const element of elementsOf(page)) disarm(element, view);
  };
}

function disarm(element: Element, { keepImageLinks }: View): void {
  const { tagName } = element;
  if (INERT.has(tagName) || (FOR_PANDOC_ONLY.has(tagName) && !keepImageLinks)) return replace(element);
  if (tagName === 'img' && !keepImageLinks && !attribute(element, 'src')?.trim().startsWith('data:')) {
    return replace(element, attribute(element, 'alt') ?? '');
  }
  // LibreOffice would keep a comment as a note in the margin.
  element.childNodes = element.childNodes.filter((node) => !tree.isCommentNode(node));
  element.attrs = element.attrs.filter(({ name }) =>
    name === 'src' ? tagName === 'img' : !UNWANTED_ATTRIBUTES.has(name),
  );
  const sheets = tagName === 'style' ? element.childNodes.filter((node) => tree.isTextNode(node)) : [];
  for (const css of [...sheets, ...element.attrs.filter(({ name }) => name === 'style')]) {
    css.value = css.value.replaceAll(LOADING_CSS, '');
  }
}
