import t from 'tap';
import { pdfOf } from '../../test/support/document-files.ts';
import { insidesOf, textOf, tool } from '../../test/support/document-judges.ts';
import { useEngine } from '../../test/support/engine.ts';
import { CARD, card, cardAs, magick, tagged } from '../../test/support/image-inputs.ts';
import { framesOf, letter, pixelAt, sketches } from '../../test/support/image-judges.ts';
import { build, image, lines, stream } from '../../test/support/pdf-pages.ts';
import { brokenRules } from '../../test/support/verapdf.ts';
import { startEngine as startDocument } from '../document/index.ts';
import { startEngine as startImage } from '../image/index.ts';

const [documents, images] = [await useEngine(t, startDocument), await useEngine(t, startImage)];
const STAMPS = { watermark: '機密 😀', header: 'مرحبا \u{10FFF0}', footer: 'Page {page}' };
const outputs = new Map();

/** Keeps each output for the last test, so that veraPDF starts once. */
async function archive(t, input, source = 'pdf', wish = {}) {
  const engine = ['pdf', 'rtf'].includes(source) ? documents : images;
  const result = await engine.examine(input, source, 'pdf', { preset: 'pdfa', ...wish });
  outputs.set(result.path, t.name);
  return result;
}

await t.test('a PDF keeps its text, bookmarks and links, and gets its fonts embedded', async (t) => {
  const link = (action) => `<< /Subtype /Link /Rect [0 0 9 9] /A << ${action} >> >>`;
  const page = `/Annots [${link('/S /URI /URI (https://example.com/)')} ${link('/S /JavaScript /JS (1)')}]`;
  const { path, warnings } = await archive(t, pdfOf(3, { page }), 'pdf', { options: { page_range: '2-' } });
  t.equal(textOf(path), 'Page 2 Page 3');
  t.match(JSON.parse(tool('qpdf', '--json', '--json-key=outlines', path)).outlines, [{ destpageposfrom1: 2 }]);
  t.match(tool('pdfinfo', '-url', path), 'https://example.com/');
  t.match(warnings, [{ code: 'content_omitted', message: /scripts/ }]);
  t.notMatch(insidesOf(path), 'Ann Author');
  const kept = await archive(t, pdfOf(1), 'pdf', { preserveMetadata: true });
  t.match(tool('pdfinfo', '-meta', kept.path), '<rdf:li>Ann Author</rdf:li>');
});

await t.test('words stay in their places on turned and cropped pages', async (t) => {
  const page = [0, 90, 180, 270].map((turn) => `/Rotate ${turn} /CropBox [10.3 5.2 430.7 570.4]`);
  const input = await documents.convert(build(Array(4).fill(lines(50, 500, 'Here')), { page }), 'pdf', 'pdf');
  const middles = (path) =>
    Array.from(
      tool('pdftotext', '-cropbox', '-bbox', path, '-').matchAll(/xMin="(.+)" yMin="(.+)" xMax="(.+)" yMax="(.+)">/g),
      ([, ...box]) => [(Number(box[0]) + Number(box[2])) / 2, (Number(box[1]) + Number(box[3])) / 2],
    ).flat();
  const [before, after] = [middles(input), middles((await archive(t, input)).path)];
  t.equal(after.length, 8);
  t.ok(before.every((place, index) => Math.abs(place - after[index]) < 1.5));
});

await t.test('the unseen text of a scan can still be searched', async (t) => {
  const { path } = await archive(t, build([`${lines(50, 700, 'Seen')} 3 Tr ${lines(50, 500, 'Under the scan')}`]));
  t.equal(textOf(path), 'Seen Under the scan');
  t.equal(
    framesOf(path, { dpi: 30 })[0]
      .data.slice(4 * 250 * 100)
      .filter((shade) => shade < 255).length,
    0,
  );
});

await t.test('CMYK, transparency, form values and attachments', async (t) => {
  const jpeg = magick('jpg', '-size', '8x8', 'xc:blue', '-colorspace', 'CMYK');
  const input = build(['0 1 1 0 k 0 0 600 400 re f q 600 0 0 400 0 400 cm /J Do Q /G gs 0 0 9 9 re f'], {
    catalog: '/AcroForm << /Fields [4 0 R] >> /Names << /EmbeddedFiles << /Names [(a) << /EF << /F 5 0 R >> >>] >> >>',
    page: '/Annots [4 0 R]',
    resources: '/XObject << /J 3 0 R >> /ExtGState << /G << /ca 0.5 /BM /Multiply >> >>',
    extra: [
      image(8, 8, jpeg, '/ColorSpace /DeviceCMYK /Filter /DCTDecode /Decode [1 0 1 0 1 0 1 0] /Interpolate true'),
      '<< /Subtype /Widget /FT /Tx /T (name) /V (Ann) /Rect [0 0 99 20] /AP << /N 5 0 R >> >>',
      stream(lines(2, 5, 'Ann'), '/Subtype /Form /BBox [0 0 99 20] /Resources << /Font << /F 6 0 R >> >>'),
      '<< /Type /Font /Subtype /Type1 /BaseFont /Courier >>',
    ],
  });
  const { path, warnings } = await archive(t, input);
  const [frame] = framesOf(path, { dpi: 10 });
  const [red, green, blue] = pixelAt(frame, 0.5, 0.25);
  t.ok(blue > red + 50 && blue > green + 50, 'the JPEG is blue');
  t.equal(letter(pixelAt(frame, 0.5, 0.75)), 'R');
  t.equal(textOf(path), 'Ann');
  t.match(warnings, [{ message: /attached files; form fields/ }]);
});

