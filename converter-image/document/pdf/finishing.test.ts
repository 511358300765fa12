import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { deflateSync } from 'node:zlib';
import sharp from 'sharp';
import t from 'tap';
import { pdfOf } from '../../../test/support/document-files.ts';
import { entriesOf, entryOf, insidesOf, textOf, tool } from '../../../test/support/document-judges.ts';
import { useEngine } from '../../../test/support/engine.ts';
import { framesOf, identify, letter, pixelAt } from '../../../test/support/image-judges.ts';
import { build, image, lines, stream } from '../../../test/support/pdf-pages.ts';
import { startEngine } from '../index.ts';

const { convert, examine } = await useEngine(t, startEngine);
const RTF = Buffer.from(String.raw`{\rtf1 One\page Two\page Three}`);
const stamped = (input, options, rest = {}) => examine(input, 'pdf', 'pdf', { options, ...rest });

/** The box around a frame's ink, in fractions of its sides, and its darkest shade. */
function inkOf({ width, height, data }) {
  const ink = { left: 1, right: 0, top: 1, bottom: 0, darkest: 255 };
  for (let at = 0; at < width * height; at++) {
    if (data[4 * at] > 245) continue;
    const [x, y] = [(at % width) / width, Math.floor(at / width) / height];
    [ink.left, ink.right] = [Math.min(ink.left, x), Math.max(ink.right, x)];
    [ink.top, ink.bottom] = [Math.min(ink.top, y), Math.max(ink.bottom, y)];
    ink.darkest = Math.min(ink.darkest, data[4 * at]);
  }
  return ink;
}

async function inksOf(options) {
  const page = ['', '/Rotate 90', '/Rotate 180 /CropBox [300 400 100 100]', '/Rotate -90 /CropBox [50 500 600 700]'];
  // The content leaves its own scale behind, which must not reach the stamps.
  const { path } = await stamped(build(Array(4).fill('0.5 0 0 0.5 0 0 cm'), { page }), options);
  tool('pdftoppm', '-png', '-cropbox', '-r', '40', path, path);
  return page.map((_, index) => inkOf(framesOf(`${path}-${index + 1}.png`)[0]));
}

t.test('stamps stand upright in their places on turned, cropped and mixed pages', async (t) => {
  const isCentred = (from, to) => Math.abs(from + to - 1) < 0.06;
  for (const ink of await inksOf({ header: 'Annual report' })) {
    t.ok(ink.bottom < 0.2 && isCentred(ink.left, ink.right), 'header');
  }
  for (const ink of await inksOf({ footer: 'A very long line. '.repeat(11) })) {
    t.ok(ink.top > 0.8 && ink.left > 0.02 && ink.right < 0.98 && ink.right > 0.8, 'a long footer shrinks to fit');
  }
  for (const ink of await inksOf({ watermark: 'CONFIDENTIAL' })) {
    t.ok(isCentred(ink.left, ink.right) && isCentred(ink.top, ink.bottom), 'watermark');
    t.ok(ink.left > 0 && ink.left < 0.33 && ink.top > 0 && ink.top < 0.33 && ink.darkest > 180, 'large and faint');
  }
});

t.test('stamps count the pages of the output, and keep its text and bookmarks', async (t) => {
  const { path } = await stamped(pdfOf(4), { footer: '{page} of {pages}', page_range: '3-' });
  t.equal(textOf(path), 'Page 3 1 of 2 Page 4 2 of 2');
  t.match(insidesOf(path), 'The end');
  t.notMatch(insidesOf(path), 'Ann Author');
  const printed = await convert(RTF, 'rtf', 'pdf', { options: { header: '{page}/{pages}', password: 'x' } });
  t.match(tool('pdftotext', '-raw', '-upw', 'x', printed, '-'), /One\s+1\/3\s+Two\s+2\/3/);
});

t.test('a stamp is text in any script, and markup in it stays text', async (t) => {
  const words = ['Grüße', 'Привет', '機密', 'नमस्ते', '</text>&amp;$&(\\', 'and', 'مرحبا'];
  const { path, codes } = await stamped(build(['']), { header: words.join(' ') });
  for (const word of words) t.match(tool('pdftotext', path, '-'), word);
  t.same(codes, []);
  t.same((await stamped(pdfOf(1), { watermark: 'a\u{10FFF0}' })).codes, ['font_substituted']);
  for (const header of ['', ' ', 'a\nb', 'x'.repeat(201)]) {
    await t.rejects(stamped(pdfOf(1), { header }), { code: 'invalid_value', field: 'options.header' });
  }
});

