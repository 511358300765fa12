/** Tells where paragraphs end, and which are headings, items or code, by comparing lines with the document's usual. */
import type { Block, Text } from '../../blocks.ts';
import { asRead, RIGHT_TO_LEFT } from '../../scripts.ts';
import type { Word } from '../words.ts';
import { rightOf, sharesColumn } from './boxes.ts';
import { BULLET, COUNTER, isTurned, type Line } from './lines.ts';
import { asLines } from './sentences.ts';

export type Paragraph = [Line, ...Line[]];

/** How most of a document's text is set. */
export interface Body {
  size: number;
  font: string;
  /** From one line to the next, in sizes. */
  pitch: number;
  /** Those larger than the body's, from the largest. */
  headingSizes: number[];
}

const BOLD = /bold|black|heavy|demi|-medi|cmbx/i;
const FIXED_WIDTH = /mono(?!type)|courier|consol|menlo|cmtt/i;
const SENTENCE_END = /[.!?:;。！？]["'”’)\]]*$/;
const LOWER_CASE = /^\p{Ll}/u;
/** Sizes within this factor are the same, and a line that is further from the last than usual by that one is apart. */
const [SAME_SIZE, APART] = [1.12, 1.2];
/** Both may be exceeded by this factor where a sentence plainly goes on. */
const MID_SENTENCE = 1.3;
const MAX_HEADING = { lines: 3, letters: 160, boldLetters: 90, sentence: 40, level: 6 };
/** In sizes. A narrower block, such as an address, was not wrapped. */
const NARROWEST_COLUMN = 12;

export function bodyOf(lines: Line[]): Body {
  const size = commonest(lines, (line) => line.size) ?? 1;
  const pitches = lines.flatMap((line, index) => {
    const above = lines[index - 1];
    const isWrapped =
      above?.size === size && isBelow(line, above) && !SENTENCE_END.test(above.text) && !hasRoom(above, line);
    return isWrapped ? (line.foot - above.foot) / size : [];
  });
  const large = lines.filter((line) => line.size > SAME_SIZE * size && /\p{L}{2}/u.test(line.text));
  return {
    size,
    font: commonest(lines, (line) => line.font) ?? '',
    pitch: Math.max(1.15, pitches.sort((a, b) => a - b)[Math.floor(pitches.length / 3)] ?? 0),
    headingSizes: [...new Set(large.map((line) => line.size))].sort((a, b) => b - a),
  };
}

export function continues(paragraph: Paragraph, line: Line, body: Body): boolean {
  const [first, last] = [paragraph[0], paragraph.at(-1) ?? paragraph[0]];
  if (isTurned(last) || isTurned(line)) return last.block === line.block;
  if (isCode(last, body) || isCode(line, body)) return isCode(first, body) && isCode(line, body) && isBelow(line, last);
  const [isOpen, isFull] = [!SENTENCE_END.test(last.text), !hasRoom(last, line)];
  // A wrapped line may happen to begin with a dash or a number.
  const isWrapped = isOpen && isFull && !startsItem(first);
  if (last.isRow || line.isRow || (startsItem(line) && (!isWrapped || /^[^\w(–-]/.test(line.text)))) return false;
  const goesOn = isOpen && LOWER_CASE.test(line.text);
  const leeway = goesOn ? MID_SENTENCE : 1;
  if (Math.max(last.size, line.size) > leeway * SAME_SIZE * Math.min(last.size, line.size)) return false;
  // The end of a column or of a page.
  if (!isBelow(line, last)) return goesOn || (isOpen && isFull && paragraph.length > 1 && !BOLD.test(line.font));
  if (line.foot - last.foot > leeway * APART * body.pitch * line.size) return false;
  if (goesOn) return true;
  if (line.size > SAME_SIZE * body.size) return last.font === line.font && !/^\d/.test(line.text);
  const isIndented = line.x - last.x > line.size / 2 && (paragraph.length > 1 || !startsItem(first));
  return isFull && (isOpen || !isIndented);
}

export function blockOf(paragraph: Paragraph, body: Body, read: (words: Word[]) => Text): Block {
  const [first] = paragraph;
  const words = paragraph.flatMap((line) => line.words);
  if (isCode(first, body)) return { kind: 'code', lines: asLines(words, true) };
  const level = headingLevel(paragraph, body);
  if (level) return { kind: 'heading', level, text: read(words) };
  const [marker, ...others] = words;
  if (!marker || !startsItem(first)) return { kind: 'paragraph', text: read(words) };
  const depth = Math.round(first.x / body.size);
  const digits = /^(\d+)[.)]$/.exec(marker.text)?.[1];
  if (digits) return { kind: 'item', depth, number: Number(digits), text: read(others) };
  // A marker that Markdown cannot count, such as `b)`, stays in the text.
  const rest = marker.text.replace(BULLET, '');
  return { kind: 'item', depth, text: read(rest ? [{ ...marker, text: rest }, ...others] : others) };
}

/** By its size. One that is only bold ranks below all sizes. */
function headingLevel(paragraph: Paragraph, body: Body): number | undefined {
  const [{ size, isRow }] = paragraph;
  const text = paragraph.map((line) => asRead(line.text)).join(' ');
  const isShort = paragraph.length <= MAX_HEADING.lines && text.length <= MAX_HEADING.letters;
  if (!isShort || isRow || BULLET.test(text) || !/\p{L}{2}/u.test(text) || /[,;]$/.test(text)) return undefined;
  if (text.endsWith('.') && text.length > MAX_HEADING.sentence) return undefined;
  const rank = body.headingSizes.indexOf(size) + 1;
  if (rank > 0) return Math.min(rank, MAX_HEADING.level);
  const isBold = paragraph.every(({ font }) => BOLD.test(font)) && !BOLD.test(body.font) && size >= body.size;
  // Only the font in which a line begins is known, and a sentence may begin with a bold word.
  const isTitle = text.length <= MAX_HEADING.boldLetters && !/\p{L}[.:]( |$)/u.test(text) && !LOWER_CASE.test(text);
  return isBold && isTitle ? Math.min(body.headingSizes.length + 1, MAX_HEADING.level) : undefined;
}

/** Whether the next line's first word would have fitted, so that the writer ended the line. */
function hasRoom(line: Line, next: Line): boolean {
  const { block, size } = line;
  if (block.width < NARROWEST_COLUMN * size) return true;
  if (RIGHT_TO_LEFT.test(line.text)) return block.width - line.width > 5 * size;
  const edge = Math.max(rightOf(block), isBelow(next, line) ? rightOf(next) : 0);
  // Chinese and Japanese break anywhere.
  const word = /^\p{Lo}/u.test(next.text) ? 2 * size : (next.words[0]?.width ?? 0);
  return edge - rightOf(line) > word + size;
}

function isBelow(line: Line, above: Line): boolean {
  return line.page === above.page && line.y > above.y && sharesColumn(line.block, above.block);
}

function startsItem({ text, words }: Line): boolean {
  return (BULLET.test(text) && text.length > 1) || (COUNTER.test(text) && words.length > 1);
}

function isCode({ font }: Line, body: Body): boolean {
  return FIXED_WIDTH.test(font) && !FIXED_WIDTH.test(body.font);
}

/** By the letters that have it. */
function commonest<Value>(lines: Line[], valueOf: (line: Line) => Value): Value | undefined {
  const letters = (group: Line[]): number => group.reduce((sum, { text }) => sum + text.length, 0);
  return [...Map.groupBy(lines, valueOf)].sort(([, a], [, b]) => letters(b) - letters(a))[0]?.[0];
}
