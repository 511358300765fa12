/** Drawing on a page as a viewer shows it: inside its crop box, and upright however it is turned. */
import type { Dictionary, Editor, Value } from './editor.ts';

export type Box = [left: number, bottom: number, right: number, top: number];

export interface Canvas {
  width: number;
  height: number;
  /** Moves the origin to the lower left corner that the viewer shows. */
  upright: string;
}

const LETTER: Box = [0, 0, 612, 792];

export function canvasOf(editor: Editor, page: Dictionary): Canvas {
  const [left, bottom, right, top] = shownBox(editor, page);
  const turns = Math.round(Number(editor.get(editor.inherited(page, '/Rotate')) ?? 0) / 90) & 3;
  const matrices = [
    [1, 0, 0, 1, left, bottom],
    [0, 1, -1, 0, right, bottom],
    [-1, 0, 0, -1, right, top],
    [0, -1, 1, 0, left, top],
  ];
  const [across, up] = [right - left, top - bottom];
  return {
    width: turns % 2 ? up : across,
    height: turns % 2 ? across : up,
    upright: `${numbers(matrices[turns] ?? [])} cm`,
  };
}

/** Where the crop box and the media box overlap. */
export function shownBox(editor: Editor, page: Dictionary): Box {
  const media = boxOf(editor, editor.inherited(page, '/MediaBox')) ?? LETTER;
  const crop = boxOf(editor, editor.inherited(page, '/CropBox')) ?? media;
  const [left, bottom] = [Math.max(media[0], crop[0]), Math.max(media[1], crop[1])];
  const [right, top] = [Math.min(media[2], crop[2]), Math.min(media[3], crop[3])];
  return left < right && bottom < top ? [left, bottom, right, top] : media;
}

/** A file may name any two opposite corners. */
export function boxOf(editor: Editor, value: Value): Box | undefined {
  const [x1 = 0, y1 = 0, x2 = x1, y2 = y1] = editor.list(value).map((side) => Number(editor.get(side)));
  const box: Box = [Math.min(x1, x2), Math.min(y1, y2), Math.max(x1, x2), Math.max(y1, y2)];
  return box[0] < box[2] && box[1] < box[3] ? box : undefined;
}

/** Adds an object to a page's resources, which other pages may share, and gives its name there. */
export function nameOn(editor: Editor, page: Dictionary, kind: '/XObject' | '/Font', reference: string): string {
  const resources = editor.dictionary(editor.inherited(page, '/Resources'));
  if (Object.keys(resources).length === 0) page['/Resources'] = resources;
  const named = editor.dictionary(resources[kind]);
  if (Object.keys(named).length === 0) resources[kind] = named;
  let name = `/R${Number.parseInt(reference)}`;
  while (name in named && named[name] !== reference) name += '_';
  named[name] = reference;
  return name;
}

/** As a page's content spells them, which is never with an exponent. */
export function numbers(values: number[]): string {
  return values.map((value) => Number(value.toFixed(5))).join(' ');
}
