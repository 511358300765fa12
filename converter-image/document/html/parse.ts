/** Reads HTML as a browser does, and writes it again as well-formed UTF-8 for the engines, which are less forgiving. */
import { defaultTreeAdapter as tree, parse, serializeOuter } from 'parse5';
import { attribute, create, elementsOf, type Page, replace } from './dom.ts';

const SELF_CLOSED = /<(?!br\b)([a-z][\w:-]*)(\s[^<>]*)?\/>/gi;
const SELF_CLOSED_RAW_TEXT = /<(script|title|style|textarea|iframe)\b([^<>]*)\/>/gi;

/** The same page, as it may be handed back. */
export function recodePage(source: string, preserveMetadata: boolean): string {
  return serializePage(parsePage(source, preserveMetadata));
}

/** A browser lays a page out by its doctype, of which parse5 would write only the name. */
export function serializePage(page: Page): string {
  const nodes = page.childNodes.map((node) => {
    if (!tree.isDocumentTypeNode(node)) return serializeOuter(node, { scriptingEnabled: false });
    const names = [node.publicId, node.systemId].filter(Boolean).map((name) => ` "${name.replaceAll('"', '')}"`);
    return `<!DOCTYPE ${node.name}${node.publicId ? ` PUBLIC${names.join('')}` : ''}>`;
  });
  return nodes.join('');
}

/** In XHTML any element may close itself. In HTML it would swallow the rest of the page. */
export function closeElements(source: string, isXml = source.startsWith('<?xml')): string {
  return source.replaceAll(isXml ? SELF_CLOSED : SELF_CLOSED_RAW_TEXT, '<$1$2></$1>');
}

export function parsePage(source: string, preserveMetadata: boolean, isXml?: boolean): Page {
  const page = parse(closeElements(source, isXml), { scriptingEnabled: false });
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
