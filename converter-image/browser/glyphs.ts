/** Finds the characters that no installed font can draw. */
import type { Task } from '../engine.ts';
import { listed } from '../findings.ts';
import { run } from '../run.ts';

/** Every font has Latin letters and punctuation, and the others here are not drawn by themselves. */
const NEEDS_NO_CHECK = /[\0-\u024f\u2010-\u2027€\p{Cf}\p{Mn}\p{Z}]/gu;

export async function warnOfBlankLetters(task: Task, letters: string): Promise<void> {
  const codes = Array.from(letters.replaceAll(NEEDS_NO_CHECK, ''), (letter) => letter.codePointAt(0) ?? 0);
  if (codes.length === 0) return;
  const { stdout } = await run(task, 'fc-list', ['--format', '%{charset} ', ':', 'charset']);
  const covered = new Uint8Array(0x110000);
  for (const span of new Set(stdout.trim().split(/\s+/))) {
    const [first = 0, last = first] = span.split('-').map((code) => Number.parseInt(code, 16));
    covered.fill(1, first, last + 1);
  }
  const blank = codes
    .filter((code) => !covered[code])
    .map((code) => `U+${code.toString(16).toUpperCase().padStart(4, '0')}`);
  if (blank.length === 0) return;
  task.warn('font_substituted', `No installed font can draw ${listed(blank)}, so a gap or a box is shown there.`);
}
