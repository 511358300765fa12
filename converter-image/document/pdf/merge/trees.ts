/** A PDF keeps its sorted maps in trees: by name (`/Names`) or by number (`/Nums`). */
import { freeName } from '../../../inputs.ts';
import type { Dictionary, Editor, Value } from '../../../pdf/editor.ts';

export type Entry = [key: Value, value: Value];

export function entriesOf(editor: Editor, root: Value, kind: '/Names' | '/Nums'): Entry[] {
  const nodes = new Set([editor.dictionary(root)]);
  for (const node of nodes) for (const kid of editor.list(node['/Kids'])) nodes.add(editor.dictionary(kid));
  return [...nodes].flatMap((node) => {
    const flat = editor.list(node[kind]);
    return flat.flatMap((key, index): Entry[] => (index % 2 === 0 ? [[editor.get(key), flat[index + 1]]] : []));
  });
}

/** Of two entries with one name, the later gets a number after it. */
export function nameTree(entries: Entry[]): Dictionary {
  const byBytes = new Map<string, Value>();
  for (const [key, value] of entries) {
    if (typeof key !== 'string') continue;
    const numbered = (number: number): string => bytesOf(`u:${textOf(key)}_${number}`);
    byBytes.set(
      freeName(bytesOf(key), (name) => byBytes.has(name), numbered),
      value,
    );
  }
  return { '/Names': [...byBytes].sort(([a], [b]) => (a < b ? -1 : 1)).flat() };
}

export function numberTree(entries: Entry[]): Dictionary {
  return { '/Nums': entries.toSorted(([a], [b]) => Number(a) - Number(b)).flat() };
}

/** The letters of a text or a name. Anything else has none. */
export function textOf(value: Value): string {
  if (typeof value !== 'string') return '';
  return value.startsWith('b:')
    ? Buffer.from(value.slice(2), 'hex').toString('latin1')
    : value.replace(/^(u:|n:\/|\/)/, '');
}

/** A tree is sorted by its keys' bytes, so their encoding cannot be left to qpdf. */
function bytesOf(key: string): string {
  if (key.startsWith('b:')) return key;
  const text = textOf(key);
  const bytes = /^[ -~]*$/.test(text) ? Buffer.from(text) : Buffer.from(`\uFEFF${text}`, 'utf16le').swap16();
  return `b:${bytes.toString('hex')}`;
}
