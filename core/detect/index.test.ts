import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import t from 'tap';
import { buildRar5, buildTar, buildZip } from '../../test/support/archive-builders.ts';
import { buildCompoundFile } from '../../test/support/archive-compound-file.ts';
import { detect, sourceOf } from '../../test/support/archive-detection.ts';
import { folderWith, pack } from '../../test/support/archive-tools.ts';
import { sample } from '../../test/support/engine.ts';
import { FORMATS, formatOfMime } from '../catalog/formats.ts';
import { detectType } from './index.ts';

const noise = (length) => createHash('shake128', { outputLength: length }).digest();
const typesWith = (main) => ({
  name: '[Content_Types].xml',
  text: `<Types><Override ContentType="${main}.main+xml"/></Types>`,
});
const DOCX = buildZip([
  { name: 'word/media/a.png', text: noise(600_000) },
  typesWith(FORMATS.docx.mime),
  { name: 'z', text: noise(600_000) },
]);

t.test('an office file or a book is of its own type in any entry order', async (t) => {
  t.equal(await detect(DOCX), 'docx');
  for (const format of ['xlsx', 'pptx'])
    t.equal(await detect(buildZip([{ name: 'a' }, typesWith(FORMATS[format].mime)])), format);
  for (const format of ['odt', 'ods', 'odp', 'epub']) {
    t.equal(await detect(buildZip([{ name: 'a' }, { name: 'mimetype', text: `${FORMATS[format].mime}\n` }])), format);
  }
  t.equal(await detect(buildZip([{ name: 'META-INF/container.xml' }])), 'epub');
});

t.test('a package may be declared a zip, but a zip is no package', async (t) => {
  t.equal(await detect(DOCX, 'zip', 'a.zip'), 'zip');
  t.equal(await detect(DOCX, 'zip', 'a.docx'), 'docx');
  t.equal(await detect(DOCX, 'xlsx'), 'mismatch: docx');
  t.equal(await detect(buildZip([{ name: 'letter.docx', text: DOCX }]), 'docx'), 'mismatch: zip');
  t.equal(await detect(DOCX.subarray(0, 5000), 'docx'), 'docx', 'unless it is cut off, and nobody can tell');
});

t.test('a compound file is known by the streams at its root', async (t) => {
  const filler = ['a', 'b', 'c', 'd', 'e'];
  t.equal(await detect(buildCompoundFile([...filler, 'WordDocument'], { nested: ['Workbook'], gap: 3000 })), 'doc');
  t.equal(await detect(buildCompoundFile(['Workbook', ...filler], { nested: ['WordDocument'] })), 'xls');
  t.equal(await detect(buildCompoundFile(['PowerPoint Document']), 'application/CDFV2'), 'ppt');
  t.equal(await detect(buildCompoundFile(['Book']), 'doc'), 'mismatch: xls');
  t.equal(await detect(buildCompoundFile(['__properties_version1.0']), 'doc'), 'mismatch: msg');
  t.equal(await detect(buildCompoundFile(['VisioDocument']), 'doc'), 'mismatch: application/x-cfb');
  t.equal(await detect(buildCompoundFile(['WordDocument'], { gap: 9 }).subarray(0, 2000), 'doc'), 'doc');
});

t.test('an encrypted office file is of its declared type, or else of its name', async (t) => {
  const encrypted = buildCompoundFile(['EncryptionInfo', 'EncryptedPackage']);
  t.equal(await detect(encrypted, 'docx'), 'docx');
  t.equal(await detect(encrypted, 'application/encrypted', 'budget.xlsx'), 'xlsx');
  t.equal(await detect(encrypted, 'pdf'), 'mismatch: application/x-cfb');
});

for (const [name, format] of [
  ['office365.docx', 'docx'],
  ['protected.xls', 'xls'],
  ['plain-v4.rar', 'rar'],
]) {
  const { path, skip } = sample(name);
  t.test(`${name} finalizes as ${format}`, { skip }, async (t) =>
    t.equal(await detect(readFileSync(path), format), format),
  );
}

t.test('a PDF is one behind junk, and no text even when it is all ASCII', async (t) => {
  const pdf = '%PDF-1.4\n1 0 obj\n<< /Type /Catalog >>\nendobj\n%%EOF\n';
  t.equal(await detect(pdf, 'txt'), 'mismatch: pdf');
  t.equal(await detect(`\ufeff\r\n${pdf}`), 'pdf');
  t.equal(await detect(Buffer.concat([Buffer.from('\0\x05junk'), Buffer.from(pdf), noise(9000)])), 'pdf');
  t.equal(await detect(`A PDF starts like this:\n${pdf}`, 'md'), 'md');
});

