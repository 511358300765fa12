import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import t from 'tap';
import { scratch, useEngine } from '../../test/support/engine.ts';
import { heif, magick, psd } from '../../test/support/image-inputs.ts';
import { distance, framesOf, identify, pixelAt, tool } from '../../test/support/image-judges.ts';
import { startEngine } from './index.ts';

const { convert } = await useEngine(t, startEngine);
const directory = await scratch(t);

/** One orange, as sRGB and as Display P3 spell it. */
const [ORANGE, ORANGE_IN_P3] = [
  [230, 80, 30],
  [213, 91, 49],
];
const orange = () => sharp({ create: { width: 64, height: 64, channels: 3, background: `rgb(${ORANGE.join()})` } });

const profiles = {};
for (const name of ['srgb', 'p3', 'cmyk']) {
  const image = name === 'cmyk' ? orange().toColourspace('cmyk') : orange();
  profiles[name] = join(directory, `${name}.icc`);
  writeFileSync(profiles[name], (await sharp(await image.withIccProfile(name).jpeg().toBuffer()).metadata()).icc);
}
const inP3 = (format, ...args) =>
  magick(format, '-size', '64x64', `xc:rgb(${ORANGE_IN_P3.join()})`, '-profile', profiles.p3, args);

function isNear(t, pixel, wanted, name, tolerance = 4) {
  t.ok(distance(pixel, wanted) <= tolerance, `${name}: ${pixel.join()} is near ${wanted.join()}`);
}
const stored = (path) => pixelAt(framesOf(path)[0]);
const shown = (path) => [
  ...tool('convert', [path, '-profile', profiles.srgb, '-resize', '1x1', '-depth', '8', 'rgb:-']),
];

t.test('Display P3 becomes sRGB, from 8 and from 16 bits', async (t) => {
  for (const [source, input] of Object.entries({
    jpg: inP3('jpg'),
    png: inP3('png48'),
    psd: inP3('psd', '-type', 'TrueColor'),
    heic: heif(inP3('png24')),
    avif: heif(inP3('png24'), '--avif'),
  })) {
    for (const target of ['png', 'jpg', 'pdf']) {
      isNear(t, stored(await convert(input, source, target)), ORANGE, `${source} to ${target}`);
    }
  }
});

t.test('lossless keeps wide colours as they are, with their profile', async (t) => {
  for (const [source, input] of Object.entries({
    jpg: inP3('jpg'),
    png: inP3('png48'),
  })) {
    for (const target of ['png', 'tiff', 'webp', 'jpg']) {
      const output = await convert(input, source, target, { preset: 'lossless' });
      isNear(t, stored(output), ORANGE_IN_P3, `${source} to ${target} stores`);
      isNear(t, shown(output), ORANGE, `${source} to ${target} shows`);
    }
    for (const target of ['pdf', 'gif']) {
      isNear(t, stored(await convert(input, source, target, { preset: 'lossless' })), ORANGE, `${source} to ${target}`);
    }
  }
});

t.test('a HEIC is in sRGB under lossless too, also from 10 bits', async (t) => {
  for (const input of [heif(inP3('png24')), heif(inP3('png48'), '-b', '10')]) {
    isNear(t, stored(await convert(input, 'heic', 'png', { preset: 'lossless' })), ORANGE, 'heic');
  }
});

t.test('colours that HEIC and AVIF name by code points become sRGB, and HDR is tone-mapped', async (t) => {
  // heif-enc writes no code points, so they are written over a profile.
  const coded = (colour, primaries, transfer, args) => {
    const file = heif(
      magick(
        args.includes('-b') ? 'png48' : 'png24',
        '-size',
        '64x64',
        `xc:rgb(${colour.join()})`,
        '-profile',
        profiles.p3,
      ),
      ...args,
    );
    file.set([...Buffer.from('colrnclx'), 0, primaries, 0, transfer, 0, 6, 0x80], file.indexOf('colrprof'));
    return file;
  };
  for (const [source, args] of Object.entries({ heic: ['-b', '10'], avif: ['--avif'] })) {
    const look = async (...coding) => stored(await convert(coded(...coding, args), source, 'png'));
    isNear(t, await look(ORANGE_IN_P3, 12, 13), ORANGE, `${source} in P3`);
    // BT.2408 puts an 18% grey card at 38% of the signal, or 26 nits beside a white of 203. In sRGB that is 100.
    isNear(t, await look([97, 97, 97], 9, 16), [100, 100, 100], `${source} in PQ`, 2);
    isNear(t, await look([97, 97, 97], 9, 18), [100, 100, 100], `${source} in HLG`, 2);
    const [white, highlight] = [await look([148, 148, 148], 9, 16), await look([190, 190, 190], 9, 16)];
    t.ok(white[0] > 225 && white[0] < highlight[0], `${source} shows white at ${white[0]}, below a highlight`);
  }
});

