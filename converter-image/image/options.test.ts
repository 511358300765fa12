import t from 'tap';
import { useEngine } from '../../test/support/engine.ts';
import { CARD, card, cardAs, magick, tagged } from '../../test/support/image-inputs.ts';
import {
  framesOf,
  identify,
  letter,
  pixelAt,
  sketch,
  sketches,
  tagsOf,
  tool,
} from '../../test/support/image-judges.ts';
import { startEngine } from './index.ts';

const { convert } = await useEngine(t, startEngine);
const png = cardAs('png');
const holed = magick('png32', card('red', 'none', 'blue', 'yellow'));
const TARGETS = ['png', 'jpg', 'webp', 'gif', 'tiff', 'avif', 'ico', 'pdf'];

t.test('each geometry option has its effect', async (t) => {
  for (const [options, wanted] of [
    [{ width: 24 }, '24x16 RGBY'],
    [{ height: 64 }, '96x64 RGBY'],
    [{ width: 24, fit: 'fill' }, '24x16 RGBY'],
    [{ width: 24, height: 24 }, '24x16 RGBY'],
    [{ width: 24, height: 24, fit: 'outside' }, '36x24 RGBY'],
    [{ width: 24, height: 96, fit: 'fill' }, '24x96 RGBY'],
    [{ width: 24, height: 96, fit: 'contain' }, '24x96 ....'],
    [{ width: 48, height: 16, fit: 'cover' }, '48x16 RGBY'],
    [{ rotate: 90 }, '32x48 BRYG'],
    [{ rotate: 180 }, '48x32 YBGR'],
    [{ rotate: 270, width: 16 }, '16x24 GYRB'],
    [{ flip: true }, '48x32 BYRG'],
    [{ flop: true }, '48x32 GRYB'],
    [{ rotate: 90, flip: true }, '32x48 YGBR'],
  ]) {
    t.same(sketches(await convert(png, 'png', 'png', { options })), [wanted], JSON.stringify(options));
  }
});

t.test('cover crops where fill stretches', async (t) => {
  const edged = magick('png24', '-size', '8x32', 'xc:red', '-size', '40x32', 'xc:blue', '+append');
  for (const [fit, edge] of Object.entries({ cover: 'B', fill: 'R' })) {
    const [frame] = framesOf(await convert(edged, 'png', 'png', { options: { width: 24, height: 32, fit } }));
    t.equal(letter(pixelAt(frame, 0)), edge, fit);
  }
});

t.test('every target is turned, sized and greyed', async (t) => {
  for (const target of TARGETS) {
    const size = target === 'ico' ? { sizes: '32', fit: 'fill' } : { width: 32, height: 32, fit: 'fill' };
    const turned = await convert(png, 'png', target, { options: { ...size, rotate: 90, flop: true } });
    t.same(sketches(turned), ['32x32 RBGY'], target);
    const options = { ...size, grayscale: true, background: 'magenta' };
    const [grey] = framesOf(await convert(holed, 'png', target, { options }));
    const [[red, green, blue], hole] = [pixelAt(grey, 0.2, 0.2), pixelAt(grey, 0.8, 0.2)];
    t.ok(red === green && green === blue && red > 50 && red < 150, `${target} turns red to ${red} ${green} ${blue}`);
    t.ok(hole[0] === hole[1] && hole[0] < 200 && hole[3] === 255, `${target} greys the background too`);
  }
});

t.test('EXIF orientation 1 to 8 is upright before the options apply', async (t) => {
  const stored = ['', '-flop', '-rotate 180', '-flip', '-transpose', '-rotate 270', '-transverse', '-rotate 90'];
  for (const [index, undo] of stored.entries()) {
    const input = tagged(magick('jpg', card(), undo.split(' ').filter(Boolean)), `-Orientation=${index + 1}`);
    const look = async (target, wish) => sketches(await convert(input, 'jpg', target, wish))[0];
    const seen = [
      await look('png'),
      await look('pdf', { preset: 'lossless' }),
      await look('jpg', { preset: 'lossless' }),
      await look('png', { options: { width: 24, flip: true } }),
      await look('png', { options: { rotate: 90, flop: true, width: 16, height: 20, fit: 'cover' } }),
    ];
    t.same(seen, [CARD, CARD, CARD, '24x16 BYRG', '16x20 RBGY'], `orientation ${index + 1}`);
  }
});

