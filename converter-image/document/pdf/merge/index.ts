/**
 * Several PDFs as one. qpdf's own merge keeps only pages and fields, so the objects of every input are taken into one
 * file, under a catalog that is made of all their catalogs.
 */
import { join } from 'node:path';
import { splitFilename } from '../../../../core/catalog/formats.ts';
import type { Task } from '../../../engine.ts';
import { eachInput, refuseBeyondTotal } from '../../../inputs.ts';
import { type Dictionary, Editor, type Value } from '../../../pdf/editor.ts';
import { qpdf } from '../qpdf.ts';
import { joinForms } from './forms.ts';
import { joinBookmarks, joinNames, joinPageLabels } from './navigation.ts';
import { type Part, readPart } from './part.ts';
import { joinLayers, joinTags } from './structure.ts';

const INHERITED = ['/Resources', '/MediaBox', '/CropBox', '/Rotate'];

/** Writes the merged file to `task.input`, from where it takes the route of any PDF. */
export async function mergePdfs(task: Task): Promise<void> {
  const outputFile = join(task.directory, 'empty.pdf');
  await qpdf(task, { empty: '', outputFile });
  const editor = await Editor.open(task, outputFile);
  const parts: Part[] = [];
  await eachInput(task, async (part, { name }) => {
    parts.push(await readPart(part, editor, splitFilename(name).stem || name));
    const pageCount = parts.reduce((sum, { pages }) => sum + pages.length, 0);
    refuseBeyondTotal(pageCount, task.limits.pages, 'pages');
  });
  Object.assign(editor.catalog, catalogOf(editor, parts));
  // The first input's XMP stays behind, as it may claim a standard that the whole does not meet.
  editor.trailer['/Info'] = parts[0]?.trailer['/Info'];
  const minVersion = parts
    .map(({ version }) => version)
    .sort()
    .at(-1);
  await editor.save(task.input, { minVersion, objectStreams: 'generate' });
}

function catalogOf(editor: Editor, parts: Part[]): Dictionary {
  const languages = new Set(parts.map(({ catalog }) => editor.get(catalog['/Lang'])));
  const isTagged = parts.every(({ catalog }) => catalog['/StructTreeRoot']);
  return {
    '/Pages': joinPages(editor, parts),
    '/Names': joinNames(editor, parts),
    '/Outlines': joinBookmarks(editor, parts),
    '/PageLabels': joinPageLabels(editor, parts),
    '/AcroForm': joinForms(editor, parts),
    '/OCProperties': joinLayers(editor, parts),
    '/StructTreeRoot': joinTags(editor, parts),
    '/MarkInfo': isTagged ? { '/Marked': true } : undefined,
    '/Lang': languages.size === 1 ? [...languages][0] : undefined,
    '/PageMode': '/UseOutlines',
  };
}

function joinPages(editor: Editor, parts: Part[]): Value {
  const kids = parts.flatMap(({ pages }) => pages);
  const root = editor.add({ '/Type': '/Pages', '/Kids': kids, '/Count': kids.length });
  for (const page of kids.map((kid) => editor.dictionary(kid))) {
    for (const key of INHERITED) page[key] = editor.inherited(page, key);
    page['/Parent'] = root;
  }
  return root;
}
