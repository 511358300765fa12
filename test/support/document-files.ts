/** Makes the documents that tests convert. */
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { TextReader, Uint8ArrayWriter, ZipWriter } from '@zip.js/zip.js';
import sharp from 'sharp';
import { killGroup, launch } from '../../converter-image/run.ts';
import { scratch } from './engine.ts';

const FILTERS = {
  text: { flat: 'Text', docx: 'MS Word 2007 XML', doc: 'MS Word 97', odt: 'writer8', rtf: 'Rich Text Format' },
  spreadsheet: { flat: 'Spreadsheet', xlsx: 'Calc MS Excel 2007 XML', xls: 'MS Excel 97', ods: 'calc8' },
  presentation: {
    flat: 'Presentation',
    pptx: 'Impress MS PowerPoint 2007 XML',
    ppt: 'MS PowerPoint 97',
    odp: 'impress8',
  },
};

const ODF_NAMESPACES = [
  ...['office', 'text', 'table', 'style', 'meta', 'script'].map((name) => [name, name]),
  ['draw', 'drawing'],
  ['number', 'datastyle'],
  ['svg', 'svg-compatible'],
  ['fo', 'xsl-fo-compatible'],
]
  .map(([prefix, name]) => `xmlns:${prefix}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`)
  .concat('xmlns:xlink="http://www.w3.org/1999/xlink" xmlns:dc="http://purl.org/dc/elements/1.1/"')
  .concat('xmlns:of="urn:oasis:names:tc:opendocument:xmlns:of:1.2"')
  .join(' ');

export function picture(format = 'png', width = 30, height = 20) {
  return sharp({ create: { width, height, channels: 3, background: 'red' } })
    .toFormat(format)
    .toBuffer();
}

export async function zipOf(files) {
  const zip = new ZipWriter(new Uint8ArrayWriter(), { level: 0, dataDescriptor: false, extendedTimestamp: false });
  for (const [name, text] of Object.entries(files)) await zip.add(name, new TextReader(text));
  return Buffer.from(await zip.close());
}

function odfXml(root, kind, body, head) {
  return `<?xml version="1.0" encoding="UTF-8"?><office:${root} ${ODF_NAMESPACES} office:version="1.3"
office:mimetype="application/vnd.oasis.opendocument.${kind}">${head}
<office:body><office:${kind}>${body}</office:${kind}></office:body></office:${root}>`;
}

/** An OpenDocument file with exactly this content, which no office program has tidied. */
export function odfOf(kind, body, head = '') {
  const mimetype = `application/vnd.oasis.opendocument.${kind}`;
  return zipOf({
    mimetype,
    'content.xml': odfXml('document-content', kind, body, head),
    'META-INF/manifest.xml': `<manifest:manifest xmlns:manifest="urn:oasis:names:tc:opendocument:xmlns:manifest:1.0"
manifest:version="1.3"><manifest:file-entry manifest:full-path="/" manifest:media-type="${mimetype}"/>
<manifest:file-entry manifest:full-path="content.xml" manifest:media-type="text/xml"/></manifest:manifest>`,
  });
}

/** A docx with exactly this body. `links` are its external relationships, as `[id, type, target]`. */
export function docxOf(body, links = []) {
  const ooxml = 'http://schemas.openxmlformats.org';
  const relationships = (entries, mode) =>
    `<Relationships xmlns="${ooxml}/package/2006/relationships">${entries
      .map(
        ([id, type, to]) =>
          `<Relationship Id="${id}" Type="${ooxml}/officeDocument/2006/relationships/${type}" Target="${to}" TargetMode="${mode}"/>`,
      )
      .join('')}</Relationships>`;
  return zipOf({
    '[Content_Types].xml': `<Types xmlns="${ooxml}/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="xml" ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>`,
    '_rels/.rels': relationships([['main', 'officeDocument', 'word/document.xml']], 'Internal'),
    'word/_rels/document.xml.rels': relationships(links, 'External'),
    'word/document.xml': `<w:document xmlns:w="${ooxml}/wordprocessingml/2006/main" xmlns:v="urn:schemas-microsoft-com:vml"
xmlns:r="${ooxml}/officeDocument/2006/relationships" xmlns:m="${ooxml}/officeDocument/2006/math"
xmlns:wp="${ooxml}/drawingml/2006/wordprocessingDrawing" xmlns:a="${ooxml}/drawingml/2006/main"
xmlns:pic="${ooxml}/drawingml/2006/picture"><w:body>${body}</w:body></w:document>`,
  });
}

const AUTHOR = `
import json, os, sys, uno
from com.sun.star.beans import NamedValue
from office import Office, properties
office = Office(os.getcwd())
def save(reader, writer, password):
    document = office.load(office.home / "flat.xml", [{"FilterName": reader}], None)
    lock = {"Password": password} if password else {}
    if password and "XML" in writer:
        keys = (NamedValue("OOXPassword", password), NamedValue("CryptoType", "Standard"))
        lock = {"EncryptionData": uno.Any("[]com.sun.star.beans.NamedValue", keys)}
    document.storeToURL((office.home / "saved").as_uri(), properties(FilterName=writer, **lock))
    document.close(True)
for line in sys.stdin:
    office.perform(lambda: save(*json.loads(line)))
    print(flush=True)
os.killpg(0, 9)`;

