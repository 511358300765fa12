/** The ways through a merged PDF: links, named places, bookmarks and page labels. */
import type { Dictionary, Editor, Value } from '../../../pdf/editor.ts';
import type { Part } from './part.ts';
import { type Entry, entriesOf, nameTree, numberTree, textOf } from './trees.ts';

/** Joins every tree of names: places, attached files, scripts. A link gets its place itself, as a name may change. */
export function joinNames(editor: Editor, parts: Part[]): Dictionary {
  const trees = parts.flatMap((part) => {
    const { '/Dests': tree, ...others } = editor.dictionary(part.catalog['/Names']);
    const places = [...Object.entries(editor.dictionary(part.catalog['/Dests'])), ...entriesOf(editor, tree, '/Names')];
    pinLinks(editor, part, new Map(places.map(([name, place]) => [textOf(name), place])));
    const rest = Object.entries(others).map(([kind, root]) => ({ kind, entries: entriesOf(editor, root, '/Names') }));
    return [{ kind: '/Dests', entries: places }, ...rest].filter(({ entries }) => entries.length > 0);
  });
  const byKind = Map.groupBy(trees, ({ kind }) => kind);
  return Object.fromEntries(
    Array.from(byKind, ([kind, each]) => [kind, editor.add(nameTree(each.flatMap(({ entries }) => entries)))]),
  );
}

/** A link to a name that its own file lacks goes on leading nowhere. */
function pinLinks(editor: Editor, { dictionaries, pages }: Part, places: Map<string, Value>): void {
  for (const holder of dictionaries) {
    const key = editor.get(holder['/S']) === '/GoTo' ? '/D' : '/Dest';
    if (!holder[key] || (key === '/Dest' && !holder['/Title'] && !holder['/Rect'])) continue;
    const given = editor.get(holder[key]);
    const place = typeof given === 'string' ? places.get(textOf(given)) : given;
    const [page, ...view] = editor.list(editor.dictionary(place)['/D'] ?? place);
    // Some programs give the page by its number.
    const target = typeof page === 'number' ? pages[page] : page;
    holder[key] = target ? [target, ...view] : 'u:';
  }
}

/** A bookmark for each file, with the file's own under it. */
export function joinBookmarks(editor: Editor, parts: Part[]): Value {
  const items = parts.map(({ title, pages, catalog }) => {
    const item = editor.add({ '/Title': `u:${title}`, '/Dest': [pages[0], '/Fit'] });
    setChildren(editor, item, childrenOf(editor, catalog['/Outlines']));
    return item;
  });
  const root = editor.add({ '/Type': '/Outlines' });
  setChildren(editor, root, items);
  return root;
}

function childrenOf(editor: Editor, parent: Value): Value[] {
  const chain = new Set([editor.dictionary(parent)['/First']]);
  for (const item of chain) chain.add(editor.dictionary(item)['/Next']);
  return [...chain].filter((item) => editor.get(item));
}

function setChildren(editor: Editor, parent: Value, children: Value[]): void {
  if (children.length === 0) return;
  let shown = 0;
  for (const [index, child] of children.entries()) {
    const item = editor.dictionary(child);
    Object.assign(item, { '/Parent': parent, '/Prev': children[index - 1], '/Next': children[index + 1] });
    shown += 1 + Math.max(0, Number(editor.get(item['/Count'])) || 0);
  }
  Object.assign(editor.dictionary(parent), { '/First': children[0], '/Last': children.at(-1), '/Count': shown });
}

/** The pages of a file without labels are numbered by their place in the whole. */
export function joinPageLabels(editor: Editor, parts: Part[]): Value {
  if (!parts.some(({ catalog }) => catalog['/PageLabels'])) return undefined;
  const labels = new Map<number, Value>();
  let first = 0;
  for (const { catalog, pages } of parts) {
    const plain: Entry = [0, { '/S': '/D', '/St': first + 1 }];
    for (const [index, label] of [plain, ...entriesOf(editor, catalog['/PageLabels'], '/Nums')]) {
      if (Number(index) < pages.length) labels.set(first + Number(index), label);
    }
    first += pages.length;
  }
  return numberTree([...labels]);
}
