/** Puts words together again, across the ends of their lines. */
import type { Text } from '../../blocks.ts';
import { asRead, RIGHT_TO_LEFT, standsWithoutSpace } from '../../scripts.ts';
import type { Word } from '../words.ts';
import { holds, isLevel, touches } from './boxes.ts';
import type { Layout } from './layout.ts';

/** Says whether the hyphen between these halves is there only because a line ended. */
type IsBroken = (head: string, tail: string) => boolean;

type LinkedWord = Word & { link?: string };

const HYPHENATED = /(\p{L}+)[-‐\u00ad]$/u;

/** The document's own spelling tells `well-known` from `conver-sion`, and whether it breaks words at all. */
export function learnHyphens(words: Word[]): IsBroken {
  const breaks = words.flatMap((word, index) => {
    const [head, next] = [HYPHENATED.exec(word.text)?.[1], words[index + 1]];
    return head && next && next.line !== word.line ? [{ head, word, next }] : [];
  });
  const halves = new Set(breaks.flatMap(({ word, next }) => [word, next]));
  const known = new Set(words.flatMap((word) => (halves.has(word) ? [] : bare(word.text))));
  const breaksWords = breaks.some(({ head, next }) => known.has(bare(head + next.text)));
  return (head, tail) => {
    if (!/^\p{Ll}/u.test(tail) || known.has(bare(`${head}-${tail}`))) return false;
    return known.has(bare(head + tail)) || (breaksWords && !(known.has(bare(head)) && known.has(bare(tail))));
  };
}

export function markLinks(words: LinkedWord[], links: Layout['links']): void {
  for (const { box, address } of links) {
    for (const word of words.filter((word) => holds(box, word))) word.link = address;
  }
}

export function textOf(words: LinkedWord[], isBroken: IsBroken): Text {
  if (words.some(({ text }) => RIGHT_TO_LEFT.test(text))) return asLines(words).join(' ');
  const pieces: Exclude<Text, string> = [];
  for (const [index, word] of words.entries()) {
    const [before, last] = [words[index - 1], pieces.at(-1)];
    const head = before && !isLevel(before, word) ? HYPHENATED.exec(before.text)?.[1] : undefined;
    if (last && head && (last.text.endsWith('\u00ad') || isBroken(head, word.text))) last.text = last.text.slice(0, -1);
    const space = before && !head ? spaceBetween(before, word) : '';
    if (last && last.link === word.link) last.text += space + word.text;
    else pieces.push({ text: space }, { text: word.text, link: word.link });
  }
  return pieces.map((piece) => ({ ...piece, text: inPlainLetters(piece.text) }));
}

/** Each line as it is read. With `indented`, spaces stand for the room to its left. */
export function asLines(words: Word[], indented = false): string[] {
  const lines: Word[][] = [];
  for (const word of words) {
    const line = lines.at(-1);
    if (line?.[0] && isLevel(line[0], word)) line.push(word);
    else lines.push([word]);
  }
  const left = words.reduce((least, { x }) => Math.min(least, x), Infinity);
  const indentOf = ({ x, width, text }: Word): number => (indented ? (x - left) / Math.max(1, width / text.length) : 0);
  return lines.map((line) => {
    line.sort((a, b) => a.x - b.x);
    const spaced = line.map((word, index) => {
      const before = line[index - 1];
      return (before ? spaceBetween(before, word) : ' '.repeat(Math.round(indentOf(word)))) + word.text;
    });
    return inPlainLetters(asRead(spaced.join('')));
  });
}

/** A search would not find ligatures and the joined forms of Arabic. */
function inPlainLetters(text: string): string {
  return text.replaceAll(/[\ufb00-\ufdff\ufe70-\ufefc]/g, (form) => form.normalize('NFKC')).replaceAll('\ufffd', '');
}

function spaceBetween(before: Word, word: Word): string {
  if (!isLevel(before, word)) return standsWithoutSpace(before.text, word.text) ? '' : ' ';
  return touches(before, word) ? '' : ' ';
}

function bare(word: string): string {
  return word.toLowerCase().replaceAll(/^\P{L}+|\P{L}+$/gu, '');
}
