/** What lies behind the pages of a merged PDF: its layers, and the tags that a screen reader follows. */
import type { Dictionary, Editor, Value } from '../../../pdf/editor.ts';
import type { Part } from './part.ts';
import { type Entry, entriesOf, numberTree } from './trees.ts';

/** A layer that the catalog does not list is shown, though its file had it turned off. */
export function joinLayers(editor: Editor, parts: Part[]): Value {
  const each = parts.map(({ catalog }) => {
    const properties = editor.dictionary(catalog['/OCProperties']);
    const [layers, setting] = [editor.list(properties['/OCGs']), editor.dictionary(properties['/D'])];
    const on = new Set(editor.list(setting['/ON']));
    if (setting['/BaseState'] === '/OFF') setting['/OFF'] = layers.filter((layer) => !on.has(layer));
    return { layers, setting };
  });
  const layers = each.flatMap((part) => part.layers);
  const lists = ['/OFF', '/Order', '/AS', '/RBGroups', '/Locked'].map((key): [string, Value] => [
    key,
    each.flatMap(({ setting }) => editor.list(setting[key])),
  ]);
  return layers.length > 0 ? { '/OCGs': layers, '/D': Object.fromEntries(lists) } : undefined;
}

/** Pages find their tags by numbers, which start anew in each file. */
export function joinTags(editor: Editor, parts: Part[]): Value {
  if (!parts.some(({ catalog }) => catalog['/StructTreeRoot'])) return undefined;
  const root = editor.add({ '/Type': '/StructTreeRoot' });
  const trees = parts.map(({ catalog }) => editor.dictionary(catalog['/StructTreeRoot']));
  const parents: Entry[][] = [];
  let next = 0;
  for (const [index, { dictionaries }] of parts.entries()) {
    const first = next;
    const shifted = (key: Value): number => {
      const number = first + Number(editor.get(key));
      if (number >= next) next = number + 1;
      return number;
    };
    for (const holder of dictionaries) {
      for (const key of ['/StructParents', '/StructParent']) if (key in holder) holder[key] = shifted(holder[key]);
    }
    parents.push(entriesOf(editor, trees[index]?.['/ParentTree'], '/Nums').map(([key, tags]) => [shifted(key), tags]));
  }
  const tops = trees.flatMap(({ '/K': kids }) => (Array.isArray(editor.get(kids)) ? editor.list(kids) : (kids ?? [])));
  for (const top of tops) editor.dictionary(top)['/P'] = root;
  const joined = (key: string): Dictionary =>
    Object.fromEntries(trees.toReversed().flatMap((tree) => Object.entries(editor.dictionary(tree[key]))));
  Object.assign(editor.dictionary(root), {
    '/K': tops,
    '/ParentTree': editor.add(numberTree(parents.flat())),
    '/ParentTreeNextKey': next,
    '/RoleMap': joined('/RoleMap'),
    '/ClassMap': joined('/ClassMap'),
  });
  return root;
}