t.test('an edited file no longer claims to be PDF/A', async (t) => {
  const xmp = stream('<a pdfaid:part="1"><pdfaid:conformance>B</pdfaid:conformance>Ann</a>', '/Type /Metadata');
  const input = build([''], { catalog: '/Metadata 3 0 R', extra: [xmp] });
  const { path } = await stamped(input, { watermark: 'Copy' }, { preserveMetadata: true });
  t.equal(tool('pdfinfo', '-meta', path).trim(), '<a>Ann</a>');
});

async function splitOf(input, wish) {
  const zip = await convert(input, 'pdf', 'zip', { preset: 'split', ...wish });
  for (const name of entriesOf(zip)) writeFileSync(`${zip}-${name}`, entryOf(zip, name));
  return Object.fromEntries(entriesOf(zip).map((name) => [name, `${zip}-${name}`]));
}

t.test('split gives a PDF for each chosen page, in order', async (t) => {
  const files = await splitOf(pdfOf(12), { options: { page_range: '12,2-10' } });
  const pages = [2, 3, 4, 5, 6, 7, 8, 9, 10, 12];
  t.same(
    Object.entries(files).map(([name, path]) => [name, textOf(path)]),
    pages.map((page) => [`page-${String(page).padStart(3, '0')}.pdf`, `Page ${page}`]),
  );
  t.notMatch(insidesOf(files['page-002.pdf']), /Ann Author|Page 3/);
  t.match(tool('pdfinfo', (await splitOf(pdfOf(2), { preserveMetadata: true }))['page-002.pdf']), 'Ann Author');
  await t.rejects(splitOf(pdfOf(1), { options: { dpi: 72 } }), /leave out dpi/);
});

t.test('split leaves a hidden layer hidden', async (t) => {
  const input = build([`${lines(50, 500, 'Shown')} /OC /L BDC ${lines(50, 400, 'Hidden')} EMC`], {
    catalog: '/OCProperties << /OCGs [3 0 R] /D << /OFF [3 0 R] >> >>',
    resources: '/Properties << /L 3 0 R >>',
    extra: ['<< /Type /OCG /Name (Answers) >>'],
  });
  t.equal(textOf((await splitOf(input))['page-001.pdf']), 'Shown');
});

/** Red, with the grain of a photograph. */
async function photo(width, height) {
  const noise = { type: 'gaussian', mean: 128, sigma: 30 };
  const grain = sharp({ create: { width, height, channels: 3, noise } });
  return image(
    width,
    height,
    deflateSync(await grain.linear([0.2, 0.2, 0.2], [210, 0, 0]).raw().toBuffer(), { level: 1 }),
    '/ColorSpace /DeviceRGB /Filter /FlateDecode',
  );
}

const imagesIn = (path) =>
  Array.from(tool('pdfimages', '-list', path).matchAll(/(image|smask) +(\d+) +(\d+) +\w+ +\d +\d+ +(\w+)/g), (row) =>
    row.slice(1).join(' '),
  );

t.test('compress scales a photo to its size on the page, and leaves text, links and forms', async (t) => {
  const link = '<< /Subtype /Link /Rect [0 0 9 9] /A << /S /URI /URI (https://example.com/) >> >>';
  const input = build([`${lines(50, 700, 'Caption')} 340 0 0 226 130 287 cm /P Do`], {
    catalog: '/AcroForm << /Fields [4 0 R] >>',
    page: `/Annots [${link} 4 0 R]`,
    resources: '/XObject << /P 3 0 R >>',
    extra: [await photo(3000, 2000), '<< /Subtype /Widget /FT /Tx /T (name) /V (Ann) /Rect [0 0 9 9] >>'],
  });
  const path = await convert(input, 'pdf', 'pdf', { preset: 'compress' });
  t.ok(statSync(path).size < input.length / 10);
  t.match(imagesIn(path), [/^image 7\d\d 4\d\d jpeg$/]);
  t.equal(letter(pixelAt(framesOf(path, { dpi: 10 })[0])), 'R');
  t.match(textOf(path), 'Caption');
  t.match(tool('pdfinfo', '-url', path), 'https://example.com/');
  t.match(JSON.parse(tool('qpdf', '--json', '--json-key=acroform', path)).acroform.fields, [{ value: 'u:Ann' }]);
});

