/** Word and Outlook write a smiley as a `J` in Wingdings, and a μ as an `m` in Symbol. The engines show the letter. */
import { codePoint } from 'dingbat-to-unicode';
import iconv from 'iconv-lite';
import { defaultTreeAdapter as tree } from 'parse5';
import type { StyleOf } from './cascade.ts';
import { attribute, type Element, elementsOf, type Page } from './dom.ts';

const SYMBOL_FONT = /^["']?(symbol|webdings|wingdings( [23])?)["']?\s*(,|$)/i;
/** Word also gives a symbol font's letters the codes from here on. */
const PRIVATE_USE = 0xf000;

export function translateSymbols(page: Page, styleOf: StyleOf): void {
  const waiting = elementsOf(page, 'body').map((body): [Element, string | undefined] => [body, undefined]);
  for (const [element, inherited] of waiting) {
    const family = styleOf(element)['font-family'] ?? attribute(element, 'face');
    const font = family ? SYMBOL_FONT.exec(family)?.[1] : inherited;
    for (const child of element.childNodes) {
      if (tree.isElementNode(child)) waiting.push([child, font]);
      else if (font && tree.isTextNode(child)) child.value = child.value.replaceAll(/\S/gu, (it) => shown(it, font));
    }
    if (font) element.attrs = element.attrs.filter(({ name }) => name !== 'face' && name !== 'style');
  }
}

function shown(letter: string, font: string): string {
  const bytes = iconv.encode(letter, 'windows-1252');
  const code = iconv.decode(bytes, 'windows-1252') === letter ? bytes.readUInt8() : letter.charCodeAt(0) - PRIVATE_USE;
  return codePoint(font, code)?.string ?? letter;
}
