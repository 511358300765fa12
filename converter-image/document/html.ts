/** Reads HTML as a browser does, and writes it again as well-formed UTF-8 for the engines, which are less forgiving. */
import { readFileSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import {
  defaultTreeAdapter as tree,
  type DefaultTreeAdapterTypes as Dom,
  html,
  parse,
  serialize,
  serializeOuter,
} from 'parse5';

type Element = Dom.Element;

/** These load something, or are not shown. */
const INERT = new Set(['script', 'link', 'base', 'embed', 'template', 'source', 'track', 'param', 'frame', 'iframe']);
/** Of these an engine would keep only a part, or only these, or run their text together. */
const PLAIN_BLOCKS = new Set(
  'main figure figcaption article section aside nav header footer details summary noscript object video audio'.split(
    ' ',
  ),
);
const LOADING_ATTRIBUTES = new Set(['background', 'srcset', 'poster', 'data', 'lowsrc']);
const LOADING_CSS = /@import[^;]*;?|url\((?!\s*["']?data:)[^)]*\)/gi;

export function declaredEncoding(head: string): string | undefined {
  return /<(?:meta[^>]{0,200}?charset|\?xml[^>]{0,200}?encoding)\s*=\s*["']?\s*([\w-]+)/i.exec(head)?.[1];
}

/** The same page, as it may be handed back. */
export function recodePage(source: string, preserveMetadata: boolean): string {
  return serialize(parsePage(source, preserveMetadata));
}

/** The page with nothing left in it that an engine would fetch. A linked image gives way to its description. */
export function isolatePage(source: string, preserveMetadata: boolean, { keepImageLinks = false } = {}): string {
  const page = parsePage(source, preserveMetadata);
  for (const element of elementsOf(page)) {
    const linked = element.tagName === 'img' && !attribute(element, 'src')?.trim().startsWith('data:');
    if (INERT.has(element.tagName)) tree.detachNode(element);
    else if (linked && !keepImageLinks) replaceWithText(element, attribute(element, 'alt') ?? '');
    else if (element.tagName === 'svg') replaceWithImage(element);
    else disarm(element);
  }
  return serialize(page);
}

/** LibreOffice saves a sheet's pictures and charts beside its page. This brings them into it. */
export function embedPictures(source: string, directory: string, preserveMetadata: boolean): string {
  const page = parsePage(source, preserveMetadata);
  for (const image of elementsOf(page).filter(({ tagName }) => tagName === 'img')) {
    const src = image.attrs.find(({ name }) => name === 'src');
    if (!src || !/^saved_html_\w+\.\w+$/.test(basename(src.value))) continue;
    const type = extname(src.value).slice(1).replace('jpg', 'jpeg').replace('svg', 'svg+xml');
    src.value = `data:image/${type};base64,${readFileSync(join(directory, basename(src.value)), 'base64')}`;
  }
  return serialize(page);
}

function parsePage(source: string, preserveMetadata: boolean): Dom.Document {
  // In XHTML these may close themselves. In HTML they would swallow the rest of the page.
  const closed = source.replaceAll(/<(script|title|style|textarea|iframe)\b([^<>]*)\/>/gi, '<$1$2></$1>');
  const page = parse(closed, { scriptingEnabled: false });
  const elements = elementsOf(page);
  for (const meta of elements.filter(({ tagName }) => tagName === 'meta')) {
    const name = attribute(meta, 'name') ?? attribute(meta, 'property') ?? attribute(meta, 'itemprop');
    if (name === undefined || (name !== 'viewport' && !preserveMetadata)) tree.detachNode(meta);
  }
  const head = elements.find(({ tagName }) => tagName === 'head');
  if (head) {
    const charset = create('meta', { 'http-equiv': 'Content-Type', content: 'text/html; charset=utf-8' });
    charset.parentNode = head;
    head.childNodes.unshift(charset);
  }
  return page;
}

function disarm(element: Element): void {
  if (PLAIN_BLOCKS.has(element.tagName)) element.tagName = 'div';
  const unwanted = ({ name }: { name: string }): boolean =>
    LOADING_ATTRIBUTES.has(name) ||
    name === 'role' ||
    name === 'nowrap' ||
    (name === 'src' && element.tagName !== 'img');
  element.attrs = element.attrs.filter((entry) => !unwanted(entry));
  const sheets = element.tagName === 'style' ? element.childNodes.filter((node) => tree.isTextNode(node)) : [];
  for (const css of [...sheets, ...element.attrs.filter(({ name }) => name === 'style')]) {
    css.value = css.value.replaceAll(LOADING_CSS, '');
  }
}

function replaceWithText(element: Element, text: string): void {
  if (element.parentNode) tree.insertTextBefore(element.parentNode, text, element);
  tree.detachNode(element);
}

/** Neither engine draws an `svg` element, but both take the same drawing as an image. */
function replaceWithImage(svg: Element): void {
  if (!attribute(svg, 'xmlns')) svg.attrs.push({ name: 'xmlns', value: html.NS.SVG });
  const src = `data:image/svg+xml;base64,${Buffer.from(serializeOuter(svg)).toString('base64')}`;
  const [, , boxWidth = '300', boxHeight = '150'] =
    attribute(svg, 'viewBox')
      ?.trim()
      .split(/[\s,]+/) ?? [];
  const size = { width: attribute(svg, 'width') ?? boxWidth, height: attribute(svg, 'height') ?? boxHeight };
  if (svg.parentNode) tree.insertBefore(svg.parentNode, create('img', { src, ...size }), svg);
  tree.detachNode(svg);
}

function create(tagName: string, attributes: Record<string, string>): Element {
  const attrs = Object.entries(attributes).map(([name, value]) => ({ name, value }));
  return tree.createElement(tagName, html.NS.HTML, attrs);
}

function attribute(element: Element, wanted: string): string | undefined {
  return element.attrs.find(({ name }) => name === wanted)?.value;
}

/** Parents before their children. */
function elementsOf(page: Dom.Document): Element[] {
  const found = page.childNodes.filter((node) => tree.isElementNode(node));
  for (const element of found) {
    for (const child of element.childNodes) if (tree.isElementNode(child)) found.push(child);
  }
  return found;
}
