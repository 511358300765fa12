/** Brings into a page the stylesheets and pictures that `find` gives. Nothing else is opened. */
import { fileTypeFromBuffer } from 'file-type';
import { defaultTreeAdapter as tree } from 'parse5';
import { attribute, create, type Element, elementsOf, has, type Page, replace, setAttribute, textOf } from './dom.ts';

export interface Resource {
  /** What the addresses inside it are relative to. */
  address: string;
  bytes: Buffer;
  type?: string;
}

/** Finds what `link` means inside the resource at `base`. */
export type Find = (link: string, base: string) => Promise<Resource | undefined>;

const IMPORT = /(@import\s*(?:url\([^)]*\)|"[^"]*"|'[^']*')[^;]*;)/i;
export const CSS_LINK = /(?<!@import\s{0,9})url\(\s*["']?(?!data:|#)([^"'()]{1,2000})["']?\s*\)/i;
const IMPORT_PARTS = /^@import\s*(?:url\(\s*["']?|["'])([^"')]*)["']?\s*\)?([^;]*);$/i;

export function isStylesheetLink(element: Element): boolean {
  return (
    element.tagName === 'link' && has(element, 'href') && /^\s*stylesheet\s*$/i.test(attribute(element, 'rel') ?? '')
  );
}

export async function embedStylesheets(page: Page, base: string, find: Find): Promise<void> {
  const taken = new Set<string>();
  async function withImports(css: string, address: string): Promise<string> {
    const parts = css.split(IMPORT);
    for (const [index, part] of parts.entries()) {
      const [, link, media = ''] = IMPORT_PARTS.exec(part) ?? [];
      const sheet = link === undefined ? undefined : await find(link.trim(), address);
      if (!sheet) continue;
      // Stylesheets may import each other.
      const rules = taken.has(sheet.address) ? '' : await read(sheet);
      parts[index] = media.trim() ? `@media ${media} {${rules}}` : rules;
    }
    return parts.join('');
  }
  function read({ address, bytes }: Resource): Promise<string> {
    taken.add(address);
    return withImports(new TextDecoder().decode(bytes).replaceAll('</', '<\\/'), address);
  }
  for (const element of elementsOf(page, 'link', 'style')) {
    const sheet = isStylesheetLink(element) ? await find(attribute(element, 'href') ?? '', base) : undefined;
    if (element.tagName === 'link' && !sheet) continue;
    const css = await (sheet ? read(sheet) : withImports(textOf(element), base));
    const media = attribute(element, 'media');
    replace(element, create('style', media ? { media } : {}, css));
  }
}

/** Takes `img` elements, and the `image` elements of drawings. */
export async function embedImages(images: Element[], base: string, find: Find): Promise<void> {
  for (const image of images) {
    const name = image.tagName === 'img' ? 'src' : 'href';
    const link = attribute(image, name);
    const found = link && !link.startsWith('data:') ? await find(link, base) : undefined;
    if (!found) continue;
    setAttribute(image, name, await asData(found));
    image.attrs = image.attrs.filter((entry) => entry.name !== 'srcset');
  }
}

/** Takes the pictures and fonts that the page's own styles name. */
export async function embedBackgrounds(page: Page, base: string, find: Find): Promise<void> {
  for (const element of elementsOf(page)) {
    const sheets = element.tagName === 'style' ? element.childNodes.filter((node) => tree.isTextNode(node)) : [];
    for (const css of [...sheets, ...element.attrs.filter(({ name }) => name === 'style')]) {
      css.value = await embedInCss(css.value, base, find);
    }
    const link = attribute(element, 'background');
    const found = link && (await find(link, base));
    if (found) setAttribute(element, 'background', await asData(found));
  }
}

export async function embedInCss(css: string, base: string, find: Find): Promise<string> {
  const parts = css.split(CSS_LINK).map(async (part, index) => {
    if (index % 2 === 0) return part;
    const found = await find(part.trim(), base);
    return `url("${found ? await asData(found) : part.trim()}")`;
  });
  return (await Promise.all(parts)).join('');
}

export async function asData({ bytes, type = 'image/svg+xml' }: Resource): Promise<string> {
  // Wikis call every picture application/octet-stream.
  const sniffed = (await fileTypeFromBuffer(bytes))?.mime;
  return `data:${sniffed?.startsWith('image/') ? sniffed : type.replaceAll(/[^\w/+.-]/g, '')};base64,${bytes.toString('base64')}`;
}
