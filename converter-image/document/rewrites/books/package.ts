/** Finds the parts of a book. */
import { posix } from 'node:path';
import { unescape } from 'node:querystring';
import type { Document, Element } from '@xmldom/xmldom';
import { declaredEncoding } from '../../html/read.ts';
import { decodeText } from '../../text.ts';
import type { Parts } from '../parts.ts';

export function elementsNamed(document: Document, name: string): Element[] {
  return [...document.getElementsByTagName('*')].filter(({ localName }) => localName === name);
}

/** The part that a link in the part `base` leads to, unless it leaves the book. */
export function resolvePart(link: string, base: string): string | undefined {
  if (/^([a-z][\w+.-]*:|\/\/)/i.test(link)) return undefined;
  const path = unescape(link.replace(/[?#].*/s, ''));
  return path ? posix.resolve('/', posix.dirname(base), path).slice(1) : base;
}

/** The names of the pages, in reading order. */
export async function pagesOf(parts: Parts): Promise<string[]> {
  const [rootfile] = elementsNamed(await parts.readXml('META-INF/container.xml'), 'rootfile');
  const name = rootfile?.getAttribute('full-path') ?? '';
  const contents = await parts.readXml(name);
  const items = elementsNamed(contents, 'item').filter((item) => item.getAttribute('media-type')?.includes('html'));
  const links = new Map(items.map((item) => [item.getAttribute('id'), item.getAttribute('href') ?? '']));
  const inOrder = elementsNamed(contents, 'itemref').flatMap((entry) => links.get(entry.getAttribute('idref')) ?? []);
  return [...new Set(inOrder.flatMap((link) => resolvePart(link, name) ?? []))];
}

export async function readMarkup(parts: Parts, name: string): Promise<string> {
  const bytes = await parts.read(name);
  return decodeText(bytes, declaredEncoding(bytes.toString('latin1', 0, 1024)));
}
