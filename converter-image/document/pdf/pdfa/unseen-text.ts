/** Cairo leaves out text that cannot be seen, such as the words under a scan. They are put back, to be searched. */
import type { Task } from '../../../engine.ts';
import { nameOn, numbers } from '../../../pdf/canvas.ts';
import type { Dictionary, Editor } from '../../../pdf/editor.ts';
import { run } from '../../../run.ts';

/** In points, from the upper left corner that a viewer shows. */
interface Word {
  text: string;
  left: number;
  top: number;
  width: number;
  height: number;
}

const LETTERS_IN_A_FONT = 100;
/** Of the type size: each letter's width, and how far a reader takes it to reach below the baseline. */
const [ADVANCE, DESCENT] = [0.5, 0.25];

/** By page, the words of the original in whose place the drawing has none. */
export async function findUnseenWords(task: Task, original: string, drawn: string): Promise<Map<number, Word[]>> {
  const [before, after] = [await readWords(task, original), await readWords(task, drawn)];
  for (const [page, words] of before) {
    const seen = after.get(page) ?? [];
    before.set(
      page,
      words.filter((word) => !seen.some((other) => covers(other, word))),
    );
  }
  return before;
}

async function readWords(task: Task, path: string): Promise<Map<number, Word[]>> {
  const pages = new Map<number, Word[]>();
  const onLine = (line: string): void => {
    const columns = line.split('\t');
    const [level, page = 0, , , , , left = 0, top = 0, width = 0, height = 0] = columns.map(Number);
    if (level === 1) pages.set(page, []);
    const text = columns[11]?.replaceAll(/[\p{Cc}\uFEFF\uFFFE]/gu, '');
    if (level === 5 && text && width > 0 && height > 0) pages.get(page)?.push({ text, left, top, width, height });
  };
  await run(task, 'pdftotext', ['-tsv', '-enc', 'UTF-8', path, '-'], { onLine });
  return pages;
}

/** A drawn word may be spelled or cut otherwise, and its font may give it another height. */
function covers(drawn: Word, word: Word): boolean {
  const [x, y] = [word.left + word.width / 2 - drawn.left, word.top + word.height / 2 - drawn.top];
  const slack = drawn.text === word.text ? word.height / 2 : 0;
  return x >= 0 && x <= drawn.width && y >= -slack && y <= drawn.height + slack;
}

/** Adds fonts for the letters of all these words. What it gives writes some of them on a page. */
export function unseenText(editor: Editor, all: Word[]): (page: Dictionary, height: number, words: Word[]) => string {
  const letters = [...new Set(all.flatMap(({ text }) => Array.from(`${text} `)))];
  const codes = new Map<string, { font: string; code: string }>();
  for (let start = 0; start < letters.length; start += LETTERS_IN_A_FONT) {
    const group = letters.slice(start, start + LETTERS_IN_A_FONT);
    const font = addBlankFont(editor, group);
    for (const [index, letter] of group.entries()) codes.set(letter, { font, code: codeOf(index) });
  }
  return (page, pageHeight, words) => {
    const write = ({ text, left, top, width, height }: Word): string => {
      const stretch = width / (ADVANCE * Array.from(text).length);
      const place = numbers([stretch, 0, 0, height, left, pageHeight - top - (1 - DESCENT) * height]);
      const shown = Array.from(`${text} `, (letter) => {
        const { font = '', code } = codes.get(letter) ?? {};
        return `${nameOn(editor, page, '/Font', font)} 1 Tf ${code} Tj`;
      });
      return `BT 3 Tr ${place} Tm ${shown.join(' ')} ET`;
    };
    return words.map(write).join('\n');
  };
}

function codeOf(index: number): string {
  return `<${(index + 1).toString(16).padStart(2, '0')}>`;
}

/** A Type 3 font that draws nothing, and tells which letter each code is. */
function addBlankFont(editor: Editor, letters: string[]): string {
  const meanings = letters.map(
    (letter, index) => `${codeOf(index)} <${Buffer.from(letter, 'utf16le').swap16().toString('hex')}>`,
  );
  const toUnicode = `/CIDInit /ProcSet findresource begin 12 dict begin begincmap /CMapName /Unseen def /CMapType 2 def
1 begincodespacerange <00> <ff> endcodespacerange
${letters.length} beginbfchar\n${meanings.join('\n')}\nendbfchar
endcmap CMapName currentdict /CMap defineresource pop end end`;
  const width = 1000 * ADVANCE;
  return editor.add({
    '/Type': '/Font',
    '/Subtype': '/Type3',
    '/FontBBox': [0, -1000 * DESCENT, width, 1000 * (1 - DESCENT)],
    '/FontMatrix': [0.001, 0, 0, 0.001, 0, 0],
    '/CharProcs': { '/blank': editor.addStream({}, `${width} 0 d0`) },
    '/Encoding': { '/Type': '/Encoding', '/Differences': [1, ...letters.map(() => '/blank')] },
    '/FirstChar': 1,
    '/LastChar': letters.length,
    '/Widths': letters.map(() => width),
    '/Resources': {},
    '/ToUnicode': editor.addStream({}, toUnicode),
  });
}
