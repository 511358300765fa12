/** Makes the pieces of Word's and OpenDocument's files that tests of text documents and slides share. */
import { Uint8ArrayReader, Uint8ArrayWriter, ZipReader, ZipWriter } from '@zip.js/zip.js';

export const WORD_FORMATS = ['docx', 'doc', 'odt', 'rtf'];
export const W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"';

export const p = (text, style) => `<text:p${style ? ` text:style-name="${style}"` : ''}>${text}</text:p>`;
export const run = (text, properties = '') =>
  `<w:r><w:rPr>${properties}</w:rPr><w:t xml:space="preserve">${text}</w:t></w:r>`;
export const paragraph = (...runs) => `<w:p>${runs.join('')}</w:p>`;

export const table = (...rows) =>
  `<table:table><table:table-column/>${rows
    .map((cell) => `<table:table-row><table:table-cell>${cell}</table:table-cell></table:table-row>`)
    .join('')}</table:table>`;

export const style = (name, family, properties) =>
  `<style:style style:name="${name}" style:family="${family}"><style:text-properties ${properties}/></style:style>`;

/** The same zip archive, with each named part replaced by a value, or by what a function makes of its text. */
export async function withParts(file, changes) {
  const parts = new Map();
  for (const entry of await new ZipReader(new Uint8ArrayReader(new Uint8Array(file))).getEntries()) {
    if (!entry.directory) parts.set(entry.filename, Buffer.from(await entry.getData(new Uint8ArrayWriter())));
  }
  for (const [name, change] of Object.entries(changes)) {
    parts.set(name, Buffer.from(typeof change === 'function' ? change(String(parts.get(name))) : change));
  }
  const zip = new ZipWriter(new Uint8ArrayWriter(), { level: 0, dataDescriptor: false, extendedTimestamp: false });
  for (const [name, bytes] of parts) await zip.add(name, new Uint8ArrayReader(new Uint8Array(bytes)));
  return Buffer.from(await zip.close());
}

/** The same docx with further parts, each as `[type, name, content]`. Its name is also its relationship's id. */
export function withRelated(docx, related) {
  const kinds = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
  const entries = related.map(
    ([type, name]) => `<Relationship Id="${name}" Type="${kinds}/${type}" Target="${name}"/>`,
  );
  return withParts(docx, {
    'word/_rels/document.xml.rels': (xml) => xml.replace('</Relationships>', `${entries.join('')}$&`),
    ...Object.fromEntries(related.map(([, name, content]) => [`word/${name}`, content])),
  });
}
