import { readFileSync } from 'node:fs';
import t from 'tap';
import { useEngine } from '../../test/support/engine.ts';
import { CARD, card, cardAs, magick, tagged } from '../../test/support/image-inputs.ts';
import { sketches } from '../../test/support/image-judges.ts';
import { startEngine } from './index.ts';

const { examineAll } = await useEngine(t, startEngine);
const join = (files, more) => examineAll(Object.entries(files), 'pdf', more);
const jpeg = cardAs('jpg');

t.test('each image gets a page, upright and in order', async (t) => {
  const { path, output } = await join({
    'turned.jpg': tagged(jpeg, '-Orientation=6'),
    'b.png': cardAs('png'),
    'fax.tiff': magick('tiff', card('red', 'red', 'red', 'red'), card(), '-type', 'TrueColor'),
    'moving.gif': magick('gif', card(), card()),
  });
  t.strictSame(sketches(path), ['32x48 BRYG', CARD, '48x32 RRRR', CARD, CARD]);
  t.equal(output.pages, 5);
});

t.test('a JPEG is encoded again only if an option asks for that', async (t) => {
  const scan = jpeg.subarray(jpeg.lastIndexOf('ffda', -1, 'hex'));
  const isKept = async (more) => readFileSync((await join({ 'a.jpg': jpeg, 'b.jpg': jpeg }, more)).path).includes(scan);
  t.ok(await isKept());
  t.ok(await isKept({ preset: 'pdfa', preserveMetadata: true }));
  t.notOk(await isKept({ options: { quality: 30 } }));
  t.notOk(await isKept({ options: { grayscale: true } }));
});

t.test('a damaged image is named, and the limits count over all', async (t) => {
  const files = { 'a.jpg': jpeg, 'b.png': cardAs('png') };
  const cut = { ...files, 'cut.png': cardAs('png').subarray(0, 60) };
  await t.rejects(join(cut), { code: 'invalid_input', message: /^Input 3 \("cut.png"\): .* as PNG/ });
  await t.rejects(join(files, { limits: { pixels: 2 * 48 * 32 - 1 } }), { code: 'limit_exceeded', message: /pixels/ });
  await t.rejects(join(files, { limits: { pages: 1 } }), { code: 'limit_exceeded', message: /pages/ });
});