t.test('archives are of their own type, also under the names that Python and Windows give', async (t) => {
  const folder = await folderWith(t, { 'BMW.txt': '%PDF-1.4 1 0 obj' });
  for (const format of ['zip', '7z', 'tar', 'tar.gz', 'tar.bz2', 'tar.xz', 'tar.zst']) {
    const bytes = readFileSync(pack(folder, format));
    t.same([await detect(bytes), await detect(bytes, 'txt')], [format, `mismatch: ${format}`]);
    t.equal(await detect(bytes, format.startsWith('tar') ? 'application/x-tar' : 'application/x-compressed'), format);
  }
  t.equal(await detect(buildZip([]), 'application/x-zip-compressed'), 'zip');
  t.equal(await detect(buildRar5([]), 'application/x-rar-compressed'), 'rar');
  t.equal(await detect(gzipSync('no tar'), 'application/x-gzip'), 'tar.gz');
  t.equal(await detect(buildTar([{ name: 'a' }]), 'tar.gz'), 'mismatch: tar');
});

t.test('what nothing converts keeps its true type', async (t) => {
  const program = Buffer.concat([Buffer.from('MZ\x90\0\x03\0\0\0'), noise(2000)]);
  t.equal(await detect(program, 'application/x-dosexec'), 'application/x-msdownload');
  for (const declared of ['txt', 'pdf', 'application/json', 'font/woff']) {
    t.equal(await detect(program, declared), 'mismatch: application/x-msdownload');
  }
  t.equal(await detect(noise(100_000)), 'application/octet-stream');
  t.equal(await detect(noise(100_000), 'txt'), 'mismatch: application/octet-stream');
  const macros = 'application/vnd.ms-word.document.macroEnabled';
  t.equal(await detect(buildZip([typesWith(macros)]), `${macros}.12`), `${macros}.12`.toLowerCase());
});

t.test('no spelling belongs to two formats', async (t) => {
  for (const [name, { mime, aliases = [] }] of Object.entries(FORMATS)) {
    t.same(new Set([mime, ...aliases].map(formatOfMime)), new Set([name]));
  }
});

t.test("a read's error comes through unchanged, whichever read it is", async (t) => {
  const error = new Error('the store is away');
  for (const failing of [1, 2, 3]) {
    let reads = 0;
    const read = (...range) => (++reads === failing ? Promise.reject(error) : sourceOf(DOCX).read(...range));
    t.equal(await detectType({ size: DOCX.length, read }, '', 'a').catch((thrown) => thrown), error);
  }
});

t.test('a huge file whose headers lead on and on costs few and small reads', async (t) => {
  const lengths = [];
  async function read(offset, length) {
    lengths.push(length);
    return Buffer.alloc(length, '\0\x10\0\0free');
  }
  await detectType({ size: 2e9, read }, '', 'a');
  t.same([lengths.length, Math.max(...lengths)], [16, 256_000]);
});

t.test('no bytes make it throw or hang', async (t) => {
  const starts = [
    '',
    'ID3',
    '\0\0\0\x18ftypisom',
    '\0\0\0\x01moov',
    'PK\x03\x04',
    'PK\x05\x06',
    '\xff\xfe',
    'II*\0',
    '<?xml ',
    '\x89PNG\r\n\x1a\n',
    '\x1a\x45\xdf\xa3',
  ];
  const seeds = [
    ...starts.map((start) => Buffer.concat([Buffer.from(start, 'latin1'), noise(200)])),
    buildZip([typesWith(FORMATS.docx.mime), { name: 'mimetype' }]),
    buildCompoundFile(['a', 'b', 'c', 'WordDocument'], { nested: ['x'] }),
    buildTar([{ name: 'a' }]),
  ];
  const edits = fc.array(fc.tuple(fc.nat(), fc.oneof(fc.constantFrom(0, 1, 0xff), fc.nat(255))), {
    maxLength: 60,
    size: 'max',
  });
  const property = fc.asyncProperty(
    fc.constantFrom(...seeds),
    edits,
    fc.option(fc.nat(600), { freq: 2 }),
    fc.string(),
    async (seed, changes, cut, declared) => {
      const bytes = Buffer.from(seed);
      for (const [at, value] of changes) bytes[at % bytes.length] = value;
      const { mime } = await detectType(sourceOf(bytes.subarray(0, cut ?? undefined)), declared, declared);
      return /^[\w.+-]+\/[\w.+-]+$/.test(mime);
    },
  );
  await t.resolves(fc.assert(property, { seed: 1, numRuns: 3000 }));
  for (const unit of ['1', ' ', '<!--', '<?', '<!doctype [', '<!doctype []', '1 ', '<a:']) {
    t.equal(await detect(`${unit.repeat(300_000)}`, 'txt'), 'txt', `a long run of ${unit}`);
    t.equal(await detect(`%PDF-${unit.repeat(300_000)}`, 'txt'), 'txt');
  }
});
