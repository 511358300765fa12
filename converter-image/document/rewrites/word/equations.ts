/**
 * LibreOffice takes the text of Word's equations for its own formula language. There `|` means "or", and an open
 * bracket or a sign without operands is an error, drawn as `¿`. What is marked as normal text is drawn as it stands.
 */
import type { Document, Element, Node } from '@xmldom/xmldom';
import type { Parts } from '../parts.ts';

const MISREAD = /([|[\]#&\u200b])/;
const UNSEEN_OPERAND = '\u200b';
const STARTS_WITH_SIGN = /^\s*[=<>*/]/;
const ENDS_WITH_SIGN = /[=<>*/+-]\s*$/;

export async function markEquationSigns(parts: Parts): Promise<void> {
  for (const name of parts.names(/^word\/[^/]*\.xml$/)) {
    if (!(await parts.read(name)).includes('<m:oMath')) continue;
    const story = await parts.readXml(name);
    // Pandoc puts the separator after the closing bracket, which LibreOffice then misses, and draws as `)`.
    for (const end of Array.from(story.getElementsByTagName('m:endChr'))) {
      if (end.nextSibling?.nodeName === 'm:sepChr') end.parentNode?.insertBefore(end.nextSibling, end);
    }
    for (const run of Array.from(story.getElementsByTagName('m:r'))) markSigns(run, story);
    parts.writeXml(name, story);
  }
}

function markSigns(run: Element, story: Document): void {
  const text = run.getElementsByTagName('m:t')[0]?.textContent;
  if (!text || ['m:nor', 'm:lit'].some((name) => run.getElementsByTagName(name).length > 0)) return;
  const before = STARTS_WITH_SIGN.test(text) && !hasOperand(run, 'previousSibling') ? UNSEEN_OPERAND : '';
  const after = ENDS_WITH_SIGN.test(text) && !hasOperand(run, 'nextSibling') ? UNSEEN_OPERAND : '';
  // In a stack of equations, `&` only marks where the lines align.
  const shown = run.parentNode?.parentNode?.nodeName === 'm:eqArr' ? text.replaceAll('&', '') : text;
  const pieces = (before + shown + after).split(MISREAD);
  if (pieces.length === 1 && shown === text) return;
  const add = (parent: Node, name: string): Node => parent.appendChild(story.createElementNS(run.namespaceURI, name));
  const runs = story.createDocumentFragment();
  for (const [index, piece] of pieces.entries()) {
    if (piece === '') continue;
    const own = add(runs, 'm:r');
    if (index % 2 === 1) add(add(own, 'm:rPr'), 'm:nor');
    add(own, 'm:t').textContent = piece;
  }
  run.parentNode?.replaceChild(runs, run);
}

function hasOperand(run: Node, side: 'previousSibling' | 'nextSibling'): boolean {
  let other = run[side];
  while (other && !other.textContent?.trim()) other = other[side];
  return other !== null;
}
