import t from 'tap';
import { sample, useEngine } from '../../test/support/engine.ts';
import { card, cardAs, magick } from '../../test/support/image-inputs.ts';
import { startEngine } from './index.ts';

const { examine } = await useEngine(t, startEngine);
const SIZE = { width: 48, height: 32 };
const found = async (...request) => {
  const { input, output, codes } = await examine(...request);
  return [input, output, codes];
};

t.test('a still has a size, and no warning', async (t) => {
  const options = { width: 24 };
  for (const source of ['png', 'jpg', 'avif', 'heic', 'svg', 'ico']) {
    t.strictSame(
      await found(cardAs(source), source, 'webp', { options }),
      [SIZE, { width: 24, height: 16 }, []],
      source,
    );
  }
  t.strictSame(await found(cardAs('png'), 'png', 'ico', { options: { sizes: '32,16' } }), [
    SIZE,
    { width: 32, height: 32 },
    [],
  ]);
});

t.test('frames are counted, also when only the first is converted', async (t) => {
  const animated = { ...SIZE, frames: 2 };
  t.strictSame(await found(cardAs('apng'), 'apng', 'gif'), [animated, animated, []]);
  t.strictSame(await found(magick('gif', card(), card()), 'gif', 'png'), [animated, SIZE, []]);
});

t.test('pages are counted, and missed where only the first is converted', async (t) => {
  const [input, paged] = [magick('tiff', card(), card()), { ...SIZE, pages: 2 }];
  t.strictSame(await found(input, 'tiff', 'tiff'), [paged, paged, []]);
  t.strictSame(await found(input, 'tiff', 'pdf'), [paged, { pages: 2 }, []]);
  t.strictSame(await found(input, 'tiff', 'jpg'), [paged, SIZE, ['content_omitted']]);
});

const three = sample('three-images.heic');
t.test('the other images of a HEIC are missed', { skip: three.skip }, async (t) => {
  t.match((await examine(three.path, 'heic', 'jpg')).warnings, [{ code: 'content_omitted', message: /3 images/ }]);
});
