/**
 * PDF/A forbids a letter that its font lacks. Cairo gives such a letter a blank glyph of its own in every kind of font
 * but Type 1, so those are checked.
 */
import { inflateSync } from 'node:zlib';
import { type Editor, isDictionary, type Value } from '../../../pdf/editor.ts';
import { notArchivable } from '../../../pdf/pdfa.ts';

export function refuseMissingGlyphs(editor: Editor, forms: string[]): void {
  for (const descriptor of editor.reach(forms).values().filter(isDictionary)) {
    if (!descriptor['/FontFile'] || isComplete(editor, descriptor['/FontFile'])) continue;
    const name = (descriptor['/FontName'] as string).replace(/^\/([A-Z]{6}\+)?/, '');
    throw notArchivable(`its text uses a letter that the font ${name} lacks`);
  }
}

/** A Type 1 font names its letters in the clear, and keeps its glyphs under a fixed cipher. */
function isComplete(editor: Editor, reference: Value): boolean {
  const [entries, data = Buffer.alloc(0)] = [editor.dictionary(reference), editor.dataOf(reference)];
  const program = entries['/Filter'] ? inflateSync(data) : data;
  const end = Number(editor.get(entries['/Length1']));
  const [, glyphs = ''] = decrypt(program.subarray(end)).split('/CharStrings');
  const letters = program.toString('latin1', 0, end).matchAll(/^dup \d+ (\/\S+) put/gm);
  return letters.every(([, name]) => name !== '/.notdef' && glyphs.includes(`${name} `));
}

function decrypt(bytes: Buffer): string {
  let key = 55_665;
  const plain = bytes.map((byte) => {
    const letter = byte ^ (key >> 8);
    key = ((byte + key) * 52_845 + 22_719) & 0xffff;
    return letter;
  });
  return Buffer.from(plain).toString('latin1');
}
