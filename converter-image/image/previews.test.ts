import t from 'tap';
import { useEngine } from '../../test/support/engine.ts';
import { CARD, cardAs, magick } from '../../test/support/image-inputs.ts';
import { identify, sketches } from '../../test/support/image-judges.ts';
import { startEngine } from './index.ts';

const { convert } = await useEngine(t, startEngine);
const png = cardAs('png');
const sketchOf = async (wish) => sketches(await convert(png, 'png', 'png', wish))[0];

t.test('a thumbnail is 320 px on its longest side, unless an option says otherwise', async (t) => {
  const tall = magick('jpg', '-size', '600x1200', 'xc:red');
  for (const target of ['png', 'jpg', 'webp']) {
    t.equal(identify(await convert(tall, 'jpg', target, { preset: 'thumbnail' }), '%wx%h')[0], '160x320', target);
  }
  t.equal(await sketchOf({ preset: 'thumbnail' }), '320x213 RGBY');
  t.equal(await sketchOf({ preset: 'thumbnail', options: { height: 400 } }), '600x400 RGBY');
  t.equal(await sketchOf({ preset: 'thumbnail', options: { enlarge: false } }), CARD);
});

t.test('enlarge false leaves a smaller image as it is, and still shrinks a larger one', async (t) => {
  const sized = (width, height, fit) => sketchOf({ options: { width, height, fit, enlarge: false } });
  for (const fit of ['inside', 'outside', 'contain', 'cover', 'fill']) t.equal(await sized(99, 99, fit), CARD, fit);
  t.equal(await sized(24, 99, 'inside'), '24x16 RGBY');
  t.equal(await sized(24, 99, 'cover'), '24x32 RGBY');
  t.equal(await sized(24, 99, 'fill'), '24x32 RGBY');
  t.match(await sized(24, 99, 'contain'), /^24x99 /);
});
