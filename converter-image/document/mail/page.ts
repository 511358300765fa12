/** Sets a message as a web page: its subject and people above its body, with its pictures inside. */
import { cascade } from '../html/cascade.ts';
import { type Child, create, type Element, elementsOf, type Page, replace } from '../html/dom.ts';
import { removeHidden } from '../html/hidden.ts';
import { parsePage, serializePage } from '../html/parse.ts';
import { embedBackgrounds, embedImages, type Find } from '../html/resources.ts';
import type { Medium } from '../html/stylesheets.ts';
import { translateSymbols } from '../html/symbols.ts';
import type { Message, Part } from './message.ts';

const PICTURE = /^image\/(png|jpeg|gif|webp|bmp)$/;
/** The message's own styles must not reach these. */
const STYLES = {
  box: 'all: initial; display: block; padding: 8px 0; margin-bottom: 12px; border-bottom: 1px solid #bbb; background: #fff; font: 13px/1.5 sans-serif; overflow-wrap: anywhere',
  subject: 'all: revert; margin: 0 0 4px; font-size: 20px',
  plain: 'all: revert',
  body: 'white-space: pre-wrap; overflow-wrap: anywhere; font: 13px/1.4 monospace',
};

export interface SetBody {
  page: Page;
  /** The parts that the page does not show. */
  attachments: Part[];
}

export async function setBody({ html, text = '', parts }: Message, medium: Medium): Promise<SetBody> {
  const page = parsePage(html ?? '<!DOCTYPE html>', false);
  const shown = new Set<Part>();
  const find: Find = async (link) => {
    const id = /^cid:(.+)/i.exec(link.trim())?.[1]?.toLowerCase();
    const part = parts.find(
      (it) => id && [it.id, it.id && encodeURIComponent(it.id), it.name].some((key) => key?.toLowerCase() === id),
    );
    if (part) shown.add(part);
    return part && { ...part, address: link };
  };
  await embedImages(elementsOf(page, 'img'), '', find);
  await embedBackgrounds(page, '', find);
  const styleOf = cascade(page, medium);
  removeHidden(page, styleOf);
  translateSymbols(page, styleOf);
  for (const script of elementsOf(page, 'script')) replace(script);
  const loose = parts.filter((part) => !shown.has(part) && part.isInline && PICTURE.test(part.type ?? ''));
  if (html === undefined) insert(page, 'body', 'last', create('pre', { style: STYLES.body }, text));
  for (const { type, bytes } of loose) {
    const image = create('img', { src: `data:${type};base64,${bytes.toString('base64')}`, style: 'max-width: 100%' });
    insert(page, 'body', 'last', create('p', {}, image));
  }
  return { page, attachments: parts.filter((part) => !shown.has(part) && !loose.includes(part)) };
}

export function withHeading(page: Page, subject: string, fields: [label: string, value: string][]): string {
  const style = STYLES.plain;
  const lines = fields.flatMap(([label, value]): (Child | string)[] => [
    create('br'),
    create('b', { style }, `${label}:`),
    ` ${value}\n`,
  ]);
  const title = subject ? [create('h1', { style: STYLES.subject }, subject), '\n'] : [];
  insert(
    page,
    'body',
    'first',
    create('div', { style: STYLES.box }, ...title, create('div', { style }, ...lines.slice(1))),
  );
  for (const own of elementsOf(page, 'title')) replace(own);
  insert(page, 'head', 'last', create('title', {}, subject));
  // Outlook names a kind of page for its text, which would start on a new sheet below the heading.
  insert(page, 'head', 'last', create('style', {}, 'body * { page: auto !important }'));
  // A mail program runs no script, so neither may whoever opens this page.
  const policy = { 'http-equiv': 'Content-Security-Policy', content: "script-src 'none'; object-src 'none'" };
  insert(page, 'head', 'first', create('meta', policy));
  return serializePage(page);
}

function insert(page: Page, into: 'head' | 'body', place: 'first' | 'last', element: Element): void {
  const [parent] = elementsOf(page, into);
  if (!parent) return;
  element.parentNode = parent;
  parent.childNodes.splice(place === 'first' ? 0 : parent.childNodes.length, 0, element);
}
