import { readFileSync } from 'node:fs';
import t from 'tap';
import { useEngine } from '../../test/support/engine.ts';
import { ffmpeg, magick, photo } from '../../test/support/image-inputs.ts';
import { distance, framesOf, identify, pixelAt } from '../../test/support/image-judges.ts';
import { bytesOf } from '../bytes.ts';
import { readChunks, writeChunks } from './formats/png.ts';
import { startEngine } from './index.ts';

const { convert } = await useEngine(t, startEngine);
const numbers = (...values) =>
  Buffer.from(
    values
      .map((value) =>
        Math.round(1e5 * value)
          .toString(16)
          .padStart(8, '0'),
      )
      .join(''),
    'hex',
  );
const flat = (format, colour, ...more) => magick(format, '-size', '8x8', `xc:${colour}`, ...more);
const LINEAR = { gAMA: numbers(1) };

function stating(png, stated) {
  const chunks = readChunks(bytesOf(png)).filter(({ type }) => !['gAMA', 'cHRM', 'sRGB', 'cICP'].includes(type));
  return writeChunks(chunks.toSpliced(1, 0, ...Object.entries(stated).map(([type, data]) => ({ type, data }))));
}

async function shows(t, input, wanted, target = 'png', preset = 'web') {
  const pixels = framesOf(await convert(input, 'png', target, { preset })).map((frame) => pixelAt(frame));
  t.equal(pixels.length, wanted.length);
  for (const [index, pixel] of pixels.entries())
    t.ok(distance(pixel, wanted[index]) <= 2, `${pixel} is ${wanted[index]}`);
}

t.test('a gamma is applied to colour, grey, a palette and 16 bits, and not to alpha', async (t) => {
  await shows(t, stating(flat('png32', '#37ff0080'), LINEAR), [[128, 255, 0, 128]]);
  await shows(t, stating(flat('png', '#373737', '-define', 'png:color-type=0'), LINEAR), [[128, 128, 128]], 'jpg');
  await shows(t, stating(flat('png8', '#370000'), LINEAR), [[128, 0, 0]]);
  await shows(t, stating(flat('png48', '#370000', '-depth', '16'), LINEAR), [[128, 0, 0]], 'tiff', 'lossless');
});

t.test('a gamma is applied once to each frame of an animation', async (t) => {
  const gif = magick(
    'gif',
    '-size',
    '8x8',
    'xc:#370000',
    '(',
    'xc:#370000',
    '-fill',
    'blue',
    '-draw',
    'point 0,0',
    ')',
  );
  const input = stating(ffmpeg(gif, ['gif', 'apng'], '-pix_fmt', 'rgb24'), LINEAR);
  await shows(
    t,
    input,
    [
      [128, 0, 0],
      [128, 0, 0],
    ],
    'gif',
  );
  await shows(t, input, [[128, 0, 0]]);
});

t.test("primaries are applied, and sRGB's own change nothing", async (t) => {
  const input = flat('png24', 'rgb(200,100,50)');
  await shows(t, stating(input, { cHRM: numbers(0.3127, 0.329, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06) }), [
    [215, 93, 31],
  ]);
  await shows(t, stating(input, { cICP: Buffer.of(12, 13, 0, 1) }), [[215, 93, 31]]);
  await shows(t, stating(input, { ...LINEAR, sRGB: Buffer.of(0) }), [[200, 100, 50]]);
  await shows(t, stating(flat('png24', 'rgb(20,20,20)'), { gAMA: numbers(0.45455) }), [[20, 20, 20]]);
});

t.test('only a quality that was sent makes a palette, and a lower one a smaller', async (t) => {
  const input = photo();
  const to = (more) => convert(input, 'png', 'png', more);
  const outputs = [await to({ options: { quality: 10 } }), await to({ options: { quality: 90 } }), await to({})];
  const [few, many, all] = outputs.map((path) => Number(identify(path, '%k')));
  t.ok(few < many && many <= 256 && all > 2000, `${few} ${many} ${all}`);
  t.ok(readFileSync(outputs[1]).length < readFileSync(outputs[2]).length);
});
