/** Tells a page's owner what a browser shows and the output will not. It looks only at what is not hidden. */
import { listed } from '../../findings.ts';
import { warnOfLinks } from '../missing-links.ts';
import type { Style, StyleOf } from './cascade.ts';
import { attribute, type Element, elementsOf, type Page, textOf } from './dom.ts';
import { isStylesheetLink } from './resources.ts';
import { holdsFor } from './stylesheets.ts';
import { isPrinted, type View } from './view.ts';

const EMBEDDED: Record<string, string> = {
  iframe: 'frames',
  frame: 'frames',
  video: 'videos',
  audio: 'sound',
  canvas: 'drawings made by scripts',
  object: 'embedded objects',
  embed: 'embedded objects',
};
const TABLE_PARTS = new Set(['table', 'thead', 'tbody', 'tfoot', 'tr', 'th', 'td']);
const NOTHING = /^(0(px)?|none|transparent|initial|inherit|unset|auto|1)$/;
const LINKED_PICTURE = /url\((?!\s*["']?data:)\s*["']?([^"')]+)/;

const anySet = (style: Style, names: RegExp): boolean =>
  Object.entries(style).some(([name, value = '']) => names.test(name) && !NOTHING.test(value));

/** What LibreOffice's reader of HTML passes over. */
const UNDRAWN: Record<string, (style: Style, element: Element) => boolean> = {
  'flex and grid layout': ({ display = '' }) => /flex|grid/.test(display),
  floats: (style, { tagName }) => tagName !== 'img' && anySet(style, /^float$/),
  positioning: (style) => /absolute|fixed/.test(style.position ?? '') || anySet(style, /^transform$/),
  columns: (style) => anySet(style, /^column(s|-count|-width)$/),
  'page breaks': (style) =>
    anySet(style, /break-(before|after)$/) && Object.values(style).some((value) => /^(always|page)$/.test(value ?? '')),
  'table styles': (style, { tagName }) =>
    TABLE_PARTS.has(tagName) && anySet(style, /^(background(-color)?|border(-top|-right|-bottom|-left|-style)?)$/),
  formulas: (_, { tagName }) => tagName === 'math',
};

export function warnOfLosses(page: Page, styleOf: StyleOf, view: View): void {
  const elements = elementsOf(page);
  const embedded = elements.flatMap(({ tagName }) =>
    Object.hasOwn(EMBEDDED, tagName) ? (EMBEDDED[tagName] ?? []) : [],
  );
  if (elements.some((element) => hasGeneratedWords(styleOf(element))))
    embedded.push('words or numbers that a stylesheet adds');
  if (embedded.length > 0)
    view.warn('content_omitted', `The output lacks the ${listed([...new Set(embedded)])} of the page.`);
  // Text and Markdown have no look for a stylesheet to set.
  if (view.target !== 'txt' && view.target !== 'md')
    warnOfLinks(
      view,
      'stylesheets',
      elements.flatMap((element) => stylesheetsOf(element, view)),
    );
  if (view.keepImageLinks) return;
  warnOfLinks(
    view,
    'images',
    elements.flatMap((element) => picturesOf(element, styleOf(element))),
  );
  const undrawn = Object.entries(UNDRAWN).filter(([, uses]) =>
    elements.some((element) => uses(styleOf(element), element)),
  );
  // A PDF is expected to look like the page, and without a browser none does.
  if (undrawn.length === 0 && view.target !== 'pdf') return;
  const names = listed(undrawn.map(([name]) => name)) || 'margins and spacing';
  view.warn('appearance_changed', `No browser laid this page out, so its ${names} are not drawn as in one.`);
}

function hasGeneratedWords(style: Style): boolean {
  return [style['::before'], style['::after']].some((content = '') => {
    const strings = content.replaceAll(/url\([^)]*\)|\\[\da-f]+/g, '').match(/"[^"]*"|'[^']*'/g) ?? [];
    return /counters?\(/.test(content) || /[\p{L}\p{N}]/u.test(strings.join(''));
  });
}

function stylesheetsOf(element: Element, view: View): string[] {
  if (!['link', 'style'].includes(element.tagName)) return [];
  if (!holdsFor(attribute(element, 'media'), isPrinted(view) ? 'print' : 'screen')) return [];
  if (isStylesheetLink(element)) return [attribute(element, 'href') ?? ''];
  const imports = textOf(element).matchAll(/@import\s*(?:url\()?\s*["']?([^"')\s;]+)/gi);
  return [...imports].map(([, address = '']) => address);
}

function picturesOf(element: Element, style: Style): string[] {
  const own =
    element.tagName === 'img'
      ? attribute(element, 'src') || attribute(element, 'srcset')
      : attribute(element, 'background');
  const behind = LINKED_PICTURE.exec(style['background-image'] ?? style.background ?? '')?.[1];
  return [own?.trim(), behind].filter(
    (address): address is string => Boolean(address) && !address?.startsWith('data:'),
  );
}