t.test('transparency is kept, or lies on white in a JPEG, or on the background that is given', async (t) => {
  for (const target of TARGETS) {
    const options = target === 'ico' ? { sizes: '32', fit: 'fill' } : {};
    const [kept] = sketches(await convert(holed, 'png', target, { options }));
    t.match(kept, target === 'jpg' || target === 'pdf' ? ' RWBY' : ' R.BY', target);
    const [filled] = sketches(await convert(holed, 'png', target, { options: { ...options, background: '#f0f' } }));
    t.match(filled, ' RMBY', `${target} on a background`);
  }
});

t.test('grayscale keeps transparency', async (t) => {
  for (const target of ['png', 'webp', 'gif', 'tiff', 'avif', 'ico']) {
    const options = { grayscale: true, ...(target === 'ico' && { sizes: '32', fit: 'fill' }) };
    t.match(sketches(await convert(holed, 'png', target, { options }))[0], / \?\.\?/, target);
  }
});

t.test('contain pads a JPEG and a PDF with white, and a grey image with a coloured background', async (t) => {
  const options = { width: 24, height: 96, fit: 'contain' };
  for (const target of ['jpg', 'pdf']) {
    t.same(sketches(await convert(png, 'png', target, { options })), ['24x96 WWWW'], target);
  }
  const grey = magick('png', card('black', 'none', 'white', 'black'), '-define', 'png:color-type=4');
  const padded = await convert(grey, 'png', 'png', { options: { ...options, background: 'ff00ff' } });
  t.same(sketches(padded), ['24x96 MMMM']);
  t.same(sketches(await convert(grey, 'png', 'jpg', { options: { background: 'Red' } })), ['48x32 KRWK']);
  t.same(sketches(await convert(grey, 'png', 'jpg')), ['48x32 KWWK']);
});

t.test('dpi sets the printed size and keeps the pixels, and without it the source’s is kept', async (t) => {
  const scan = magick('jpg', card(), '-units', 'PixelsPerInch', '-density', '144');
  for (const [options, dpi] of [
    [{ dpi: 288 }, 288],
    [{}, 144],
  ]) {
    const outputs = [];
    for (const target of ['jpg', 'tiff', 'png', 'pdf']) outputs.push(await convert(scan, 'jpg', target, { options }));
    const [jpg, tiff, png] = tagsOf(...outputs);
    t.same([jpg.XResolution, tiff.YResolution, Math.round(png.PixelsPerUnitX * 0.0254)], [dpi, dpi, dpi]);
    t.same([jpg.ImageSize, tiff.ImageSize, png.ImageSize], ['48 32', '48 32', '48 32']);
    t.same(sketches(outputs[3], { dpi }), [CARD]);
  }
});

t.test('an icon has a square entry at each size, padded and never stretched', async (t) => {
  const sides = (path) => identify(path, '%wx%h');
  t.same(sides(await convert(png, 'png', 'ico')), ['16x16', '32x32', '48x48', '64x64', '128x128', '256x256']);
  const icon = await convert(png, 'png', 'ico', { options: { sizes: '256, 20,20' } });
  t.same(sides(icon), ['20x20', '256x256']);
  const large = framesOf(icon)[1];
  t.same([sketch(large), letter(pixelAt(large, 0.2, 0.1))], ['256x256 RGBY', '.']);
  const formats = tool('ffprobe', ['-v', 'error', '-show_entries', 'stream=pix_fmt', '-of', 'csv=p=0', icon]);
  t.equal(formats.toString(), 'rgba\nrgba\n');
});

t.test('values that no image can take are refused by the catalog', async (t) => {
  for (const options of [
    { sizes: '257' },
    { sizes: '0' },
    { sizes: '16,' },
    { background: 'url(x)' },
    { rotate: 45 },
  ]) {
    await t.rejects(convert(png, 'png', 'ico', { options }), { code: 'invalid_value' }, JSON.stringify(options));
  }
});
