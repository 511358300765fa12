/** The addresses that a document loads in order to be shown. Links that only lead elsewhere are not among them. */
import { type CssNode, parse, walk, type WalkContext } from 'css-tree';
import { Parser } from 'htmlparser2';
import { marked } from 'marked';

export type Kind = 'html' | 'md' | 'css';

export interface Links {
  addresses: string[];
  /** What `<base>` says that they start from. */
  base?: string;
}

/** Sound and film are left out: no target plays them, and they are large. */
const ATTRIBUTES: Partial<Record<string, string[]>> = {
  img: ['src'],
  input: ['src'],
  script: ['src'],
  iframe: ['src'],
  frame: ['src'],
  embed: ['src'],
  object: ['data'],
  video: ['poster'],
  image: ['href', 'xlink:href'],
  use: ['href', 'xlink:href'],
};

export function linksOf(text: string, kind: Kind): Links {
  if (kind === 'css') return { addresses: inStyles(text, 'stylesheet') };
  return inMarkup(kind === 'md' ? marked.parse(text, { async: false }) : text);
}

function inMarkup(text: string): Links {
  const links: Links = { addresses: [] };
  let styles = '';
  new Parser({
    onopentag(name, attributes) {
      styles = '';
      if (name === 'base') links.base ??= attributes.href;
      links.addresses.push(...inTag(name, attributes));
    },
    ontext: (part) => (styles += part),
    onclosetag: (name) => name === 'style' && links.addresses.push(...inStyles(styles, 'stylesheet')),
  }).end(text);
  return links;
}

function inTag(name: string, attributes: Record<string, string>): string[] {
  const { rel = '', srcset = '', style } = attributes;
  const names = name === 'link' && /stylesheet|preload/i.test(rel) ? ['href'] : (ATTRIBUTES[name] ?? []);
  return [
    ...[...names, 'background'].flatMap((attribute) => attributes[attribute] ?? []),
    ...srcset.split(',').flatMap((candidate) => /\S+/.exec(candidate)?.[0] ?? []),
    ...(style ? inStyles(style, 'declarationList') : []),
  ];
}

function inStyles(text: string, context: 'stylesheet' | 'declarationList'): string[] {
  const addresses: string[] = [];
  walk(parse(text, { context, parseCustomProperty: true }), function (this: WalkContext, node: CssNode) {
    const stringIsAddress = /^import$|image-set$/i.test(this.function?.name ?? this.atrule?.name ?? '');
    if (node.type === 'Url' || (node.type === 'String' && stringIsAddress)) addresses.push(node.value);
  });
  return addresses;
}
