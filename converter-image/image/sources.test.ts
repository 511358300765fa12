import { readFileSync } from 'node:fs';
import t from 'tap';
import { sample, useEngine } from '../../test/support/engine.ts';
import { CARD, card, cardAs, heif, magick, psd, svg, SVG_CARD, tagged } from '../../test/support/image-inputs.ts';
import {
  distance,
  framesOf,
  identify,
  letter,
  pixelAt,
  sketches,
  tagsOf,
  tool,
} from '../../test/support/image-judges.ts';
import { startEngine } from './index.ts';

const { convert } = await useEngine(t, startEngine);
const look = async (input, source, options) => sketches(await convert(input, source, 'png', { options }))[0];
const HOLED = card('red', 'none', 'blue', 'yellow');

const [portrait, threeImages] = [sample('portrait.heic'), sample('three-images.heic')];

function difference(a, b) {
  return a.data.reduce((sum, value, at) => sum + Math.abs(value - b.data[at]), 0) / a.data.length;
}

t.test('a phone’s portrait HEIC is turned once, also with its metadata kept', { skip: portrait.skip }, async (t) => {
  const output = await convert(portrait.path, 'heic', 'jpg', { preserveMetadata: true });
  const [before, after] = tagsOf(portrait.path, output);
  t.same([before.Orientation, after.Orientation, after.ImageSize], [6, undefined, '3024 4032']);
  t.same([after.Make, after.DateTimeOriginal], ['Apple', before.DateTimeOriginal]);
});

t.test('a HEIC of several images gives its primary one', { skip: threeImages.skip }, async (t) => {
  const output = await convert(threeImages.path, 'heic', 'tiff');
  tool('heif-convert', [threeImages.path, `${output}.png`]);
  const listed = tool('heif-info', [threeImages.path])
    .toString()
    .match(/^image: .*/gm);
  const [frame, ...others] = framesOf(output);
  const alike = listed.map((_, index) => difference(frame, framesOf(`${output}-${index + 1}.png`)[0]) < 2);
  t.same([others.length, alike], [0, listed.map((line) => line.includes('primary'))]);
});

t.test('a HEIC keeps its alpha and an odd size, and a HEIF may hold AV1', async (t) => {
  t.equal(await look(heif(magick('png32', HOLED, '-scale', '97x65!')), 'heic'), '97x65 R.BY');
  t.equal(await look(cardAs('avif'), 'heif'), CARD);
});

t.test('a BMP converts at every depth, run-length coded, and with alpha', async (t) => {
  for (const [format, ...args] of [
    ['bmp2'],
    ['bmp3', '-type', 'Palette', '-compress', 'None'],
    ['bmp3', '-type', 'Palette', '-compress', 'RLE'],
    ['bmp', '-type', 'TrueColor', '-define', 'bmp:subtype=RGB565'],
  ]) {
    t.equal(await look(magick(format, card(), args), 'bmp'), CARD, `${format} ${args.join(' ')}`);
  }
  t.equal(await look(magick('bmp3', card('black', 'white', 'white', 'black'), '-monochrome'), 'bmp'), '48x32 KWWK');
  t.equal(await look(magick('bmp', HOLED), 'bmp'), '48x32 R.BY');
  const unusedAlpha = magick('bmp', card(), '-alpha', 'transparent');
  t.equal(await look(unusedAlpha, 'bmp'), CARD, 'a fourth byte of zero throughout is no alpha');
});

t.test('an icon gives its largest entry, transparent by its alpha or its mask', async (t) => {
  t.equal(await look(magick('ico', '-size', '16x16', 'xc:black', HOLED, 'xc:white'), 'ico'), '48x32 R.BY');
  t.equal(await look(magick('ico', card(), '(', HOLED, '-scale', '256x256!', ')'), 'ico'), '256x256 R.BY');
  const masked = magick('ico', card(), '-type', 'Palette');
  t.ok(masked.readUInt16LE(22 + 14) <= 8, 'the entry has a palette');
  // The mask ends the file, with 8 bytes to a row and the top row last.
  for (let row = 1; row <= 16; row++) masked.fill(0xff, masked.length - 8 * row, masked.length - 8 * row + 3);
  t.equal(await look(masked, 'ico'), '48x32 .GBY');
});