t.test('compress goes by the largest use of an image, and keeps a chart exact and see-through', async (t) => {
  const half = Buffer.alloc(600 * 600).fill(255, 0, 600 * 300);
  const input = build(['48 0 0 48 0 0 cm /P Do', '0 96 -96 0 96 0 cm /P Do', '96 0 0 96 0 0 cm /C Do'], {
    page: '/CropBox [0 0 96 96]',
    resources: '/XObject << /P 3 0 R /C 4 0 R >>',
    extra: [
      await photo(600, 600),
      image(600, 600, Buffer.alloc(600 * 600, 1), '/ColorSpace [/Indexed /DeviceRGB 1 <000000 0000ff>] /SMask 5 0 R'),
      image(600, 600, half, '/ColorSpace /DeviceGray'),
    ],
  });
  const path = await convert(input, 'pdf', 'pdf', { preset: 'compress' });
  t.same(imagesIn(path), ['image 200 200 jpeg', 'image 200 200 jpeg', 'image 200 200 image', 'smask 200 200 image']);
  const chart = framesOf(path, { dpi: 20 })[2];
  t.same(
    [0.9, 0.98].map((y) => letter(pixelAt(chart, 0.05, y))),
    ['B', 'W'],
  );
});

t.test('compress never gives a larger file', async (t) => {
  const once = readFileSync(await convert(pdfOf(3), 'pdf', 'pdf', { preset: 'compress' }));
  for (const input of [build(['']), pdfOf(1), once]) {
    t.ok(statSync(await convert(input, 'pdf', 'pdf', { preset: 'compress' })).size <= input.length);
  }
});

t.test('a thumbnail is 320 px long, from a PDF of any size and from an office file', async (t) => {
  const sizeOf = async (input, source, target, options) =>
    identify(await convert(input, source, target, { preset: 'thumbnail', options }), '%m %wx%h')[0];
  t.equal(await sizeOf(pdfOf(2), 'pdf', 'webp'), 'WEBP 320x160');
  t.equal(await sizeOf(pdfOf(1, { page: '/Rotate 90' }), 'pdf', 'jpg'), 'JPEG 160x320');
  t.equal(await sizeOf(build([''], { page: '/MediaBox [0 0 14000 14000]' }), 'pdf', 'png'), 'PNG 320x320');
  t.match(await sizeOf(RTF, 'rtf', 'png', { page_range: '3' }), /^PNG 2\d\dx320$/);
  await t.rejects(sizeOf(RTF, 'rtf', 'png', { page_range: '4' }), /the last page is 3/);
  await t.rejects(sizeOf(pdfOf(1), 'pdf', 'png', { dpi: 72 }), /leave out dpi/);
});

t.test('a page as webp is exact under lossless, and refused where webp cannot hold it', async (t) => {
  const [png, webp] = [
    await convert(pdfOf(1), 'pdf', 'png', { preset: 'high' }),
    await convert(pdfOf(1), 'pdf', 'webp', { preset: 'lossless' }),
  ];
  t.ok(Buffer.from(framesOf(webp)[0].data).equals(Buffer.from(framesOf(png)[0].data)));
  await t.rejects(convert(build([''], { page: '/MediaBox [0 0 9000 9]' }), 'pdf', 'webp'), { code: 'limit_exceeded' });
});

t.test('a password, the page limit and a damaged file get the same answers on every route', async (t) => {
  const locked = await convert(pdfOf(3), 'pdf', 'pdf', { options: { password: 'open' } });
  const routes = [
    ['pdf', 'standard', { header: 'x' }],
    ['pdf', 'pdfa'],
    ['pdf', 'compress'],
    ['zip', 'split'],
    ['webp', 'thumbnail'],
  ];
  for (const [target, preset, options] of routes) {
    const to = (input, more, limits) =>
      examine(input, 'pdf', target, { preset, options: { ...options, ...more }, limits });
    await t.rejects(to(locked), { code: 'password_required' }, preset);
    await t.rejects(to(locked, { input_password: 'wrong' }), { code: 'password_required' }, preset);
    t.same((await to(locked, { input_password: 'open' })).input, { pages: 3 }, preset);
    await t.rejects(to(pdfOf(3).subarray(0, 900)), { code: 'invalid_input' }, preset);
    await t.rejects(to(pdfOf(3), { page_range: '4' }), { code: 'invalid_option' }, preset);
    if (preset !== 'thumbnail') await t.rejects(to(pdfOf(3), {}, { pages: 2 }), { code: 'limit_exceeded' }, preset);
  }
});
