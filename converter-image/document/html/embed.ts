/** Pandoc and LibreOffice open no link, so what the links lead to is put inside the page before they read it. */
import { readFile, writeFile } from 'node:fs/promises';
import { ConversionFailure } from '../../engine.ts';
import { warnOfLinks } from '../missing-links.ts';
import { attribute, type Element, elementsOf, type Page, parentOf, replace, setAttribute } from './dom.ts';
import { ADDRESS, type Kind, linkTo } from './links.ts';
import { parsePage, serializePage } from './parse.ts';
import {
  asData,
  CSS_LINK,
  embedBackgrounds,
  embedImages,
  embedInCss,
  embedStylesheets,
  type Find,
} from './resources.ts';
import type { View } from './view.ts';

/** A picture counts each time that it is shown, as each time it is written out. */
const MAX_EMBEDDED_BYTES = 200e6;

type Embedding = Pick<View, 'target' | 'warn' | 'links'>;

export async function embedLinked(source: string, embedding: Embedding): Promise<string> {
  const { target, links } = embedding;
  if (!links?.leadAnywhere) return source;
  const page = parsePage(source, true);
  const [declared = ''] = elementsOf(page, 'base').map((element) => attribute(element, 'href'));
  const base = URL.parse(declared, ADDRESS)?.href ?? ADDRESS;
  const { finder, warnOfKept } = search(embedding);
  await embedStylesheets(page, base, async (link, from) => {
    const sheet = await finder('stylesheets')(link, from);
    if (!sheet) return undefined;
    // Only a web page keeps fonts and backgrounds.
    const css =
      target === 'html' ? await embedInCss(String(sheet.bytes), sheet.address, finder('files')) : String(sheet.bytes);
    return { ...sheet, bytes: Buffer.from(relinked(css, sheet.address)) };
  });
  if (target !== 'txt') await embedPictures(page, base, finder('images'));
  if (target === 'html') {
    await embedBackgrounds(page, base, finder('files'));
    await embedScripts(page, base, finder('scripts'));
  }
  warnOfKept();
  return serializePage(page);
}

/** Takes the pictures of a document that Pandoc has read into JSON. */
export async function embedInTree(path: string, embedding: Embedding): Promise<void> {
  const targets: [link: string, title: string][] = [];
  const tree: unknown = JSON.parse(await readFile(path, 'utf8'), (_key, node: PandocNode | null) => {
    if (node?.t === 'Image') targets.push(node.c[2]);
    return node;
  });
  const find = search(embedding).finder('images');
  await Promise.all(
    targets.map(async (target) => {
      const found = await find(target[0], ADDRESS);
      if (found) target[0] = await asData(found);
    }),
  );
  await writeFile(path, JSON.stringify(tree));
}

interface PandocNode {
  t?: string;
  c: [attributes: unknown, description: unknown, target: [link: string, title: string]];
}

/** An html or md output keeps a link that it could not embed, so no later step would tell of one that failed. */
function search(embedding: Embedding): { finder: (kind: Kind) => Find; warnOfKept: () => void } {
  const { target, links } = embedding;
  const failed: string[] = [];
  let bytes = 0;
  return {
    finder: (kind) => async (link, base) => {
      const found = await links?.find(kind, link, base);
      if (!found && links?.reasonAgainst(link)) failed.push(link);
      bytes += found?.bytes.length ?? 0;
      if (bytes <= MAX_EMBEDDED_BYTES) return found;
      throw new ConversionFailure(
        'limit_exceeded',
        `The page shows over ${MAX_EMBEDDED_BYTES / 1e6} MB of linked files.`,
      );
    },
    warnOfKept: () => warnOfLinks(embedding, 'files', target === 'html' || target === 'md' ? failed : []),
  };
}

/** The links that are left in a stylesheet must lead from the page, once it is inside it. */
function relinked(css: string, address: string): string {
  return css.replaceAll(
    new RegExp(CSS_LINK, 'gi'),
    (_, link: string) => `url("${linkTo(URL.parse(link, address)?.href ?? link)}")`,
  );
}

async function embedPictures(page: Page, base: string, find: Find): Promise<void> {
  async function embed(image: Element): Promise<void> {
    const [candidate] = /[^\s,]\S*[^\s,]/.exec(attribute(image, 'srcset') ?? '') ?? [];
    if (candidate && !attribute(image, 'src')) setAttribute(image, 'src', candidate);
    await embedImages([image], base, find);
    // A browser would show one of these in its place.
    const parent = parentOf(image);
    if (parent?.tagName !== 'picture' || !attribute(image, 'src')?.startsWith('data:')) return;
    for (const other of elementsOf(parent, 'source')) replace(other);
  }
  await Promise.all(elementsOf(page, 'img', 'image').map(embed));
}

async function embedScripts(page: Page, base: string, find: Find): Promise<void> {
  for (const script of elementsOf(page, 'script')) {
    const found = await find(attribute(script, 'src') ?? '', base);
    if (!found) continue;
    setAttribute(script, 'src', await asData(found));
    script.attrs = script.attrs.filter(({ name }) => name !== 'integrity');
  }
}