t.test('a PSD gives its merged image, in every colour mode', async (t) => {
  const layered = magick('psd', HOLED, card('black', 'black', 'black', 'black'), HOLED, '-type', 'TrueColorAlpha');
  t.equal(await look(layered, 'psd'), '48x32 R.BY');
  for (const format of ['psd', 'psb']) {
    t.equal(await look(magick(format, card(), '-type', 'TrueColor', '-compress', 'RLE'), 'psd'), CARD, format);
  }
  t.equal(await look(psd({ mode: 0, bits: 1, planes: [[0x80]] }), 'psd'), '2x1 KWKW');
  const palette = Buffer.alloc(768).fill(255, 0, 1);
  t.equal(await look(psd({ mode: 2, planes: [[0, 1]], palette, resources: { 1047: [0, 1] } }), 'psd'), '2x1 R.R.');
  t.equal(await look(psd({ mode: 1, bits: 32, planes: [[0, 0, 0, 0, 0x3f, 0x80, 0, 0]] }), 'psd'), '2x1 KWKW');
});

t.test('a PSD’s saved selection is no transparency, and its transparency has no white fringe', async (t) => {
  const planes = [255, 127, 127, 128].map((value) => [value, value]);
  const pixel = async (id) =>
    pixelAt(framesOf(await convert(psd({ mode: 3, planes, resources: { 1053: [0, 0, 0, id] } }), 'psd', 'png'))[0]);
  t.same(await pixel(1), [255, 127, 127, 255]);
  t.same(await pixel(0), [255, 0, 0, 128]);
  const unmatted = psd({ mode: 3, planes: [200, 20, 20, 128].map((value) => [value, value]) });
  t.same(pixelAt(framesOf(await convert(unmatted, 'psd', 'png'))[0]), [200, 20, 20, 128], 'as other programs write it');
});

t.test('a PSD with no merged image is refused, and not turned into a blank', async (t) => {
  const input = psd({ mode: 1, planes: [[255, 255]], resources: { 1057: [0, 0, 0, 1, 0] } });
  await t.rejects(convert(input, 'psd', 'png'), { code: 'invalid_input', message: /Maximize Compatibility/ });
});

t.test('an SVG converts in any encoding, after a long preamble, and with only a viewBox', async (t) => {
  const text = svg(`<title>Größe</title>${SVG_CARD}`).toString();
  for (const [name, input] of Object.entries({
    'UTF-16': Buffer.from(`\ufeff<?xml version="1.0" encoding="UTF-16"?>${text}`, 'utf16le'),
    'Latin-1': Buffer.from(`<?xml version="1.0" encoding="ISO-8859-1"?>${text}`, 'latin1'),
    preamble: Buffer.from(`\ufeff\n<?xml version="1.0"?><!--${' licence'.repeat(900)}--><!DOCTYPE svg>${text}`),
    viewBox: svg(SVG_CARD, 'viewBox="0 0 48 32"'),
    'no namespace': Buffer.from(`<svg width="48" height="32">${SVG_CARD}</svg>`),
  })) {
    t.equal(await look(input, 'svg'), CARD, name);
  }
});

t.test('an SVG is drawn at the size that is asked for, and finely for a PDF', async (t) => {
  for (const size of ['width="6" height="4"', 'width="3mm" height="2mm"', 'width="60000" height="40000"']) {
    for (const options of [{ width: 240 }, { height: 240, rotate: 180, flop: true, width: 240 }]) {
      const input = svg(SVG_CARD, `${size} viewBox="0 0 48 32" preserveAspectRatio="none"`);
      const [frame] = framesOf(await convert(input, 'svg', 'png', { options }));
      const crisp = distance(pixelAt(frame, 0.48, 0.2), pixelAt(frame, 0.1, 0.2)) === 0;
      t.same([frame.width, crisp, pixelAt(frame, 0.1, 0.2)[3]], [240, true, 255], `${size} ${JSON.stringify(options)}`);
    }
  }
  t.match(tool('pdfimages', ['-list', await convert(cardAs('svg'), 'svg', 'pdf')]).toString(), /image +150 +100 /);
});

