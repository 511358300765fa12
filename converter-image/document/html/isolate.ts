import { defaultTreeAdapter as tree, html, serialize, serializeOuter } from 'parse5';
import { attribute, create, type Element, elementsOf, replaceWithText } from './dom.ts';
import { parsePage } from './parse.ts';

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
