/** Reads HTML as a browser does, and writes it again as well-formed UTF-8 for the engines, which are less forgiving. */
import { defaultTreeAdapter as tree, type DefaultTreeAdapterTypes as Dom, parse, serialize } from 'parse5';
import { attribute, create, elementsOf } from './dom.ts';

/** The same page, as it may be handed back. */
export function recodePage(source: string, preserveMetadata: boolean): string {
  return serialize(parsePage(source, preserveMetadata));
}

export function parsePage(source: string, preserveMetadata: boolean): Dom.Document {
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
