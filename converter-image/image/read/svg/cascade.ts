/** Which of a drawing's CSS declarations apply to an element. */
import Specificity from '@bramus/specificity';
import { compile } from 'css-select';
import { type CssNode, generate, parse } from 'css-tree';
import { type Drawing, type Element, styleSheetsOf, unescaped } from './tree.ts';

export interface Declaration {
  property: string;
  value: string;
  important: boolean;
}

/** The declaration that wins for each property, the weakest first. Nothing is inherited. */
export type StyleOf = (element: Element) => Map<string, Declaration>;

interface Rule {
  matches: (element: Element) => boolean;
  specificity: { a: number; b: number; c: number };
  declarations: Declaration[];
}

/** The drawing is shown as on a screen with a light theme. */
const APPLYING_MEDIA = /^\s*(all|screen|(screen and )?\(\s*prefers-color-scheme:\s*light\s*\))\s*$/;
const UNPARSED = { parseValue: false, parseAtrulePrelude: false };

export function cascadeOf(drawing: Drawing): StyleOf {
  const rules = styleSheetsOf(drawing)
    .flatMap((sheet) => rulesIn(parse(sheet, UNPARSED)))
    .sort(({ specificity: x }, { specificity: y }) => x.a - y.a || x.b - y.b || x.c - y.c);
  return (element) => {
    const inline = parse(unescaped(element.attribs.style ?? ''), { ...UNPARSED, context: 'declarationList' });
    const all = [
      ...rules.flatMap((rule) => (rule.matches(element) ? rule.declarations : [])),
      ...declarationsIn(inline),
    ];
    const winners = new Map<string, Declaration>();
    for (const declaration of all.sort((a, b) => Number(a.important) - Number(b.important))) {
      winners.delete(declaration.property);
      winners.set(declaration.property, declaration);
    }
    return winners;
  };
}

function rulesIn(node: CssNode): Rule[] {
  if (node.type === 'Atrule') {
    const applies = node.name === 'media' && node.prelude && APPLYING_MEDIA.test(generate(node.prelude));
    return applies && node.block ? rulesIn(node.block) : [];
  }
  if (node.type !== 'Rule') return childrenOf(node).flatMap(rulesIn);
  const declarations = declarationsIn(node.block);
  return childrenOf(node.prelude).flatMap((selector) => {
    if (selector.type !== 'Selector') return [];
    try {
      const matches = compile<Drawing['children'][number], Element>(generate(selector), { xmlMode: true });
      return [{ matches, specificity: Specificity.calculateForAST(selector).value, declarations }];
    } catch {
      // A selector that is unknown, such as a pseudo-element, selects nothing.
      return [];
    }
  });
}

function declarationsIn(block: CssNode): Declaration[] {
  return childrenOf(block)
    .filter((node) => node.type === 'Declaration')
    .map(({ property, value, important }) => ({
      property,
      value: generate(value).trim(),
      important: important === true,
    }));
}

function childrenOf(node: CssNode): CssNode[] {
  return 'children' in node && node.children ? node.children.toArray() : [];
}
