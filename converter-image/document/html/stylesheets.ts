/** Reads CSS into the rules that hold for one medium. */
import Specificity from '@bramus/specificity';
import { type Atrule, type CssNode, generate, ident, parse, type Rule as RuleNode, type Selector } from 'css-tree';
import { LRUCache } from 'lru-cache';
import { compileQuery, matches } from 'media-query-fns';

export type Medium = 'print' | 'screen';

export interface Declaration {
  property: string;
  value: string;
  important: boolean;
}

export interface Rule {
  selector: string;
  /** An id, a class or a tag that every match has, like `#a`, `.b` or `p`. Else `*`. */
  key: string;
  /** Of two rules, the one with the higher weight wins. */
  weight: number;
  declarations: Declaration[];
}

/** The properties that decide what is seen, what is stressed, and whether LibreOffice can lay a page out. */
const WANTED =
  /^(display|(content-)?visibility|opacity|overflow.*|(max-)?(height|width)|padding.*|position|left|top|clip.*|animation.*|transition.*|font(-size|-style|-weight|-family)?|list-style(-type)?|text-decoration(-line)?|vertical-align|white-space|float|(page-)?break-.*|column.*|transform|border.*|background.*|content)$/;
const DESKTOP = { widthPx: 1024, heightPx: 768, deviceWidthPx: 1024, deviceHeightPx: 768, dppx: 1 };
const MAX_SELECTOR_LENGTH = 2000;
const GENERATED = /::?(before|after)$/;
const LIGHT_PARSING = { parseValue: false, parseAtrulePrelude: false };

export function holdsFor(query: string | undefined, mediaType: Medium): boolean {
  try {
    return !query?.trim() || matches(compileQuery(query), { ...DESKTOP, mediaType });
  } catch {
    // For a browser too, a query that cannot be read is false.
    return false;
  }
}

/** The pages of a book share their stylesheets, so one reader serves them all. */
export function ruleReader(medium: Medium): (css: string) => Rule[] {
  const known = new LRUCache<string, Rule[]>({ max: 20, memoMethod: (css) => readRules(css, medium) });
  return (css) => known.memo(css);
}

export function readStyleAttribute(css: string): Declaration[] {
  return declarationsOf(parse(css, { ...LIGHT_PARSING, context: 'declarationList' }));
}

function readRules(css: string, medium: Medium): Rule[] {
  /** `selectors` are those of the rule that the block belongs to, or is nested in. */
  function within(block: CssNode | null, selectors: Selector[], isLayered: boolean): Rule[] {
    const inner = nodesIn(block).flatMap((node) => {
      if (node.type === 'Rule') return within(node.block, selectorsOf(node, selectors), isLayered);
      if (node.type !== 'Atrule' || !applies(node, medium)) return [];
      return within(node.block, selectors, isLayered || node.name === 'layer');
    });
    return [...rulesOf(selectors, declarationsOf(block), isLayered), ...inner];
  }
  return within(parse(css.replaceAll(/<!\[CDATA\[|\]\]>/g, ''), LIGHT_PARSING), [], false);
}

function selectorsOf({ prelude }: RuleNode, outer: Selector[]): Selector[] {
  const own = nodesIn(prelude).filter((node) => node.type === 'Selector');
  if (outer.length === 0) return own;
  const parent = `:is(${outer.map((selector) => generate(selector)).join()})`;
  // Each level of nesting can multiply the length.
  if (parent.length > MAX_SELECTOR_LENGTH) return [];
  const texts = own.map((selector) => generate(selector)).map((text) => (text.includes('&') ? text : `& ${text}`));
  const [rule] = nodesIn(parse(`${texts.join().replaceAll('&', () => parent)}{}`));
  return rule?.type === 'Rule' ? selectorsOf(rule, []) : [];
}

function applies({ name, prelude }: Atrule, medium: Medium): boolean {
  const condition = prelude ? generate(prelude).trim() : '';
  if (name.toLowerCase() === 'media') return holdsFor(condition, medium);
  return name === 'layer' || (name === 'supports' && !condition.startsWith('not'));
}

function rulesOf(selectors: Selector[], declarations: Declaration[], isLayered: boolean): Rule[] {
  if (declarations.length === 0) return [];
  return selectors.map((node) => {
    const selector = generate(node);
    const { a, b, c } = Specificity.calculateForAST(node).value;
    const rule = { selector, key: keyOf(node), weight: (isLayered ? 0 : 1e9) + a * 1e6 + b * 1e3 + c, declarations };
    return GENERATED.test(selector) ? onItsElement(rule) : rule;
  });
}

/** Of a rule for `::before` only the text counts, as the property `::before` of its element. */
function onItsElement(rule: Rule): Rule {
  const property = `::${GENERATED.exec(rule.selector)?.[1]}`;
  const texts = rule.declarations.filter((entry) => entry.property === 'content');
  const declarations = texts.map((text) => ({ ...text, property }));
  return { ...rule, selector: rule.selector.replace(GENERATED, ':is(*)'), declarations };
}

function keyOf(selector: Selector): string {
  const parts = nodesIn(selector);
  const subject = parts.slice(parts.findLastIndex(({ type }) => type === 'Combinator') + 1);
  const keys = subject.map((part) => {
    if (part.type === 'IdSelector') return `#${ident.decode(part.name)}`;
    if (part.type === 'ClassSelector') return `.${ident.decode(part.name)}`;
    return part.type === 'TypeSelector' ? ident.decode(part.name).toLowerCase() : undefined;
  });
  return keys.findLast((key) => key !== undefined) ?? '*';
}

function declarationsOf(block: CssNode | null): Declaration[] {
  return nodesIn(block)
    .filter((node) => node.type === 'Declaration')
    .map(({ property, value, important }) => ({
      property: property.toLowerCase(),
      value: generate(value)
        .replaceAll(/\/\*.*?\*\//gs, '')
        .trim()
        .toLowerCase(),
      important: Boolean(important),
    }))
    .filter(({ property }) => WANTED.test(property))
    .flatMap((declaration) => (declaration.property === 'font' ? spellOutFont(declaration) : [declaration]));
}

function spellOutFont({ value, important }: Declaration): Declaration[] {
  const absent = value === 'inherit' ? value : 'normal';
  const parts = {
    'font-style': /^[^,"']*?\b(italic|oblique)\s/.exec(value)?.[1],
    'font-weight': /(?:^|\s)(bold(?:er)?|[1-9]00)\s(?=.*\d)/.exec(value)?.[1],
    'font-size': /(?:^|\s)(0|[\d.]+[a-z%]+)[\s/]/.exec(value)?.[1],
  };
  return Object.entries(parts).map(([property, part]) => ({ property, value: part ?? absent, important }));
}

function nodesIn(node: CssNode | null): CssNode[] {
  return node && 'children' in node && node.children ? node.children.toArray() : [];
}
