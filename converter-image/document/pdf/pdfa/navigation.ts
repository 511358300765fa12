/** Strips a PDF down to its empty pages and the ways between them: links, bookmarks, named places and page labels. */
import { type Dictionary, type Editor, isDictionary, type Value } from '../../../pdf/editor.ts';

const CATALOG = ['/Type', '/Pages', '/Outlines', '/Dests', '/Names', '/PageLabels', '/Lang'];
const PAGE_TREE = ['/Type', '/Parent', '/Kids', '/Count', '/MediaBox', '/CropBox', '/Rotate', '/UserUnit', '/Annots'];
const BOOKMARK = [
  '/Type',
  '/Title',
  '/Parent',
  '/First',
  '/Last',
  '/Prev',
  '/Next',
  '/Count',
  '/Dest',
  '/A',
  '/C',
  '/F',
];
const LINK = ['/Type', '/Subtype', '/Rect', '/QuadPoints', '/Border', '/BS', '/C', '/Dest', '/A'];
const ACTIONS: Partial<Record<string, string[]>> = { '/GoTo': ['/D'], '/URI': ['/URI'] };
const PRINTED = 4;

export function keepOnlyNavigation(editor: Editor): void {
  const { catalog } = editor;
  keep(editor.trailer, ['/Root', '/Info', '/Size', '/ID']);
  keep(catalog, CATALOG);
  keep(editor.dictionary(catalog['/Names']), ['/Dests']);
  for (const node of follow(editor, catalog['/Pages'], (parent) => editor.list(parent['/Kids']))) keep(node, PAGE_TREE);
  for (const item of follow(editor, catalog['/Outlines'], (above) => [above['/First'], above['/Next']])) {
    keepWithAction(editor, item, BOOKMARK);
  }
  for (const page of editor.pages) {
    const links = editor
      .list(page['/Annots'])
      .map((annotation) => editor.dictionary(annotation))
      .filter((entries) => entries['/Subtype'] === '/Link');
    page['/Annots'] = links.map((link) => ({ ...keepWithAction(editor, link, LINK), '/F': PRINTED }));
  }
  // A place may also name an element of the tagged structure, which is gone.
  for (const value of editor.reach(catalog)) if (isDictionary(value) && '/D' in value) delete value['/SD'];
}

function keepWithAction(editor: Editor, entries: Dictionary, keys: string[]): Dictionary {
  const action = editor.dictionary(entries['/A']);
  const kind = editor.get(action['/S']);
  const own = typeof kind === 'string' ? ACTIONS[kind] : undefined;
  entries['/A'] = own && keep({ ...action }, ['/S', ...own]);
  return keep(entries, keys);
}

function keep(entries: Dictionary, keys: string[]): Dictionary {
  for (const key of Object.keys(entries)) if (!keys.includes(key)) delete entries[key];
  return entries;
}

/** The nodes of a tree, each once, even if the tree has a loop. */
function follow(editor: Editor, root: Value, below: (node: Dictionary) => Value[]): Set<Dictionary> {
  const nodes = new Set([editor.dictionary(root)]);
  for (const node of nodes) for (const next of below(node)) if (next) nodes.add(editor.dictionary(next));
  return nodes;
}
