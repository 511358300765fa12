import { html, serializeOuter } from 'parse5';
import {
  attribute,
  closest,
  create,
  type Element,
  elementsOf,
  type Page,
  parentOf,
  replace,
  setAttribute,
  textOf,
} from './dom.ts';
import type { View } from './view.ts';

/** Neither engine draws an `svg` element, but both take the same drawing as an image. Its words describe it. */
export function drawingsAsImages(page: Page, view: View): void {
  for (const svg of elementsOf(page, 'svg').filter((element) => !closest(parentOf(element), 'svg'))) {
    if (view.target !== 'txt' && needsOtherParts(svg)) {
      view.warn(
        'content_omitted',
        'An inline SVG drawing uses shapes or pictures from outside itself, which are missing.',
      );
    }
    setAttribute(svg, 'xmlns', html.NS.SVG);
    // As a file of its own it is XML, which has no `&nbsp;` and no prefix without a declaration.
    const markup = serializeOuter(svg).replaceAll('&nbsp;', '&#160;');
    const file = attribute(svg, 'xlink') ? markup : markup.replace('<svg', `<svg xmlns:xlink="${html.NS.XLINK}"`);
    const src = `data:image/svg+xml;base64,${Buffer.from(file).toString('base64')}`;
    const alt = elementsOf(svg, 'title', 'text', 'foreignObject')
      .map((words) => textOf(words).trim())
      .join(' ');
    replace(svg, create('img', { src, alt, ...sizeOf(svg) }));
  }
}

function sizeOf(svg: Element): Record<string, string> {
  const [, , width = '300', height = '150'] =
    attribute(svg, 'viewBox')
      ?.trim()
      .split(/[\s,]+/) ?? [];
  return { width: attribute(svg, 'width') ?? width, height: attribute(svg, 'height') ?? height };
}

function needsOtherParts(svg: Element): boolean {
  const own = new Set(elementsOf(svg).map((element) => `#${attribute(element, 'id')}`));
  const addresses = elementsOf(svg, 'use', 'image').map((element) => attribute(element, 'href') ?? '');
  return addresses.some((address) => !own.has(address) && !address.startsWith('data:'));
}