t.test('an SVG’s inches, millimetres and points are as long as in a browser, at any size', async (t) => {
  const shapes = `<style>.wide { stroke-width: 12pt }</style><rect id="1in" width="0.25in" height="1pc" fill="red"/>
    <use href="#1in" x="6.35mm" y="16"/><path class="wide" d="M24 8H48" stroke="lime"/>`;
  const input = svg(shapes, 'width="12.7mm" height="24pt"');
  for (const width of [48, 96]) {
    const [frame] = framesOf(await convert(input, 'svg', 'png', { options: width === 48 ? {} : { width } }));
    const edges = [0.01, 0.49, 0.51, 0.99].flatMap((y) => [0.49, 0.51].map((x) => letter(pixelAt(frame, x, y))));
    t.same([frame.width, edges.join('')], [width, 'RGRG.R.R']);
  }
  const a4 = await convert(svg('', 'width="210mm" height="297mm"'), 'svg', 'pdf', { limits: { pixels: 1e6 } });
  t.match(tool('pdfinfo', [a4]).toString(), /pts \(A4\)/);
});

t.test('a TIFF of floats shows its values, and is not black', async (t) => {
  const float = ['-colorspace', 'Gray', '-define', 'quantum:format=floating-point', '-depth', '32', '-compress', 'Zip'];
  t.equal(await look(magick('tiff', card('black', 'white', 'white', 'black'), float), 'tiff'), '48x32 KWWK');
});

t.test('every page of a TIFF reaches a PDF and a TIFF, at its own size', async (t) => {
  const pages = [card(), ['(', ...card(), '-rotate', '90', ')'], ['(', ...HOLED, '-scale', '50%', ')']];
  const input = magick('tiff', ...pages, '-define', 'tiff:endian=msb');
  t.same(sketches(await convert(input, 'tiff', 'tiff')), [CARD, '32x48 BRYG', '24x16 R.BY']);
  const pdf = await convert(input, 'tiff', 'pdf', { options: { flop: true } });
  t.same(sketches(pdf), ['48x32 GRYB', '32x48 RBGY', '24x16 WRYB']);
  t.match(tool('qpdf', ['--check', pdf]).toString(), /No syntax or stream encoding errors/);
  t.same(sketches(await convert(input, 'tiff', 'gif')), [CARD], 'pages are no animation');
  const big = magick('tiff64', ...pages);
  t.equal(identify(await convert(big, 'tiff', 'tiff'), '%w').length, 3, 'BigTIFF');
});

t.test('a TIFF’s thumbnail is no page', async (t) => {
  const input = tagged(magick('tiff', '-size', '8x8', 'xc:black', card()), '-IFD0:SubfileType=1');
  for (const target of ['png', 'pdf']) t.same(sketches(await convert(input, 'tiff', target)), [CARD], target);
});

t.test('a fax keeps its proportions, and stays black and white', async (t) => {
  const page = [...card('black', 'white', 'white', 'black'), '-monochrome', '-compress', 'Group4'];
  const input = magick('tiff', page, '-units', 'PixelsPerInch', '-density', '144x72');
  t.equal(await look(input, 'tiff'), '48x64 KWWK');
  const [tiff, pdf] = [await convert(input, 'tiff', 'tiff'), await convert(input, 'tiff', 'pdf')];
  t.same([sketches(tiff), identify(tiff, '%z %C %x %y')], [['48x32 KWWK'], ['1 Group4 144 72']]);
  t.same(sketches(pdf), ['24x32 KWWK']);
  t.match(tool('pdfimages', ['-list', pdf]).toString(), /gray +1 +1 /);
});

t.test('lossless puts a JPEG into a PDF as it is, also a progressive one', async (t) => {
  const input = magick('jpg', 'rose:', '-interlace', 'JPEG');
  const pdf = await convert(input, 'jpg', 'pdf', { preset: 'lossless' });
  tool('pdfimages', ['-j', pdf, pdf]);
  t.ok(readFileSync(`${pdf}-000.jpg`).subarray(20).equals(input.subarray(20)));
});

t.test('a PDF page is never larger than viewers accept', async (t) => {
  const pdf = await convert(magick('png', '-size', '400x2', 'xc:red'), 'png', 'pdf', { options: { dpi: 1 } });
  t.match(tool('pdfinfo', [pdf]).toString(), /Page size: +14400 x 72 pts/);
});
