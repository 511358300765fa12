import { statSync } from 'node:fs';
import t from 'tap';
import { IMAGE_PAIRS } from '../../core/catalog/image.ts';
import { useEngine } from '../../test/support/engine.ts';
import { CARD, cardAs, photo } from '../../test/support/image-inputs.ts';
import { framesOf, sketches, tagsOf, tool } from '../../test/support/image-judges.ts';
import { startEngine } from './index.ts';

const { convert } = await useEngine(t, startEngine, { warm: true });

t.test('every listed pair gives the same picture in a file of the target type', async (t) => {
  const outputs = [];
  for (const [source, pairs] of Map.groupBy(IMAGE_PAIRS, (pair) => pair.source)) {
    const input = cardAs(source);
    for (const { target } of pairs) {
      const options = target === 'ico' ? { sizes: '32', fit: 'fill' } : {};
      const output = await convert(input, source, target, { options });
      t.equal(
        sketches(output, { dpi: source === 'svg' ? 96 : 72 })[0],
        target === 'ico' ? '32x32 RGBY' : CARD,
        `${source} to ${target}`,
      );
      outputs.push(output);
    }
  }
  const types = tagsOf(...outputs).map(({ FileTypeExtension }) => FileTypeExtension.toLowerCase());
  t.same(
    types,
    IMAGE_PAIRS.map(({ target }) => (target === 'tiff' ? 'tif' : target)),
  );
});

t.test('high is larger than web, and quality overrides either, for every lossy target', async (t) => {
  const input = photo();
  for (const target of ['jpg', 'webp', 'avif', 'pdf']) {
    const wishes = [{ preset: 'lossless', options: { quality: 20 } }, { preset: 'web' }, { preset: 'high' }];
    const sizes = [];
    for (const wish of wishes) sizes.push(statSync(await convert(input, 'png', target, wish)).size);
    t.ok(sizes[0] < sizes[1] && sizes[1] < sizes[2], `${target}: ${sizes.join(' < ')}`);
  }
});

t.test('lossless keeps every pixel, and so does any preset of png and tiff', async (t) => {
  const input = photo();
  const wanted = tool('convert', ['-', '-depth', '8', 'rgba:-'], input);
  const exact = (path) => wanted.equals(Buffer.from(framesOf(path)[0].data));
  for (const target of ['png', 'webp', 'tiff', 'avif']) {
    t.ok(exact(await convert(input, 'png', target, { preset: 'lossless' })), target);
  }
  for (const target of ['png', 'tiff']) t.ok(exact(await convert(input, 'png', target)), `${target} under web`);
  const pdf = await convert(input, 'png', 'pdf', { preset: 'lossless' });
  tool('pdfimages', ['-png', pdf, pdf]);
  t.ok(exact(`${pdf}-000.png`), 'pdf');
});

t.test('lossless keeps every pixel of a GIF of 256 colours, and of a JPEG that stays one', async (t) => {
  for (const format of ['gif', 'jpg']) {
    const input = photo(format);
    const output = await convert(input, format, format, { preset: 'lossless' });
    t.ok(tool('convert', ['-', '-depth', '8', 'rgba:-'], input).equals(Buffer.from(framesOf(output)[0].data)), format);
  }
});
