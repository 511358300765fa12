import t from 'tap';
import { useEngine } from '../../test/support/engine.ts';
import { CARD, cardAs, magick, tagged } from '../../test/support/image-inputs.ts';
import { sketches, tool } from '../../test/support/image-judges.ts';
import { startEngine } from './index.ts';

const { convert } = await useEngine(t, startEngine);
const info = (...args) => tool('pdfinfo', args).toString();
const jpeg = (size, dpi) => magick('jpg', '-size', size, 'xc:red', '-units', 'PixelsPerInch', '-density', `${dpi}`);

async function pageOf(input, options) {
  const pdf = await convert(input, 'jpg', 'pdf', { options });
  return /Page size: +(\S+) x (\S+)/.exec(info(pdf)).slice(1).map(Math.round).join('x');
}

t.test('an image that states no real size fits A4, with all its pixels', async (t) => {
  t.equal(await pageOf(jpeg('900x1200', 72)), '595x794');
  t.equal(await pageOf(jpeg('1600x800', 96)), '842x421');
  t.equal(
    await pageOf(
      tagged(jpeg('2400x1200', 180), '-ExposureTime=0.01', '-IFD0:XResolution=180', '-IFD0:YResolution=180'),
    ),
    '842x421',
  );
  t.match(tool('pdfimages', ['-list', await convert(jpeg('900x1200', 72), 'jpg', 'pdf')]).toString(), / 900 +1200 /);
});

t.test('a scan, a Letter page and a chosen dpi keep their size', async (t) => {
  t.equal(await pageOf(jpeg('2400x1200', 150)), '1152x576');
  t.equal(await pageOf(jpeg('612x792', 72)), '612x792');
  t.equal(await pageOf(jpeg('900x1200', 72), { dpi: 72 }), '900x1200');
});

t.test('linearize and password finish the file, also with its metadata', async (t) => {
  const input = tagged(cardAs('jpg'), '-Artist=Ann');
  const standard = await convert(input, 'jpg', 'pdf', { preset: 'standard' });
  t.same(sketches(standard), [CARD]);
  t.match(info(standard), /Optimized: +no/);
  const password = '-x é';
  const locked = await convert(input, 'jpg', 'pdf', {
    preset: 'linearize',
    options: { password },
    preserveMetadata: true,
  });
  t.throws(() => info(locked), /Incorrect password/);
  t.match(info('-upw', password, locked), /Author: +Ann.*algorithm:AES-256.*Optimized: +yes/s);
});
