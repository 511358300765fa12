import { readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import sharp from 'sharp';
import t from 'tap';
import { pdfOf } from '../../test/support/document-files.ts';
import { entriesOf, entryOf, insidesOf, textOf, tool } from '../../test/support/document-judges.ts';
import { scratch, useEngine } from '../../test/support/engine.ts';
import { startEngine } from './index.ts';

const { convert, home } = await useEngine(t, startEngine);
const five = pdfOf(5);
const to = (target, options, more) => convert(five, 'pdf', target, { options, ...more });

async function encrypted(t, userPassword, ...method) {
  const directory = await scratch(t);
  const [plain, locked] = [join(directory, 'plain.pdf'), join(directory, 'locked.pdf')];
  await writeFile(plain, five);
  tool('qpdf', '--allow-weak-crypto', '--encrypt', userPassword, 'owner', ...method, '--', plain, locked);
  return locked;
}

t.test('page_range keeps those pages, with their bookmarks', async (t) => {
  const output = await to('pdf', { page_range: '2,4-' });
  t.equal(textOf(output), 'Page 2 Page 4 Page 5');
  const { outlines } = JSON.parse(tool('qpdf', '--json', '--json-key=outlines', output));
  t.match(outlines, [{ title: 'The end', destpageposfrom1: 3 }]);
  t.equal(textOf(await to('txt', { page_range: '5,1-2' })), 'Page 5 Page 1 Page 2');
});

t.test('only a page_range with no page in the document is an invalid option', async (t) => {
  for (const target of ['pdf', 'txt', 'png', 'zip']) {
    await t.rejects(to(target, { page_range: '6' }), { code: 'invalid_option', message: /last page is 5/ });
  }
});

t.test('linearize makes a file for fast web view', async (t) => {
  t.match(tool('pdfinfo', await to('pdf', {}, { preset: 'linearize' })), /Optimized: +yes/);
  t.match(tool('pdfinfo', await to('pdf')), /Optimized: +no/);
});

t.test('any password encrypts with AES-256, and is not left on disk', async (t) => {
  for (const password of ['-x --y', '@file "é" 密码']) {
    const output = await to('pdf', { password });
    t.throws(() => tool('pdfinfo', output), /Incorrect password/);
    t.match(tool('qpdf', `--password=${password}`, '--show-encryption', output), /file encryption method: AESv3/);
    t.equal(
      textOf(await convert(output, 'pdf', 'txt', { options: { input_password: password, page_range: '1' } })),
      'Page 1',
    );
    for (const name of await readdir(dirname(output))) {
      t.notMatch(await readFile(join(dirname(output), name), 'utf8'), JSON.stringify(password).slice(1, -1));
    }
  }
});

t.test('a protected file needs its input_password', async (t) => {
  const input = await encrypted(t, 'sésame', '128');
  const open = (options) => convert(input, 'pdf', 'pdf', { options });
  await t.rejects(open({}), { code: 'password_required', message: /Send its password/ });
  await t.rejects(open({ input_password: 'wrong' }), { code: 'password_required', message: /does not open/ });
  t.match(textOf(await open({ input_password: 'sésame' })), 'Page 5');
});

t.test('a file with only an owner password converts', async (t) => {
  const input = await encrypted(t, '', '256', '--extract=n', '--print=none');
  for (const target of ['pdf', 'txt']) t.match(textOf(await convert(input, 'pdf', target)), 'Page 5');
});

t.test('harmless flaws do not stop a conversion', async (t) => {
  const text = five.toString();
  const flawed = [
    text.replace(/startxref\n\d+/, 'startxref\n7'),
    text.replace('%%EOF\n', ''),
    `junk before\n${text}${'\0'.repeat(5000)}`,
    text.replace(/\/Length \d+/g, '/Length 1'),
  ];
  for (const input of flawed) t.match(textOf(await convert(Buffer.from(input), 'pdf', 'pdf')), 'Page 5');
});

t.test('a truncated file and junk are invalid input', async (t) => {
  const linearized = await readFile(await to('pdf', {}, { preset: 'linearize' }));
  for (const input of [five.subarray(0, 1200), linearized.subarray(0, -900), Buffer.from('%PDF-1.4 no\n%%EOF')]) {
    await t.rejects(convert(input, 'pdf', 'pdf'), { code: 'invalid_input' });
  }
});

t.test('a file without text gives no empty txt', async (t) => {
  await t.rejects(convert(pdfOf(2, { words: false }), 'pdf', 'txt'), { code: 'invalid_input', message: /no text/ });
});

t.test('the author is removed everywhere unless metadata is preserved', async (t) => {
  t.notMatch(insidesOf(await to('pdf')), 'Ann Author');
  t.notMatch(insidesOf(await to('pdf', { page_range: '2' })), 'Ann Author');
  const kept = await to('pdf', { page_range: '2' }, { preserveMetadata: true });
  t.match(tool('pdfinfo', kept), /Author: +Ann Author/);
  t.match(tool('pdfinfo', '-meta', kept), 'Ann Author');
});

t.test('a page is drawn with its crop box and rotation', async (t) => {
  const input = pdfOf(1, { page: '/CropBox [0 0 108 72] /Rotate 90' });
  const output = await convert(input, 'pdf', 'png', { options: { dpi: 72 } });
  const { data, info } = await sharp(output).raw().toBuffer({ resolveWithObject: true });
  t.match(info, { width: 72, height: 108 });
  t.same([...data.subarray(0, 3)], [255, 0, 0], 'the bottom left corner is now the top left');
});

t.test('presets, dpi and quality set the size of a page', async (t) => {
  t.match(await sharp(await to('png')).metadata(), { width: 300, density: 150 });
  t.match(await sharp(await to('png', {}, { preset: 'high' })).metadata(), { width: 600, density: 300 });
  const sizes = [(await stat(await to('jpg', { dpi: 100, quality: 10 }))).size];
  for (const preset of ['web', 'high', 'lossless'])
    sizes.push((await stat(await to('jpg', { dpi: 100 }, { preset }))).size);
  t.same(
    sizes,
    [...new Set(sizes)].toSorted((a, b) => a - b),
  );
});

t.test('a zip holds each page under a name that sorts, and reports progress', async (t) => {
  const [twelve, reported] = [pdfOf(12), []];
  const progress = (fraction) => reported.push(fraction);
  const output = await convert(twelve, 'pdf', 'zip', { options: { page_range: '11-,2,9-10' }, progress });
  t.same(entriesOf(output), ['page-002.png', 'page-009.png', 'page-010.png', 'page-011.png', 'page-012.png']);
  t.same(reported, [0, 0.2, 0.4, 0.6, 0.8, 1]);
  const eleventh = await readFile(await convert(twelve, 'pdf', 'png', { options: { page_range: '11' } }));
  t.ok(entryOf(output, 'page-011.png').equals(eleventh));
  t.notOk(entryOf(output, 'page-012.png').equals(eleventh));
});

t.test('too many pages, pixels or bytes are refused', async (t) => {
  for (const limits of [{ pages: 4 }, { pixels: 40_000 }, { outputBytes: 1000 }]) {
    await t.rejects(to('zip', {}, { limits }), { code: 'limit_exceeded' });
  }
  t.equal(entriesOf(await to('zip', { page_range: '1-4' }, { limits: { pages: 4 } })).length, 4);
});

t.test('what cannot be done is refused before it is queued', async (t) => {
  await t.rejects(to('png', { page_range: '1-2' }), { code: 'invalid_value', message: /convert to zip/ });
  await t.rejects(convert(five, 'txt', 'pdf', { preset: 'pdfa', options: { password: 'x' } }), {
    code: 'invalid_value',
  });
});

t.test('none of this started LibreOffice', async (t) => {
  t.same(await readdir(home), []);
});
