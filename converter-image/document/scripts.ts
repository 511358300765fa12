/** What differs between writing systems when words are put together. */

export const RIGHT_TO_LEFT = /(?=\p{L})[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}]/u;

const UNSPACED = String.raw`[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\uff01-\uff60]`;
const UNSPACED_PAIR = new RegExp(`${UNSPACED}\n${UNSPACED}`, 'u');
const RTL = String.raw`\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}`;
const RUNS_LEFT = String.raw`[[\p{L}--[${RTL}]]\p{N}]`;
/** Numbers and Western words, with the signs between them. */
const LEFT_TO_RIGHT_RUN = new RegExp(`${RUNS_LEFT}(?:(?:[^${RTL}\\s]|(?<=\\p{L}\\S?) (?=\\p{L}))*${RUNS_LEFT})?`, 'gv');
const RIGHT_TO_LEFT_RUN = new RegExp(`[${RTL}](?:[\\P{L}${RTL}]*[${RTL}])?`, 'gu');

/** Chinese and Japanese have no spaces, also where a line ends. */
export function standsWithoutSpace(before: string, after: string): boolean {
  return UNSPACED_PAIR.test(`${before}\n${after}`);
}

/** Turns right-to-left text from the order in which it is read into that in which it stands, or back. */
export function reversed(text: string): string {
  return backwards(text).replaceAll(LEFT_TO_RIGHT_RUN, backwards);
}

/** Takes a line as it stands from left to right. Most of its letters decide where it begins. */
export function asRead(line: string): string {
  const letters = line.match(/\p{L}/gu) ?? [];
  const beginsRight = 2 * letters.filter((letter) => RIGHT_TO_LEFT.test(letter)).length > letters.length;
  return beginsRight ? reversed(line) : line.replaceAll(RIGHT_TO_LEFT_RUN, reversed);
}

function backwards(text: string): string {
  return Array.from(text).reverse().join('');
}
