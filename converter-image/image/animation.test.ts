import * as fc from 'fast-check';
import t from 'tap';
import { useEngine } from '../../test/support/engine.ts';
import { CARD, card, ffmpeg, magick } from '../../test/support/image-inputs.ts';
import { distance, framesOf, identify, pixelAt, sketches, tagsOf, tool } from '../../test/support/image-judges.ts';
import { bytesOf } from '../bytes.ts';
import { readChunks, writeChunks } from './formats/png.ts';
import { startEngine } from './index.ts';
import { inHundredths } from './write/animation.ts';

const { convert } = await useEngine(t, startEngine);
const FRAMES = [CARD, '48x32 WGBY', '48x32 KGBM'];
const gif = magick(
  'gif',
  ['-delay', '10', ...card()],
  ['-delay', '20', ...card('white', 'lime', 'blue', 'yellow')],
  ['-delay', '30', ...card('black', 'lime', 'blue', 'magenta')],
  ['-loop', '3'],
);
const apng = ffmpeg(gif, ['gif', 'apng'], '-fps_mode', 'passthrough', '-plays', '3', '-final_delay', '0.3');
const webp = await convert(gif, 'gif', 'webp', { preset: 'lossless' });

t.test('frames, delays and the loop count survive, with and without options', async (t) => {
  const turned = ['16x24 YGBR', '16x24 YGBW', '16x24 MGBK'];
  const outputs = [];
  for (const [source, input] of Object.entries({ gif, webp, apng, png: apng })) {
    for (const target of ['gif', 'webp']) {
      for (const options of [{}, { rotate: 90, flip: true, width: 16 }]) {
        const output = await convert(input, source, target, { options, preset: 'high' });
        const name = `${source} to ${target} with ${JSON.stringify(options)}`;
        t.same(sketches(output), options.rotate ? turned : FRAMES, name);
        t.same(identify(output, '%T'), ['10', '20', '30'], `the delays of ${name}`);
        outputs.push(output);
      }
    }
  }
  // A GIF counts the repeats, and a WebP counts the plays.
  const plays = tagsOf(...outputs).map((tags) => tags.AnimationLoopCount ?? tags.AnimationIterations + 1);
  t.same(new Set(plays), new Set([3]));
});

t.test('an animation that plays once, or for ever, still does', async (t) => {
  for (const loop of [0, 1]) {
    const input = magick('gif', card(), card('red', 'red', 'red', 'red'), '-loop', `${loop}`);
    const there = await convert(input, 'gif', 'webp');
    const [asWebp, back] = tagsOf(there, await convert(there, 'webp', 'gif', { options: { flop: true } }));
    t.same([asWebp.AnimationLoopCount, back.AnimationIterations], [loop, loop === 0 ? 0 : undefined]);
  }
});

t.test('every other option applies to every frame', async (t) => {
  const look = async (options) => sketches(await convert(gif, 'gif', 'gif', { options }));
  t.same(await look({ flip: true }), ['48x32 BYRG', '48x32 BYWG', '48x32 BMKG']);
  t.same(await look({ width: 32, height: 32, fit: 'cover' }), ['32x32 RGBY', '32x32 WGBY', '32x32 KGBM']);
  t.same(await look({ width: 24, height: 96, fit: 'contain', background: 'red' }), Array(3).fill('24x96 RRRR'));
  for (const options of [{ grayscale: true }, { grayscale: true, flop: true }]) {
    const frames = framesOf(await convert(gif, 'gif', 'gif', { options }));
    const greys = frames.map((frame) => new Set(pixelAt(frame, 0.2, 0.8).slice(0, 3)).size === 1);
    t.same(greys, [true, true, true]);
  }
});

t.test('resizing does not blur one frame into the next', async (t) => {
  const input = magick('gif', '-size', '30x30', 'xc:red', 'xc:blue');
  const [first, second] = framesOf(await convert(input, 'gif', 'webp', { preset: 'lossless', options: { width: 7 } }));
  t.same(pixelAt(first, 0.5, 0.99), [255, 0, 0, 255]);
  t.same(pixelAt(second, 0.5, 0), [0, 0, 255, 255]);
});