/** A LibreOffice of the test's own, which saves OpenDocument XML in any office format. */
export async function useAuthor(t) {
  const directory = await scratch(t);
  const env = { PYTHONPATH: join(import.meta.dirname, '../../converter-image/document/bridge') };
  const author = launch('/usr/bin/python3', ['-B', '-c', AUTHOR], directory, { env });
  author.on('exit', () => killGroup(author));
  const closed = once(author, 'close');
  const answers = createInterface({ input: author.stdout })[Symbol.asyncIterator]();
  author.stderr.pipe(process.stderr);
  t.teardown(async () => {
    killGroup(author);
    await closed;
  });
  return async function save(format, body, { head = '', password } = {}) {
    const [kind, filters] = Object.entries(FILTERS).find(([, names]) => format in names);
    await writeFile(join(directory, 'flat.xml'), odfXml('document', kind, body, head));
    author.stdin.write(`${JSON.stringify([`OpenDocument ${filters.flat} Flat XML`, filters[format], password])}\n`);
    if ((await answers.next()).done) throw new Error(`Could not make a ${format}`);
    return readFile(join(directory, 'saved'));
  };
}

export function sheetXml(name, rows, { attributes = '', columns = '' } = {}) {
  const cell = (text) =>
    text.startsWith('<')
      ? text
      : `<table:table-cell office:value-type="string"><text:p>${text}</text:p></table:table-cell>`;
  const body = rows.map((row) => `<table:table-row>${row.map(cell).join('')}</table:table-row>`).join('');
  return `<table:table table:name="${name}" ${attributes}>${columns}${body}</table:table>`;
}

export function slideXml(text) {
  return `<draw:page><draw:frame svg:x="2cm" svg:y="2cm" svg:width="20cm" svg:height="3cm">
<draw:text-box><text:p>${text}</text:p></draw:text-box></draw:frame></draw:page>`;
}

/** An EPUB with exactly these pages. All but the first stand outside the reading order. */
export function bookOf(pages) {
  const items = pages.map(
    (_, index) => `<item id="p${index}" href="${index}.xhtml" media-type="application/xhtml+xml"/>`,
  );
  const spine = pages.map((_, index) => `<itemref idref="p${index}" linear="${index === 0 ? 'yes' : 'no'}"/>`);
  return zipOf({
    mimetype: 'application/epub+zip',
    'META-INF/container.xml': `<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container">
<rootfiles><rootfile full-path="book.opf"/></rootfiles></container>`,
    'book.opf': `<package xmlns="http://www.idpf.org/2007/opf"><metadata/><manifest>${items.join('')}</manifest>
<spine>${spine.join('')}</spine></package>`,
    ...Object.fromEntries(pages.map((page, index) => [`${index}.xhtml`, `<html><body>${page}</body></html>`])),
  });
}

export function epubOf(markdown) {
  return execFileSync('pandoc', ['--to=epub', '--metadata=title:Book', '--output=-'], { input: markdown });
}

/**
 * Pages of 2 by 1 inches that say `Page 1`, `Page 2`…, with a red square at the bottom left, a bookmark to the last,
 * and the author `Ann Author` in both kinds of metadata.
 */
export function pdfOf(pageCount, { page = '', words = true } = {}) {
  const stream = (text, entries = '') => `<< ${entries} /Length ${text.length} >>\nstream\n${text}\nendstream`;
  const numbers = Array.from({ length: pageCount }, (_, index) => index + 1);
  const pageAt = (number) => `${6 + 2 * number} 0 R`;
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R /Outlines 3 0 R /Metadata 6 0 R >>',
    `<< /Type /Pages /Count ${pageCount} /Kids [${numbers.map(pageAt).join(' ')}] >>`,
    '<< /Type /Outlines /First 4 0 R /Last 4 0 R /Count 1 >>',
    `<< /Title (The end) /Parent 3 0 R /Dest [${pageAt(pageCount)} /Fit] >>`,
    '<< /Author (Ann Author) >>',
    stream('<xmp>Ann Author</xmp>', '/Type /Metadata /Subtype /XML'),
    '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>',
    ...numbers.flatMap((number) => [
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 144 72] /Contents ${7 + 2 * number} 0 R
/Resources << /Font << /F 7 0 R >> >> /Metadata 6 0 R ${page} >>`,
      stream(`${words ? `BT /F 12 Tf 20 40 Td (Page ${number}) Tj ET` : ''} 1 0 0 rg 0 0 18 18 re f`),
    ]),
  ];
  let file = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const trailer = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R /Info 5 0 R >>`;
  return Buffer.from(`${file}${table}${trailer}\nstartxref\n${file.length}\n%%EOF\n`);
}
