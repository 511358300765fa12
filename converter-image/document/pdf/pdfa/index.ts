/**
 * The preset `pdfa` for a PDF of unknown make. What its pages hold cannot be checked short of a validator, so Poppler
 * draws each again through Cairo, whose few ways of writing are known, and nothing else is kept but by name.
 */
import { join } from 'node:path';
import type { Task } from '../../../engine.ts';
import { adoptAsForms } from '../../../pdf/cairo.ts';
import { type Canvas, canvasOf, nameOn, shownBox } from '../../../pdf/canvas.ts';
import { type Dictionary, type Editor, isDictionary } from '../../../pdf/editor.ts';
import { addProfile, notArchivable } from '../../../pdf/pdfa.ts';
import { run } from '../../../run.ts';
import { damaged } from '../../failures.ts';
import { refuseMissingGlyphs } from './glyphs.ts';
import { findUnseenWords, unseenText } from './unseen-text.ts';
import { warnOfLosses } from './losses.ts';
import { keepOnlyNavigation } from './navigation.ts';

const [PRINTED, NOT_SHOWN] = [4, 32];

export async function redraw(task: Task, editor: Editor): Promise<void> {
  warnOfLosses(task, editor);
  const [original, drawn] = [join(task.directory, 'to-draw.pdf'), join(task.directory, 'drawn.pdf')];
  const sheets = await saveForPrinting(editor, original);
  await draw(task, original, drawn);
  task.progress(0.6);
  keepOnlyNavigation(editor);
  const forms = await adoptAsForms(editor, drawn);
  if (forms.length !== sheets.length) throw damaged(task);
  await mendImages(editor, forms);
  refuseMissingGlyphs(editor, forms);
  const unseen = await findUnseenWords(task, original, drawn);
  const writeUnseen = unseenText(editor, [...unseen.values()].flat());
  for (const [index, { page, canvas }] of sheets.entries()) {
    const form = nameOn(editor, page, '/XObject', forms[index] ?? '');
    const text = writeUnseen(page, canvas.height, unseen.get(index + 1) ?? []);
    page['/Contents'] = editor.addStream({}, `q ${canvas.upright} ${form} Do ${text} Q\n`);
  }
}

/** Poppler would shift a page whose size is not in whole points, and print other annotations than a viewer shows. */
async function saveForPrinting(editor: Editor, path: string): Promise<{ page: Dictionary; canvas: Canvas }[]> {
  for (const annotation of editor.pages.flatMap((page) => editor.list(page['/Annots']))) {
    const entries = editor.dictionary(annotation);
    const flags = Number(editor.get(entries['/F']) ?? 0);
    const isDrawn = !(flags & NOT_SHOWN) && entries['/Subtype'] !== '/Link' && entries['/Subtype'] !== '/Popup';
    entries['/F'] = isDrawn ? flags | PRINTED : flags & ~PRINTED;
  }
  const sheets = editor.pages.map((page) => {
    const [left, bottom, right, top] = shownBox(editor, page);
    page['/MediaBox'] = page['/CropBox'] = [Math.floor(left), Math.floor(bottom), Math.ceil(right), Math.ceil(top)];
    return { page, canvas: canvasOf(editor, page), box: [left, bottom, right, top] };
  });
  await editor.save(path);
  for (const { page, box } of sheets) page['/MediaBox'] = page['/CropBox'] = box;
  return sheets;
}

async function draw(task: Task, original: string, drawn: string): Promise<void> {
  const onErrorLine = (line: string): void => {
    const font = /Couldn't (?:find|create) a font for '(.{0,80}?)'/.exec(line)?.[1];
    if (font !== undefined) throw notArchivable(`the font ${font} is missing or damaged, and none can stand in for it`);
  };
  const { exitCode } = await run(task, 'pdftocairo', ['-pdf', '-noshrink', '-nocenter', original, drawn], {
    onErrorLine,
  });
  if (exitCode !== 0) throw damaged(task);
}

/** Cairo passes JPEG and JPEG 2000 data through as it is. */
async function mendImages(editor: Editor, forms: string[]): Promise<void> {
  let cmyk: string | undefined;
  for (const image of editor.reach(forms).values().filter(isDictionary)) {
    if (image['/Filter'] === '/JPXDecode') throw notArchivable('it holds a JPEG 2000 image that names no colour space');
    if (image['/ColorSpace'] === '/DeviceCMYK')
      image['/ColorSpace'] = ['/ICCBased', (cmyk ??= await addProfile(editor, 'cmyk'))];
  }
}
