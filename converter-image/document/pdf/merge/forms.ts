/** One form of all the inputs' fields. Fields of one name share their value, so a later file's get another name. */
import { listed } from '../../../findings.ts';
import { freeName } from '../../../inputs.ts';
import { type Dictionary, type Editor, isDictionary, type Value } from '../../../pdf/editor.ts';
import type { Part } from './part.ts';
import { textOf } from './trees.ts';

/** The actions that name fields, and the key under which they do. */
const NAMING = new Map<Value, string>([
  ['/ResetForm', '/Fields'],
  ['/SubmitForm', '/Fields'],
  ['/Hide', '/T'],
]);

export function joinForms(editor: Editor, parts: Part[]): Value {
  const [taken, fonts] = [new Set<string>(), {}];
  const forms = parts.map((part) => {
    const form = editor.dictionary(part.catalog['/AcroForm']);
    const fields = fieldsOf(editor, part, form);
    for (const field of fields.map((each) => editor.dictionary(each))) {
      for (const key of ['/DA', '/Q']) field[key] ??= form[key];
    }
    addFonts(editor, part, form, fonts);
    renameFields(editor, part, fields, taken);
    dropSignatures(editor, part);
    return { fields, order: editor.list(form['/CO']), isUndrawn: editor.get(form['/NeedAppearances']) === true };
  });
  if (forms.every(({ fields }) => fields.length === 0)) return undefined;
  return editor.add({
    '/Fields': forms.flatMap(({ fields }) => fields),
    '/CO': forms.flatMap(({ order }) => order),
    '/DR': { '/Font': fonts },
    '/NeedAppearances': forms.some(({ isUndrawn }) => isUndrawn),
  });
}

/** The fields that have no parent. Some programs put one on a page and leave it out of the form's list. */
function fieldsOf(editor: Editor, { pages }: Part, form: Dictionary): Value[] {
  const widgets = pages
    .flatMap((page) => editor.list(editor.dictionary(page)['/Annots']))
    .filter((annotation) => editor.dictionary(annotation)['/Subtype'] === '/Widget');
  const family = new Set([...editor.list(form['/Fields']), ...widgets]);
  for (const field of family) family.add(editor.dictionary(field)['/Parent']);
  return [...family].filter((field) => editor.get(field) && !editor.get(editor.dictionary(field)['/Parent']));
}

/** A field names its font, and two files may mean different fonts by one name. */
function addFonts(editor: Editor, { dictionaries }: Part, form: Dictionary, fonts: Dictionary): void {
  const faceOf = (font: Value): Value => editor.get(editor.dictionary(font)['/BaseFont']);
  const renamed = new Map<string, string>();
  for (const [name, font] of Object.entries(editor.dictionary(editor.dictionary(form['/DR'])['/Font']))) {
    const isOther = (each: string): boolean => each in fonts && faceOf(fonts[each]) !== faceOf(font);
    const free = freeName(name, isOther, (number) => `${name}_${number}`);
    fonts[free] ??= font;
    if (free !== name) renamed.set(name, free);
  }
  for (const holder of dictionaries.filter((each) => renamed.size > 0 && each['/DA'])) {
    const style = textOf(editor.get(holder['/DA']));
    holder['/DA'] = `u:${style.replaceAll(/\/[^\s/]+/g, (name) => renamed.get(name) ?? name)}`;
  }
}

function renameFields(editor: Editor, part: Part, fields: Value[], taken: Set<string>): void {
  const named = highestNamed(editor, fields);
  const headOf = (name: Value): string => textOf(editor.get(name)).split('.', 1).join();
  const own = new Set(named.map((field) => headOf(field['/T'])));
  const clashes = own.intersection(taken);
  for (const head of own) taken.add(head);
  if (clashes.size === 0) return;

  const suffix = freeName(
    '',
    (each) => clashes.values().some((head) => taken.has(head + each)),
    (number) => `_${number}`,
  );
  for (const head of clashes) taken.add(head + suffix);
  const rename = (name: Value): Value =>
    clashes.has(headOf(name)) ? `u:${textOf(editor.get(name)).replace(/(?=\.|$)/, suffix)}` : name;
  for (const field of named) field['/T'] = rename(field['/T']);
  for (const action of part.dictionaries) {
    const key = NAMING.get(action['/S']);
    const names = key && editor.get(action[key]);
    if (key && names) action[key] = Array.isArray(names) ? names.map(rename) : rename(action[key]);
  }
  if (!part.dictionaries.some((action) => mayNameFields(editor.get(action['/JS'])))) return;
  const fault = `An earlier input has fields of the same names, so these now end in ${suffix}: ${listed([...clashes])}.`;
  part.warn('appearance_changed', `${fault} Their values are kept, but the form's scripts still use the old names.`);
}

/** A full name starts at the highest field that has one. */
function highestNamed(editor: Editor, fields: Value[]): Dictionary[] {
  const nodes = new Set(fields.map((field) => editor.dictionary(field)));
  for (const node of nodes) {
    if (!node['/T']) for (const kid of editor.list(node['/Kids'])) nodes.add(editor.dictionary(kid));
  }
  return [...nodes].filter((node) => node['/T']);
}

/** Most scripts only format their own field. One in a stream is not read. */
function mayNameFields(script: Value): boolean {
  return isDictionary(script) || /getField|AFSimple_Calculate/.test(textOf(script));
}

/** A signature holds for the bytes of its own file, so a viewer would call the merged one tampered with. */
function dropSignatures(editor: Editor, part: Part): void {
  const signed = part.dictionaries.filter((field) => '/ByteRange' in editor.dictionary(field['/V']));
  for (const field of signed) delete field['/V'];
  if (signed.length === 0) return;
  part.warn('content_omitted', 'A digital signature cannot outlast a merge, so only its picture is kept.');
}
