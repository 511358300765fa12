/** Says what a file has that its pages, drawn again, will lack. */
import type { Task } from '../../../engine.ts';
import { listed } from '../../../findings.ts';
import { type Editor, isDictionary } from '../../../pdf/editor.ts';
import { notArchivable } from '../../../pdf/pdfa.ts';

/** The installed fonts have the same letter widths as these. */
const MATCHED_FONTS = /^\/(Arial|Helvetica|Times|Courier|Calibri|Cambria|Symbol|ZapfDingbats)/i;

export function warnOfLosses(task: Task, editor: Editor): void {
  const { catalog } = editor;
  if (catalog['/Collection']) throw notArchivable('it is a portfolio, whose files must be converted one by one');
  if (catalog['/NeedsRendering'] === true)
    throw notArchivable("it is a dynamic XFA form, which only Adobe's programs draw");
  const all = [...editor.reach(catalog)].filter(isDictionary);
  const notes = editor.pages.flatMap((page) => editor.list(page['/Annots']).map((note) => editor.dictionary(note)));
  const losses = Object.entries({
    'attached files': all.some((entries) => '/EF' in entries),
    'digital signatures': all.some((entries) => '/ByteRange' in entries),
    scripts: all.some((entries) => '/JS' in entries),
    'links to other files': all.some((entries) => entries['/S'] === '/GoToR' || entries['/S'] === '/Launch'),
    'hidden layers':
      editor.list(editor.dictionary(editor.dictionary(catalog['/OCProperties'])['/D'])['/OFF']).length > 0,
    'tags for screen readers': task.source === 'pdf' && '/StructTreeRoot' in catalog,
    'form fields, though their values show': notes.some((note) => note['/Subtype'] === '/Widget'),
    'the text inside comments': notes.some(
      (note) => note['/Contents'] && !/Link|Widget|FreeText/.test(note['/Subtype'] as string),
    ),
  }).flatMap(([loss, applies]) => (applies ? [loss] : []));
  if (losses.length > 0) task.warn('content_omitted', `The PDF/A lacks these parts of the file: ${losses.join('; ')}.`);

  const absent = all.filter(
    (entries) => '/FontName' in entries && !Object.keys(entries).some((key) => /FontFile/.test(key)),
  );
  const names = absent
    .map((entries) => editor.get(entries['/FontName']) as string)
    .filter((name) => /^\/(?![A-Z]{6}\+)/.test(name) && !MATCHED_FONTS.test(name));
  if (names.length === 0) return;
  const fonts = listed([...new Set(names)].map((name) => name.slice(1)));
  task.warn('font_substituted', `The file does not hold its fonts ${fonts}. The nearest installed ones are embedded.`);
}
