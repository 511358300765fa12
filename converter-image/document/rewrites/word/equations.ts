/**
 * LibreOffice takes the text of Word's equations for its own formula language. There `|` means "or", and an open
 * bracket or a sign without operands is an error, drawn as `¿`. What is in quotes it draws as it stands.
 */
import type { Element, Node } from '@xmldom/xmldom';
import type { Parts } from '../parts.ts';

const NO_OPERAND = '""';
const STARTS_WITH_SIGN = /^\s*[=<>*/]/;
const ENDS_WITH_SIGN = /[=<>*/+-]\s*$/;

export async function quoteEquationSigns(parts: Parts): Promise<void> {
  for (const name of parts.names(/^word\/[^/]*\.xml$/)) {
    if (!(await parts.read(name)).includes('<m:oMath')) continue;
    const story = await parts.readXml(name);
    // Pandoc puts the separator after the closing bracket, which LibreOffice then misses, and draws as `)`.
    for (const end of Array.from(story.getElementsByTagName('m:endChr'))) {
      if (end.nextSibling?.nodeName === 'm:sepChr') end.parentNode?.insertBefore(end.nextSibling, end);
    }
    for (const run of Array.from(story.getElementsByTagName('m:r'))) quoteSigns(run);
    parts.writeXml(name, story);
  }
}

function quoteSigns(run: Element): void {
  const [text] = run.getElementsByTagName('m:t');
  const isLiteral = ['m:nor', 'm:lit'].some((name) => run.getElementsByTagName(name).length > 0);
  if (!text?.textContent || isLiteral || text.textContent.includes('"')) return;
  // In a stack of equations, `&` only marks where the lines align.
  const ampersand = run.parentNode?.parentNode?.nodeName === 'm:eqArr' ? '' : '"&"';
  const signs = text.textContent.replaceAll(/[|[\]#]/g, '"$&"').replaceAll('&', ampersand);
  const before = STARTS_WITH_SIGN.test(signs) && !hasOperand(run, 'previousSibling') ? NO_OPERAND : '';
  const after = ENDS_WITH_SIGN.test(signs) && !hasOperand(run, 'nextSibling') ? NO_OPERAND : '';
  text.textContent = before + signs + after;
}

function hasOperand(run: Node, side: 'previousSibling' | 'nextSibling'): boolean {
  let other = run[side];
  while (other && !other.textContent?.trim()) other = other[side];
  return other !== null;
}
