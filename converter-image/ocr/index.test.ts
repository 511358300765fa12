import { execFileSync } from 'node:child_process';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import t from 'tap';
import { OCR_PAIRS } from '../../core/catalog/ocr.ts';
import { pdfOf } from '../../test/support/document-files.ts';
import { pagesOf, textOf, tool } from '../../test/support/document-judges.ts';
import { scratch, useEngine } from '../../test/support/engine.ts';
import { heif, svg, viaFiles } from '../../test/support/image-inputs.ts';
import { PROSE, scannedPdf, scanOf } from '../../test/support/scans.ts';
import { startEngine } from './index.ts';

const { examine, examineAll } = await useEngine(t, startEngine, { classes: ['ocr'] });
const folder = await scratch(t);
const WORDS = PROSE.join(' ');

const read = (file, source, target, more = {}) => examine(file, source, target, { preset: 'ocr', ...more });
const looks = (path) => execFileSync('pdftoppm', ['-r', '40', '-gray', '-cropbox', path]);
const jpegOf = (image) => image.jpeg().toBuffer();

function saved(name, bytes) {
  writeFileSync(join(folder, name), bytes);
  return join(folder, name);
}

/** Where Poppler finds a word, in whole points from the top left of the page as it is shown. */
function placeOf(path, word) {
  const rows = tool('pdftotext', '-tsv', '-cropbox', path, '-').split('\n');
  const [x, y, width, height] = rows
    .find((row) => row.endsWith(`\t${word}`))
    .split('\t')
    .slice(6)
    .map(Number);
  return [x + width / 2, y + height / 2];
}

const isNear = (place, wanted) => place.every((value, axis) => Math.abs(value - wanted[axis]) < 4);
const scan = saved('scan.pdf', await scannedPdf(await jpegOf(scanOf()), { page: '/TrimBox [60 40 400 200]' }));
/** The middle of the first word on a page of 432 by 216 points. */
const [X, Y] = [38, 44];

t.test('a scan looks as it did, and has its words where they are seen', async (t) => {
  const { path, codes, input, output } = await read(scan, 'pdf', 'pdf');
  t.equal(textOf(path), WORDS);
  t.ok(looks(path).equals(looks(scan)));
  t.ok(isNear(placeOf(path, 'The'), [X, Y]), `${placeOf(path, 'The')}`);
  t.ok(statSync(path).size < 1.5 * statSync(scan).size);
  t.match(tool('qpdf', '--check', path), 'No syntax or stream encoding errors');
  t.same([codes, input, output], [[], { pages: 1 }, { pages: 1 }]);
});

t.test('turned pages are read, and stay turned', async (t) => {
  const cases = [
    [90, 0, [216 - Y, X]],
    [180, 0, [432 - X, 216 - Y]],
    [270, 90, [X, Y]],
    [90, 180, [Y, 432 - X]],
  ];
  for (const [turn, rotation, place] of cases) {
    const page = `/Rotate ${rotation}`;
    const input = saved('turned.pdf', await scannedPdf(await jpegOf(scanOf().rotate(turn)), { page }));
    const { path } = await read(input, 'pdf', 'pdf');
    t.same(tool('pdftotext', path, '-').match(/\S.*/g).sort(), PROSE.toSorted(), `${turn} and ${rotation}`);
    t.ok(looks(path).equals(looks(input)));
    t.ok(isNear(placeOf(path, 'The'), place), `${placeOf(path, 'The')}`);
  }
  const { path } = await read(await scanOf(['Invoice number 2041']).rotate(180).png().toBuffer(), 'png', 'txt');
  t.equal(textOf(path), 'Invoice number 2041', 'also with few words');
});

t.test('pages keep the text that they have, and a stamp on a scan is there once', async (t) => {
  const drawing = 'BT /F 12 Tf 80 30 Td (Exhibit 17) Tj ET';
  const stamped = saved('stamped.pdf', await scannedPdf(await jpegOf(scanOf()), { drawing }));
  const mixed = join(folder, 'mixed.pdf');
  tool('qpdf', '--warning-exit-0', '--empty', '--pages', saved('typed.pdf', pdfOf(1)), stamped, scan, '--', mixed);
  const fractions = [];
  const { path, codes } = await read(mixed, 'pdf', 'txt', { progress: (fraction) => fractions.push(fraction) });
  t.equal(textOf(path), `Page 1 ${WORDS} Exhibit 17 ${WORDS}`);
  t.same([codes, fractions], [[], [0, 0.475, 0.95]]);
  const once = await read(mixed, 'pdf', 'pdf', { options: { page_range: '3,1' } });
  const twice = await read(once.path, 'pdf', 'pdf');
  t.equal(textOf(twice.path), `${WORDS} Page 1`, 'a second reading adds nothing');
});

t.test('the rows of a crooked table stay rows', async (t) => {
  const rows = [
    ['Article', 'Count', 'Price'],
    ['Hammer', '12', '14.50'],
    ['Pliers', '30', '8.25'],
    ['Chisel', '45', '11.00'],
  ];
  const input = await scanOf(rows, { skew: 2 }).png().toBuffer();
  const lines = readFileSync((await read(input, 'png', 'txt')).path, 'utf8').match(/\S.*/g);
  t.same(
    lines.map((line) => line.split(/ {2,}/)),
    rows,
  );
});

t.test('Markdown has the heading and the paragraph of a crooked scan that lies on its side', async (t) => {
  const page = scanOf(['<tspan font-size="80">The harbour</tspan>', '', ...PROSE], { skew: -1.5 });
  const { path, codes } = await read(await page.rotate(270).png().toBuffer(), 'png', 'md');
  t.same([readFileSync(path, 'utf8'), codes], [`# The harbour\n\n${WORDS}\n`, []]);
});

