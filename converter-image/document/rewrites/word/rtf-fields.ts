/** Keeps the stored results of the fields in an RTF file: `{\field{\*\fldinst DATE}{\fldrslt 3 May}}`. */
import type { Task } from '../../../engine.ts';
import { becomesText, BY_PAGE, readInstruction } from './field-rules.ts';

const FIELD = /\{\s*\\field(?![a-z])[^{}]*(?=\{\s*(?:\\\*\s*)?\\fldinst)/g;
const MARGIN = /\{\s*\\(?:header|footer)[lrf]?(?![a-z])/g;
const RESULT = /\s*\{\s*(?:\\\*\s*)?\\fldrslt ?/y;
const CONTROL_WORD = /\\\\|\\[a-z]+-?\d* ?|\\\*|[{}\r\n]/g;

export function keepRtfResults(bytes: Buffer, { target }: Task): Buffer | undefined {
  const rtf = bytes.toString('latin1');
  const bookmarks = new Set([...rtf.matchAll(/\\bkmkstart\b([^{}]*)/g)].map(([, name = '']) => plain(name).trim()));
  const margins = [...rtf.matchAll(MARGIN)].map(({ index }) => ({ start: index, end: endOfGroup(rtf, index) }));
  const pieces: string[] = [];
  let [copied, passed] = [0, 0];
  for (const { index, 0: opening } of rtf.matchAll(FIELD)) {
    // A field inside another's instruction is a part of that instruction.
    if (index < passed) continue;
    RESULT.lastIndex = passed = endOfGroup(rtf, index + opening.length);
    const instruction = plain(rtf.slice(index + opening.length, passed));
    const { name, bookmark } = readInstruction(instruction);
    const isInMargin = margins.some(({ start, end }) => start < index && index < end);
    const isDangling = bookmark !== undefined && !bookmarks.has(bookmark);
    const start = RESULT.test(rtf) ? RESULT.lastIndex : undefined;
    if (!start || !becomesText({ name, isInMargin, isDangling }, target)) continue;
    const isEmpty = !plain(rtf.slice(start, endOfGroup(rtf, passed))).trim();
    const isByPage = isInMargin && instruction.split(/\W+/).some((word) => BY_PAGE.includes(word));
    if (!isDangling && (isEmpty || isByPage)) continue;
    pieces.push(rtf.slice(copied, index), '{{');
    copied = start;
  }
  return pieces.length > 0 ? Buffer.from(pieces.join('') + rtf.slice(copied), 'latin1') : undefined;
}

function plain(rtf: string): string {
  return rtf.replaceAll(CONTROL_WORD, (word) => (word === '\\\\' ? '\\' : ''));
}

/** The place after the first group that opens at `start` or later. */
function endOfGroup(rtf: string, start: number): number {
  const braces = /\\[^]|[{}]/g;
  braces.lastIndex = start;
  let depth = 0;
  for (const { 0: brace, index } of rtf.matchAll(braces)) {
    if (brace === '{') depth++;
    if (brace === '}' && --depth <= 0) return index + 1;
  }
  return rtf.length;
}
