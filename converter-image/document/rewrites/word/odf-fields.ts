/** Keeps the stored results of the fields in an odt or an odp. */
import type { Task } from '../../../engine.ts';
import type { Parts } from '../parts.ts';
import { becomesText } from './field-rules.ts';

/** Each element, with the field of Word that does the same. */
const FIELDS: Record<string, string> = {
  'bookmark-ref': 'REF',
  'reference-ref': 'REF',
  'sequence-ref': 'REF',
  'note-ref': 'NOTEREF',
  'file-name': 'FILENAME',
  'template-name': 'TEMPLATE',
  date: 'DATE',
  time: 'TIME',
  'author-name': 'USERNAME',
  'author-initials': 'USERINITIALS',
};
const FIELD = new RegExp(`<text:(${Object.keys(FIELDS).join('|')})(\\s[^>]*?)?(?:/>|>(.*?)</text:\\1>)`, 'gs');
const TARGET = /<text:(?:bookmark|reference-mark|sequence|note)(?:-start)?\s[^>]*>/g;

export async function keepOdfResults(parts: Parts, { target }: Task): Promise<void> {
  const content = String(await parts.read('content.xml'));
  const marks = content.match(TARGET)?.join('') ?? '';
  const targets = new Set([...marks.matchAll(/text:(?:name|ref-name|id)="([^"]*)"/g)].map(([, name]) => name));
  for (const part of ['content.xml', 'styles.xml']) {
    const xml = String(await parts.read(part));
    const kept = xml.replaceAll(FIELD, (field, element: string, attributes = '', result = '') => {
      const reference = /text:ref-name="([^"]*)"/.exec(attributes)?.[1];
      const isDangling = reference !== undefined && !targets.has(reference);
      const name = attributes.includes('reference-format="page"') ? 'PAGEREF' : (FIELDS[element] ?? '');
      // A master slide stores a prompt, such as `<date>`, in the place of a result.
      const stored = /^&lt;.*&gt;$/.test(result) ? '' : result;
      // A reference whose target is there is kept up to date by LibreOffice, and can be clicked.
      const isLive = reference === undefined ? !stored && name !== 'FILENAME' : !isDangling;
      return !isLive && becomesText({ name, isDangling, isInMargin: part === 'styles.xml' }, target) ? stored : field;
    });
    if (kept !== xml) parts.write(part, kept);
  }
}