t.test('Markdown says that it lacks a picture which was not read, on a page full of text', async (t) => {
  const drawing = `BT /F 12 Tf 16 TL 20 600 Td ${'(The same line of typed words, again and again) Tj T* '.repeat(11)}ET`;
  const { codes } = await read(
    await scannedPdf(await jpegOf(scanOf()), { drawing, page: '/CropBox [0 0 700 700]' }),
    'pdf',
    'md',
  );
  t.ok(codes.includes('content_omitted'), codes.join());
});

t.test('every image format is a source', async (t) => {
  const png = await scanOf(['Harbour office'])
    .extract({ left: 100, top: 50, width: 400, height: 250 })
    .png()
    .toBuffer();
  const make = (source) => {
    if (source === 'svg')
      return svg('<text x="9" y="30" font-size="16">Harbour office</text>', 'width="150" height="50"');
    if (source === 'heic' || source === 'heif') return heif(png);
    if (source === 'avif') return sharp(png).avif().toBuffer();
    if (source === 'png' || source === 'apng') return png;
    const size = source === 'ico' ? ['-resize', '256x'] : [];
    return viaFiles(png, ['png', source], (from, to) => tool('convert', from, ...size, to));
  };
  for (const { source } of OCR_PAIRS.filter(({ target }) => target === 'txt')) {
    t.equal(textOf((await read(await make(source), source, 'txt')).path), 'Harbour office', source);
  }
});

t.test('an image becomes a searchable pdf of about its size', async (t) => {
  const inputs = {
    jpg: await jpegOf(scanOf()),
    tiff: await scanOf([...PROSE, ...PROSE])
      .toColourspace('b-w')
      .tiff({ compression: 'ccittfax4', bitdepth: 1 })
      .toBuffer(),
  };
  for (const [source, input] of Object.entries(inputs)) {
    const { path } = await read(input, source, 'pdf');
    t.match(textOf(path), WORDS, source);
    t.ok(looks(path).at(-1) > 200, 'the paper is white');
    // The font and the words take a few kilobytes, however small the scan is.
    t.ok(statSync(path).size < input.length + 5000, `${statSync(path).size} bytes of ${input.length}`);
  }
  const { path } = await read(inputs.jpg, 'jpg', 'pdf', { options: { password: 'secret', rotate: '90' } });
  t.throws(() => pagesOf(path), /password/);
  t.match(tool('pdftotext', '-upw', 'secret', path, '-'), PROSE[0]);
});

t.test('other languages are read, Japanese and Chinese without spaces', async (t) => {
  const texts = {
    deu: 'Die Fähre fährt später über den großen Fluss',
    fra: 'Le garçon était déjà près de la fenêtre',
    'eng+spa': 'El niño llegó mañana a la estación',
    jpn: '今日は東京の図書館で本を読みました',
    chi_sim: '我们今天在北京的图书馆学习中文',
  };
  for (const [language, text] of Object.entries(texts)) {
    const input = await scanOf([text], { font: 'Liberation Serif, Noto Sans CJK SC' }).png().toBuffer();
    t.equal(textOf((await read(input, 'png', 'pdf', { options: { language } })).path), text);
  }
  await t.rejects(read(scan, 'pdf', 'txt', { options: { language: 'eng+xyz' } }), {
    code: 'invalid_option',
    message: /language names xyz.*deu, eng/,
  });
  await t.rejects(read(scan, 'pdf', 'txt', { options: { language: '../eng' } }), { code: 'invalid_value' });
});

t.test('what cannot be read is said', async (t) => {
  const foreign = await scanOf(['今日は東京の図書館で本を読みました'], { font: 'Noto Sans CJK JP' }).png().toBuffer();
  t.match((await read(foreign, 'png', 'pdf')).warnings, [{ code: 'pages_without_text', message: /page 1.*language/ }]);
  const blank = await scanOf([]).png().toBuffer();
  t.same((await read(blank, 'png', 'pdf')).codes, []);
  await t.rejects(read(blank, 'png', 'txt'), { code: 'invalid_input', message: /None could be read/ });
});

t.test('a password, a limit and a damaged file get the usual answers', async (t) => {
  const locked = join(folder, 'locked.pdf');
  tool('qpdf', '--warning-exit-0', '--encrypt', 'secret', 'secret', '256', '--', scan, locked);
  await t.rejects(read(locked, 'pdf', 'txt'), { code: 'password_required' });
  t.equal(textOf((await read(locked, 'pdf', 'txt', { options: { input_password: 'secret' } })).path), WORDS);
  await t.rejects(read(pdfOf(3), 'pdf', 'pdf', { limits: { pages: 2 } }), { code: 'limit_exceeded' });
  await t.rejects(read(scan, 'pdf', 'pdf', { limits: { pixels: 1e6 } }), { code: 'limit_exceeded' });
  await t.rejects(read(scan, 'pdf', 'pdf', { options: { page_range: '2' } }), { code: 'invalid_option' });
  await t.rejects(read(readFileSync(scan).subarray(0, 9000), 'pdf', 'pdf'), { code: 'invalid_input' });
  await t.rejects(read((await jpegOf(scanOf())).subarray(0, 9000), 'jpg', 'txt'), { code: 'invalid_input' });
});

t.test('several scans are joined, and then read', async (t) => {
  for (const file of [
    ['scan.pdf', scan],
    ['scan.jpg', await jpegOf(scanOf())],
  ]) {
    const { path } = await examineAll([file, file], 'pdf', { preset: 'ocr' });
    t.equal(textOf(path), `${WORDS} ${WORDS}`, file[0]);
  }
});
