/**
 * Where a font lacks a letter, a page shows the glyph `.notdef`, a blank or a box, which PDF/A forbids. Cairo makes an
 * ordinary glyph of it in every kind of font but Type 1. There a gap of the same width takes its place.
 */
import { inflateSync } from 'node:zlib';
import type { Task } from '../../../engine.ts';
import type { Editor, Value } from '../../../pdf/editor.ts';

/** A string in brackets, which is passed over; the choice of a font; or text in hex, alone or in a list with gaps. */
const TOKEN = /\((?:[^\\)]|\\.)*\)|(\/f-\d+-\d+) 1 Tf|(<[\da-f\s]*>)\s*Tj|\[([-<>().\da-f\s]*)\]\s*TJ/gs;

/** The width of each code that stands for `.notdef`. */
type Gaps = Map<number, number>;

export function dropMissingGlyphs(task: Task, editor: Editor, forms: string[]): void {
  const reached = [...editor.reach(forms)];
  const gapsByFont = new Map(reached.map((value) => [value, gapsOf(editor, value)]));
  for (const reference of reached.filter((value) => typeof value === 'string')) {
    const entries = editor.dictionary(reference);
    const fonts = editor.dictionary(editor.dictionary(entries['/Resources'])['/Font']);
    if (!Object.values(fonts).some((font) => gapsByFont.get(font))) continue;
    const content = withGaps(textOf(editor, reference), (name) => gapsByFont.get(fonts[name]));
    editor.setStream(reference, { ...entries, '/Filter': undefined }, Buffer.from(content, 'latin1'));
    task.warn('appearance_changed', 'Some characters are missing from their fonts, and are left blank.');
  }
}

function gapsOf(editor: Editor, value: Value): Gaps | undefined {
  const font = editor.dictionary(value);
  const program = editor.dictionary(font['/FontDescriptor'])['/FontFile'];
  if (!program) return undefined;
  const codes = Array.from(textOf(editor, program).matchAll(/^dup (\d+) \/\.notdef put/gm), ([, code]) => Number(code));
  const widthOf = (code: number): number => Number(editor.list(font['/Widths'])[code - Number(font['/FirstChar'])]);
  return codes.length > 0 ? new Map(codes.map((code) => [code, widthOf(code)])) : undefined;
}

function withGaps(content: string, lookUp: (font: string) => Gaps | undefined): string {
  let gaps: Gaps | undefined;
  return content.replaceAll(TOKEN, (token, font?: string, alone?: string, inList?: string) => {
    if (font) gaps = lookUp(font);
    const text = alone ?? inList;
    if (!gaps || !text) return token;
    const gapFor = (code: string): string => {
      const width = gaps?.get(Number.parseInt(code, 16));
      return width === undefined ? code : `> ${-width} <`;
    };
    return `[${text.replaceAll(/<[^>]*>/g, (hex) => hex.replaceAll(/[\da-f]{2}/g, gapFor))}]TJ`;
  });
}

function textOf(editor: Editor, stream: Value): string {
  const data = editor.dataOf(stream) ?? Buffer.alloc(0);
  return (editor.dictionary(stream)['/Filter'] ? inflateSync(data) : data).toString('latin1');
}
