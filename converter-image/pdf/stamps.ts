/** The options `watermark`, `header` and `footer`: a line of text over each page, whose own content stays as it is. */
import type { Task } from '../engine.ts';
import { type Canvas, canvasOf, nameOn, numbers } from './canvas.ts';
import type { Editor } from './editor.ts';
import { type Line, measure, typeset, warnOfMissingLetters } from './lettering.ts';

/** Where the middle of a line goes, its type size, and its slope in radians. */
interface Place {
  x: number;
  y: number;
  size: number;
  angle: number;
}

interface Kind {
  key: string;
  opacity: number;
  isNumbered: boolean;
  /** `length` is that of the line at a type size of 1. */
  place(canvas: Canvas, length: number): Place;
}

const KINDS: Kind[] = [
  { key: 'watermark', opacity: 0.3, isNumbered: false, place: acrossThePage },
  { key: 'header', opacity: 1, isNumbered: true, place: (canvas, length) => inTheMargin(canvas, length, 'top') },
  { key: 'footer', opacity: 1, isNumbered: true, place: (canvas, length) => inTheMargin(canvas, length, 'bottom') },
];

export async function stamp(task: Task, editor: Editor): Promise<void> {
  const kinds = KINDS.filter(({ key }) => key in task.params);
  const count = editor.pages.length;
  const lineOf = ({ key, opacity, isNumbered }: Kind, page: number): Line => {
    const text = String(task.params[key]);
    return {
      text: isNumbered ? text.replaceAll('{page}', `${page}`).replaceAll('{pages}', `${count}`) : text,
      opacity,
    };
  };
  await warnOfMissingLetters(task, kinds.map((kind) => lineOf(kind, count).text).join(''));
  const drawings = editor.pages.map((page) => ({ page, canvas: canvasOf(editor, page), steps: [] as string[] }));
  for (const kind of kinds) {
    // The last page's number is the longest.
    const length = await measure(lineOf(kind, count).text);
    const forms = await typeset(
      task,
      editor,
      drawings.map((_, index) => lineOf(kind, index + 1)),
    );
    for (const [index, { page, canvas, steps }] of drawings.entries()) {
      const name = nameOn(editor, page, '/XObject', forms[index] ?? '');
      steps.push(`q ${matrixOf(kind.place(canvas, length))} cm ${name} Do Q`);
    }
  }
  const saveState = editor.addStream({}, 'q\n');
  for (const { page, canvas, steps } of drawings) {
    const own = Array.isArray(editor.get(page['/Contents'])) ? editor.list(page['/Contents']) : [page['/Contents']];
    // A screen reader passes over an artifact.
    const over = editor.addStream({}, `\nQ /Artifact BMC q ${canvas.upright} ${steps.join(' ')} Q EMC\n`);
    page['/Contents'] = [saveState, ...own.filter(Boolean), over];
  }
}

function acrossThePage({ width, height }: Canvas, length: number): Place {
  const size = Math.min((0.75 * Math.hypot(width, height)) / (length + 1), Math.min(width, height) / 5);
  return { x: width / 2, y: height / 2, size, angle: Math.atan2(height, width) };
}

/** 9 points on ordinary paper, more on a poster, and less on a label or for a long line. */
function inTheMargin({ width, height }: Canvas, length: number, edge: 'top' | 'bottom'): Place {
  const short = Math.min(width, height);
  const usual = Math.min(Math.max(9, short / 68), short / 16);
  const inset = 2.5 * usual;
  const size = Math.min(usual, (width - 2 * inset) / length);
  return { x: width / 2, y: edge === 'top' ? height - inset : inset, size, angle: 0 };
}

function matrixOf({ x, y, size, angle }: Place): string {
  const [cos, sin] = [size * Math.cos(angle), size * Math.sin(angle)];
  return numbers([cos, sin, -sin, cos, x, y]);
}