t.test('CMYK is converted through its profile, or a press profile if it has none', async (t) => {
  const inks = ['-size', '64x64', 'xc:cmyk(100%,0%,0%,0%)', '-colorspace', 'CMYK'];
  const cyan = [...magick('rgb', inks, '-profile', profiles.cmyk, '-profile', profiles.srgb, '-resize', '1x1')];
  t.ok(cyan[1] < 200, 'printed cyan is far from the screen’s');
  for (const source of ['jpg', 'tiff', 'psd']) {
    for (const profile of [['-profile', profiles.cmyk], []]) {
      const input = magick(source, inks, profile);
      isNear(t, stored(await convert(input, source, 'png')), cyan, `${source} ${profile[0] ?? 'bare'}`, 8);
    }
  }
  isNear(t, stored(await convert(magick('jpg', inks), 'jpg', 'pdf', { preset: 'lossless' })), cyan, 'pdf', 8);
  const kept = await convert(magick('psd', inks), 'psd', 'tiff', { preset: 'lossless' });
  t.same([...tool('convert', [kept, '-resize', '1x1', 'cmyk:-'])], [255, 0, 0, 0], 'a lossless TIFF keeps the inks');
});

t.test('lossless keeps 16 bits, and web gives 8', async (t) => {
  const [colour, grey] = ['#123456789abcdef0', '#123412341234'].map((hex) => [
    '-depth',
    '16',
    '-size',
    '8x8',
    `xc:${hex}`,
  ]);
  const inputs = {
    png: { input: magick('png64', colour), wanted: [0x1234, 0x5678, 0x9abc, 0xdef0] },
    tiff: { input: magick('tiff', grey, '-type', 'Grayscale'), wanted: [0x1234, 0x1234, 0x1234, 0xffff] },
    psd: {
      input: psd({ mode: 1, bits: 16, planes: [[0x12, 0x34, 0x12, 0x34]] }),
      wanted: [0x1234, 0x1234, 0x1234, 0xffff],
    },
  };
  for (const [source, { input, wanted }] of Object.entries(inputs)) {
    for (const target of ['png', 'tiff']) {
      const output = await convert(input, source, target, { preset: 'lossless' });
      t.same(pixelAt(framesOf(output, { depth: 16 })[0]), wanted, `${source} to ${target}`);
    }
    const web = await convert(input, source, 'png');
    t.same([identify(web, '%z'), stored(web)], [['8'], wanted.map((value) => value >> 8)], `${source} under web`);
    const pdf = await convert(input, source, 'pdf', { preset: 'lossless' });
    t.match(tool('pdfimages', ['-list', pdf]).toString(), /(rgb +3|gray +1) +16 /, `${source} to pdf`);
  }
  const avif = await convert(inputs.png.input, 'png', 'avif', { preset: 'lossless' });
  t.match(tool('heif-info', ['-d', avif]).toString(), /bits_per_channel: 12,12,12/, 'AVIF holds 12');
});

t.test('Lab becomes sRGB', async (t) => {
  const [samples, tiff] = [join(directory, 'lab.raw'), join(directory, 'lab.tiff')];
  writeFileSync(samples, Buffer.alloc(8 * 8 * 3, Buffer.from([128, 0, 0])));
  tool('raw2tiff', ['-M', '-w', '8', '-l', '8', '-b', '3', '-p', 'cielab', samples, tiff]);
  isNear(t, stored(await convert(tiff, 'tiff', 'jpg')), [119, 119, 119], 'tiff');
  const planes = [136, 128 + 80, 128 + 67].map((value) => [value, value]);
  isNear(t, stored(await convert(psd({ mode: 9, planes }), 'psd', 'png')), [255, 0, 0], 'psd', 8);
});