t.test('transparent frames do not pile up', async (t) => {
  const frames = [card('red', 'none', 'none', 'none'), card('none', 'none', 'none', 'blue')];
  const input = magick('gif', '-dispose', 'Background', ...frames);
  for (const options of [{}, { width: 24 }]) {
    const quarters = sketches(await convert(input, 'gif', 'gif', { options })).map((line) => line.slice(-4));
    t.same(quarters, ['R...', '...B']);
  }
});

t.test('a still target gets the first frame', async (t) => {
  for (const [source, input] of Object.entries({ gif, webp, apng })) {
    for (const target of ['png', 'tiff', 'pdf']) {
      t.same(sketches(await convert(input, source, target)), [CARD], `${source} to ${target}`);
    }
  }
});

t.test('an animated AVIF keeps its frames, their transparency and their speed', async (t) => {
  const frames = [card('none', 'lime', 'blue', 'yellow'), card('white', 'none', 'blue', 'yellow')];
  const input = magick('gif', '-delay', '10', '-dispose', 'Background', ...frames);
  const tracks = ['-filter_complex', 'split[a][b];[a]format=yuv444p[colour];[b]alphaextract[alpha]'];
  const avif = ffmpeg(
    input,
    ['gif', 'avif'],
    ...tracks,
    '-map',
    '[colour]',
    '-map',
    '[alpha]',
    '-cpu-used',
    '8',
    '-r',
    '10',
  );
  const output = await convert(avif, 'avif', 'gif');
  t.same(sketches(output), ['48x32 .GBY', '48x32 W.BY']);
  t.same(identify(output, '%T'), ['10', '10']);
  t.same(sketches(await convert(avif, 'avif', 'png')), ['48x32 .GBY']);
});

t.test('APNG frames are blended and disposed of, and a poster outside the animation is no frame', async (t) => {
  const chunksOf = (size, colour) => readChunks(bytesOf(magick('png32', '-size', size, `xc:${colour}`)));
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer).swap32();
  let sequence = 0;
  const frame = (width, left, colour, disposal, blend) => [
    { type: 'fcTL', data: Buffer.from([...words(sequence++, width, 8, left, 0), 0, 1, 0, 10, disposal, blend]) },
    ...chunksOf(`${width}x8`, colour)
      .filter(({ type }) => type === 'IDAT')
      .map(({ data }) => ({ type: 'fdAT', data: Buffer.concat([words(sequence++), data]) })),
  ];
  const [header, ...poster] = chunksOf('8x8', 'black');
  const input = writeChunks([
    header,
    { type: 'acTL', data: words(4, 0) },
    ...poster,
    ...frame(8, 0, 'red', 0, 0),
    ...frame(4, 0, 'rgba(0,0,255,0.5)', 2, 1),
    ...frame(4, 4, 'lime', 1, 0),
    ...frame(1, 0, 'none', 0, 1),
  ]);
  const output = await convert(input, 'apng', 'gif', { preset: 'lossless' });
  t.same(sketches(output), ['8x8 RRRR', '8x8 ?R?R', '8x8 RGRG', '8x8 R.R.']);
  t.ok(distance(pixelAt(framesOf(output)[1], 0.2), [127, 0, 128]) <= 2, 'half blue over red is purple');
  t.same(sketches(await convert(input, 'apng', 'png')), ['8x8 RRRR']);
});

t.test('30 frames a second keep their speed in a GIF', async (t) => {
  const input = tool('ffmpeg', ['-f', 'lavfi', '-i', 'testsrc2=s=32x32:r=30:d=0.2', '-f', 'apng', '-']);
  const delays = identify(await convert(input, 'apng', 'gif'), '%T');
  t.same(delays, ['3', '4', '3', '3', '4', '3']);
});

t.test('rounding to hundredths never drifts, and never gives a delay that viewers slow down', async (t) => {
  const sum = (values) => values.reduce((a, b) => a + b, 0);
  const delaysFrom = (min) => fc.array(fc.integer({ min, max: 200 }));
  const steady = fc.property(delaysFrom(20), (delays) => Math.abs(sum(inHundredths(delays)) - sum(delays)) <= 5);
  const quick = fc.property(delaysFrom(11), (delays) => inHundredths(delays).every((delay) => delay >= 20));
  for (const property of [steady, quick]) await t.resolves(async () => fc.assert(property, { seed: 1 }));
});
