/** The words of an HTML label, in lines, each word with the look that it has there. */
import { ElementType } from 'htmlparser2';
import type { StyleOf } from './cascade.ts';
import { type Element, isElement, lineageOf, nameOf, type Node, unescaped } from './tree.ts';

/** The CSS properties that a word inherits. `font-size` is in pixels. */
export type Look = Partial<Record<string, string>>;

export interface Word {
  text: string;
  look: Look;
  size: number;
  /** An estimate, as no font is at hand. */
  width: number;
}

const INHERITED =
  /^(color|font-(family|size|style|weight)|line-height|text-(align|decoration)|white-space|background-color)$/;
const FONT = /^(?<before>.*?)(?<size>[\d.]+(?:px|pt|r?em|%))(?:\s*\/\s*(?<height>\S+))?\s+(?<family>.+)$/;
const BLOCKS = /^(div|p|h[1-6]|li|tr|pre|blockquote|hr)$/;
const BY_TAG: [RegExp, Look][] = [
  [/^(b|strong|th|h[1-6])$/, { 'font-weight': 'bold' }],
  [/^(i|em)$/, { 'font-style': 'italic' }],
  [/^u$/, { 'text-decoration': 'underline' }],
  [/^(s|strike|del)$/, { 'text-decoration': 'line-through' }],
  [/^(code|pre)$/, { 'font-family': 'monospace' }],
  [/^h1$/, { 'font-size': '2em' }],
  [/^h2$/, { 'font-size': '1.5em' }],
];
const DEFAULT_SIZE = 16;
const WIDE = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}`;
/** A space, a letter after which a line may end, or a word. */
const PIECE = new RegExp(String.raw`[ \t\r\n]+|[${WIDE}]|[^ \t\r\n${WIDE}]+`, 'gu');
/** In ems. Other letters are half an em. */
const WIDTHS: [RegExp, number][] = [
  [/[ fijlrtI.,:;!'()-]/, 0.28],
  [/[mwMW]/, 0.82],
  [/\p{Lu}/u, 0.68],
  [new RegExp(`[${WIDE}]`, 'u'), 1],
];

export function linesOf(label: Element, width: number, styleOf: StyleOf): Word[][] {
  const lines: Word[][] = [];
  let line: Word[] = [];
  const endLine = (): void => {
    if (line.at(-1)?.text === ' ') line.pop();
    if (line.length > 0) lines.push(line);
    line = [];
  };
  const add = (word: Word): void => {
    if (word.text === ' ' && (line.at(-1)?.text ?? ' ') === ' ') return;
    const mayBreak =
      !/^(nowrap|pre)$/.test(word.look['white-space'] ?? '') && (line.at(-1)?.text === ' ' || word.width === word.size);
    if (mayBreak && word.text !== ' ' && widthOf(line) + word.width > width) endLine();
    line.push(word);
  };
  const visit = (node: Node, inherited: Look): void => {
    if (node.type === ElementType.Text)
      for (const [piece] of unescaped(node.data).matchAll(PIECE)) add(wordOf(piece, inherited));
    if (!isElement(node) || nameOf(node) === 'style' || nameOf(node) === 'script') return;
    if (styleOf(node).get('display')?.value === 'none') return;
    const [name, look] = [nameOf(node), lookOf(node, inherited, styleOf)];
    if (name === 'br' && line.length === 0) line.push(wordOf('', look));
    if (name === 'br' || BLOCKS.test(name)) endLine();
    if (name === 'li' || name === 'td') add(wordOf(name === 'li' ? '•\u00a0' : ' ', look));
    for (const child of node.children) visit(child, look);
    if (BLOCKS.test(name)) endLine();
  };
  const around = lineageOf(label).reduceRight<Look>((look, element) => lookOf(element, look, styleOf), {});
  for (const child of label.children) visit(child, { ...around, 'background-color': undefined });
  endLine();
  return lines;
}

export function widthOf(line: Word[]): number {
  return line.reduce((sum, { width }) => sum + width, 0);
}

/** A CSS length in pixels, where `whole` is 1em and 100%. */
export function pixels(length: string | undefined, whole: number): number | undefined {
  const [, number, unit = ''] = /^(-?[\d.]+)(px|pt|r?em|%)?$/.exec(length ?? '') ?? [];
  const scales: Partial<Record<string, number>> = { pt: 4 / 3, em: whole, rem: DEFAULT_SIZE, '%': whole / 100 };
  return number === undefined ? undefined : Number(number) * (scales[unit] ?? 1);
}

function wordOf(piece: string, look: Look): Word {
  const text = piece.replace(/^[ \t\r\n]+$/, ' ');
  const size = Number(look['font-size']);
  const ems = Array.from(text, (letter) => WIDTHS.find(([kind]) => kind.test(letter))?.[1] ?? 0.53);
  return { text, look, size, width: size * ems.reduce((sum, em) => sum + em, 0) };
}

function lookOf(element: Element, inherited: Look, styleOf: StyleOf): Look {
  const { face, align, ...attributes } = element.attribs;
  const stated: [string, string | undefined][] = [
    ...BY_TAG.flatMap(([tags, look]) => (tags.test(nameOf(element)) ? Object.entries(look) : [])),
    ...Object.entries({ ...attributes, 'font-family': face ?? attributes['font-family'], 'text-align': align }),
    ...styleOf(element)
      .values()
      .flatMap(({ property, value }) => Object.entries(longhands(property, value))),
  ];
  const own = stated.filter(([key, value]) => INHERITED.test(key) && value && !/^(inherit|initial)$/.test(value));
  // A theme's pair of colours gives the one for a light ground.
  const look: Look = Object.fromEntries(
    own.map(([key, value]) => [key, value?.replace(/^light-dark\(\s*(\w+\([^)]*\)|[^,]+),.*/, '$1')]),
  );
  const outer = Number(inherited['font-size'] ?? DEFAULT_SIZE);
  return { ...inherited, ...look, 'font-size': `${pixels(look['font-size'], outer) ?? outer}` };
}

function longhands(property: string, value: string): Look {
  if (property === 'background') return { 'background-color': value };
  const font = property === 'font' ? FONT.exec(value)?.groups : undefined;
  if (!font) return { [property]: value };
  return {
    'font-style': /italic/.exec(font.before ?? '')?.[0],
    'font-weight': /bold|\d00/.exec(font.before ?? '')?.[0],
    'font-size': font.size,
    'line-height': font.height,
    'font-family': font.family,
  };
}