/** A Type 1 font whose only letter is `a`. */
function sparseFont() {
  const encrypt = (text, key) =>
    Buffer.from(
      Array.from(Buffer.from(`xxxx${text}`, 'latin1'), (plain) => {
        const cipher = plain ^ (key >> 8);
        key = ((cipher + key) * 52_845 + 22_719) & 0xffff;
        return cipher;
      }),
    ).toString('latin1');
  // A square, 100 wide. Each number is a byte, 139 above its value.
  const glyph = (name) => `/${name} 17 RD ${encrypt('\x8b\xef\x0d\x8b\x16\xef\x06\xef\x07\x27\x06\x09\x0e', 4330)} ND`;
  const head = `%!PS-AdobeFont-1.0: Sparse
9 dict begin /FontName /Sparse def /FontType 1 def /PaintType 0 def /Encoding StandardEncoding def
/FontMatrix [0.001 0 0 0.001 0 0] def /FontBBox {0 0 100 100} def currentdict end currentfile eexec\n`;
  const body = `dup /Private 8 dict dup begin /RD {string currentfile exch readstring pop} def /ND {def} def
/BlueValues [] def /password 5839 def 2 index /CharStrings 2 dict dup begin
${glyph('.notdef')}
${glyph('a')}
end end readonly put put dup /FontName get exch definefont pop mark currentfile closefile\n`;
  const tail = `\n${`${'0'.repeat(64)}\n`.repeat(8)}cleartomark\n`;
  const lengths = `/Length1 ${head.length} /Length2 ${4 + body.length} /Length3 ${tail.length}`;
  return stream(head + encrypt(body, 55_665) + tail, lengths);
}

await t.test('a Type 1 font must have each letter that is used', async (t) => {
  const descriptor = '<< /Type /FontDescriptor /FontName /Sparse /Flags 32 /FontFile 3 0 R >>';
  const font = `<< /Type /Font /Subtype /Type1 /BaseFont /Sparse /FontDescriptor ${descriptor} /FirstChar 0
/LastChar 127 /Widths [${'100 '.repeat(128)}] >>`;
  const saying = (text) =>
    archive(
      t,
      build([`BT /S 100 Tf 50 500 Td (${text}) Tj ET`], { resources: `/Font << /S ${font} >>`, extra: [sparseFont()] }),
    );
  t.equal(textOf((await saying('aa')).path), 'aa');
  // Cairo keeps Latin letters and others in separate fonts.
  for (const text of ['aZ', 'a\\001']) {
    await t.rejects(saying(text), { code: 'invalid_input', message: /a letter that the font Sparse lacks/ });
  }
});

await t.test('images conform, with transparency and with their metadata', async (t) => {
  const photo = tagged(cardAs('jpg'), '-Artist=Ann & <Bo>', '-GPSLatitude=1');
  const { path } = await archive(t, photo, 'jpg', { preserveMetadata: true });
  t.same(sketches(path), [CARD]);
  t.match(tool('pdfinfo', path), /Author: +Ann & <Bo>/);
  await archive(t, magick('png32', card('red', 'none', 'blue', 'yellow')), 'png', { options: { grayscale: true } });
  for (const source of ['tiff', 'svg']) await archive(t, cardAs(source), source);
  await t.rejects(archive(t, photo, 'jpg', { options: { password: 'x' } }), /PDF\/A forbids encryption/);
});

await t.test('stamps conform, on a PDF, an image and a document', async (t) => {
  const inputs = { pdf: pdfOf(1), png: cardAs('png'), rtf: Buffer.from(String.raw`{\rtf1 One}`) };
  for (const [source, input] of Object.entries(inputs)) {
    t.match(textOf((await archive(t, input, source, { options: STAMPS })).path), /Page 1$/, source);
  }
});

await t.test('a file that cannot conform is refused, with the reason', async (t) => {
  const refused = (input, message) => t.rejects(archive(t, input), { code: 'invalid_input', message });
  await refused(build([''], { page: '/MediaBox [0 0 20000 100]' }), /page 1 has a side outside/);
  await refused(build([''], { catalog: '/Collection << >>' }), /portfolio/);
  await refused(build([''], { catalog: `/Dests << /${'n'.repeat(130)} [3 0 R /Fit] >>` }), /a name/);
});

await t.test('veraPDF passes every output, and not a plain PDF', async (t) => {
  const [plain, ...verdicts] = brokenRules([await documents.convert(pdfOf(1), 'pdf', 'pdf'), ...outputs.keys()]);
  t.ok(plain.length > 0);
  for (const [index, name] of [...outputs.values()].entries()) t.same(verdicts[index], [], name);
});
