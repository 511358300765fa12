/** Reads HTML as a browser does, and writes it again as well-formed UTF-8 for the engines, which are less forgiving. */
import { parse, serialize } from 'parse5';
import { attribute, create, elementsOf, type Page, replace } from './dom.ts';

const SELF_CLOSED = /<(?!br\b)([a-z][\w:-]*)(\s[^<>]*)?\/>/gi;
const SELF_CLOSED_RAW_TEXT = /<(script|title|style|textarea|iframe)\b([^<>]*)\/>/gi;

/** The same page, as it may be handed back. */
export function recodePage(source: string, preserveMetadata: boolean): string {
  return serialize(parsePage(source, preserveMetadata));
}

export function parsePage(source: string, preserveMetadata: boolean, isXml = source.startsWith('<?xml')): Page {
  // In XHTML any element may close itself. In HTML it would swallow the rest of the page.
  const closed = source.replaceAll(isXml ? SELF_CLOSED : SELF_CLOSED_RAW_TEXT, '<$1$2></$1>');
  const page = parse(closed, { scriptingEnabled: false });
  for (const meta of elementsOf(page, 'meta')) {
    const name = attribute(meta, 'name') ?? attribute(meta, 'property') ?? attribute(meta, 'itemprop');
    if (name === undefined || (name !== 'viewport' && !preserveMetadata)) replace(meta);
  }
  const [head] = elementsOf(page, 'head');
  if (head) {
    const charset = create('meta', { 'http-equiv': 'Content-Type', content: 'text/html; charset=utf-8' });
    charset.parentNode = head;
    head.childNodes.unshift(charset);
  }
  return page;
}
