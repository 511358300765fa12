import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { layBait } from '../../test/support/bait.ts';
import { sample, useEngine } from '../../test/support/engine.ts';
import { CARD, card, cardAs, ffmpeg, heif, magick, photo, svg, SVG_CARD } from '../../test/support/image-inputs.ts';
import { sketches } from '../../test/support/image-judges.ts';
import { startEngine } from './index.ts';

const { convert, home } = await useEngine(t, startEngine);
const INVALID = { code: 'invalid_input', message: /^[^/\n]+\.$/ };
const gif = magick('gif', 'rose:', '(', 'rose:', '-flop', ')', '(', 'rose:', '-flip', ')');
const PHOTOS = {
  ...Object.fromEntries(['png', 'jpg', 'webp', 'tiff', 'bmp', 'ico', 'psd'].map((format) => [format, photo(format)])),
  gif,
  apng: ffmpeg(gif, ['gif', 'apng']),
  heic: heif(photo()),
  avif: heif(photo(), '--avif'),
  svg: cardAs('svg'),
};

t.test('a truncated file, junk and an empty file are invalid_input, for every source', async (t) => {
  for (const [source, whole] of Object.entries(PHOTOS)) {
    const inputs = {
      cut: whole.subarray(0, whole.length * 0.7),
      junk: Buffer.alloc(999, 'junk'),
      empty: Buffer.alloc(0),
    };
    for (const [name, input] of Object.entries(inputs)) {
      await t.rejects(convert(input, source, 'webp'), INVALID, `${name} ${source}`);
    }
  }
  t.same(sketches(await convert(cardAs('png'), 'png', 'webp')), [CARD], 'the engine still works');
  t.same(readdirSync(home), []);
});

t.test('a truncated JPEG is not passed through', async (t) => {
  for (const input of [PHOTOS.jpg, magick('jpg', 'rose:', '-interlace', 'JPEG')]) {
    for (const target of ['jpg', 'pdf']) {
      await t.rejects(convert(input.subarray(0, -200), 'jpg', target, { preset: 'lossless' }), INVALID, target);
    }
  }
});

const portrait = sample('portrait.heic');
t.test('a tiled HEIC that is cut short is invalid_input, not a photo with blank tiles', { skip: portrait.skip }, (t) =>
  t.rejects(convert(readFileSync(portrait.path).subarray(0, 100_000), 'heic', 'jpg'), INVALID),
);

t.test('a JPEG with a harmless flaw converts', async (t) => {
  const whole = cardAs('jpg');
  const scan = whole.indexOf(Buffer.from([0xff, 0xda]));
  for (const [name, parts] of Object.entries({
    'stray bytes before a marker': [whole.subarray(0, scan), Buffer.from([1, 2, 3]), whole.subarray(scan)],
    'stray bytes before the end': [whole.subarray(0, -2), Buffer.alloc(40, 7), whole.subarray(-2)],
    'no end marker': [whole.subarray(0, -2)],
    'a trailer': [whole, Buffer.alloc(99, 0xff)],
  })) {
    for (const preset of ['web', 'lossless']) {
      t.same(sketches(await convert(Buffer.concat(parts), 'jpg', 'jpg', { preset })), [CARD], `${name}, ${preset}`);
    }
  }
});

t.test('the pixel limit counts every frame and page, and refuses before any work', async (t) => {
  const inputs = Object.entries({ ...PHOTOS, tiff: magick('tiff', 'rose:', 'rose:', 'rose:') });
  for (const [source, input] of inputs) {
    const pixels = source === 'svg' ? 48 * 32 : 70 * 46 * (['gif', 'apng', 'tiff'].includes(source) ? 3 : 1);
    const reports = [];
    const wish = (limit) => ({ limits: { pixels: limit }, progress: (fraction) => reports.push(fraction) });
    await t.rejects(convert(input, source, 'png', wish(pixels - 1)), { code: 'limit_exceeded' }, source);
    t.same(reports, [], `${source} is refused while it is inspected`);
    await convert(input, source, 'png', wish(pixels));
    t.equal(reports[0], 0, `${source} converts at the limit`);
  }
});

t.test('a header that promises billions of pixels is refused by the default limit', async (t) => {
  const [bmp, psd] = [Buffer.from(PHOTOS.bmp), Buffer.from(PHOTOS.psd)];
  for (const at of [18, 22]) bmp.writeInt32LE(60_000, at);
  for (const at of [14, 18]) psd.writeInt32BE(60_000, at);
  for (const [source, input] of Object.entries({ bmp, psd, svg: svg('', 'width="60000" height="60000"') })) {
    const refusal = { code: 'limit_exceeded', message: /3,600,000,000 pixels.*268,435,456/ };
    await t.rejects(convert(input, source, 'png'), refusal, source);
  }
});

t.test('a result past the limits, or past what its format holds, is refused', async (t) => {
  const exceeded = { code: 'limit_exceeded' };
  await t.rejects(convert(gif, 'gif', 'gif', { options: { width: 16_000 } }), exceeded);
  await t.rejects(
    convert(magick('png', '-size', '1x9', 'xc:red'), 'png', 'png', { options: { width: 16_000 } }),
    exceeded,
  );
  await t.rejects(convert(magick('tiff', card(), card()), 'tiff', 'pdf', { limits: { pages: 1 } }), exceeded);
  const long = await convert(svg('', 'width="17000" height="1"'), 'svg', 'png');
  await t.rejects(convert(long, 'png', 'webp'), { ...exceeded, message: /16383 a side.*smaller width/ });
});

t.test('an SVG opens no other file and no address, whatever it is declared as', async (t) => {
  const bait = await layBait(t);
  const black = magick('png24', '-size', '48x32', 'xc:black');
  const plant = (directory) => {
    writeFileSync(join(directory, 'black.png'), black);
    writeFileSync(join(directory, 'black.css'), 'rect { fill: black }');
    writeFileSync(join(directory, 'black.svg'), svg('<rect width="48" height="32"/>'));
  };
  plant(bait.directory);
  const references = ['', `${bait.directory}/`, `file://${bait.directory}/`, `${bait.url}/`].map(
    (base) => `<style>@import url(${base}black.css);</style><image href="${base}black.png" width="48" height="32"/>
      <xi:include href="${base}black.svg"><xi:fallback/></xi:include>`,
  );
  const input = join(bait.directory, 'drawing.svg');
  writeFileSync(input, svg(SVG_CARD + references.join('')));
  t.same(sketches(await convert(input, 'svg', 'png', { input })), [CARD]);
  for (const source of ['png', 'jpg', 'tiff'])
    await t.rejects(convert(input, source, 'png', { input }), INVALID, source);
  t.same(bait.requests, []);
  const inline = svg(`<image href="data:image/png;base64,${black.toString('base64')}" width="48" height="32"/>`);
  t.same(sketches(await convert(inline, 'svg', 'png')), ['48x32 KKKK'], 'an embedded image is drawn');
});

t.test('a cancel ends a conversion with its reason, and the next one works', async (t) => {
  for (const source of ['png', 'gif', 'heic', 'bmp']) {
    const [cancel, reason] = [new AbortController(), new Error('cancelled')];
    const wish = { signal: cancel.signal, progress: () => cancel.abort(reason) };
    t.equal(await convert(PHOTOS[source], source, 'webp', wish).catch((error) => error), reason, source);
    t.same(sketches(await convert(cardAs(source), source, 'png')), [CARD]);
  }
});

t.test('progress rises page by page', async (t) => {
  const reports = [];
  await convert(magick('tiff', card(), card()), 'tiff', 'pdf', { progress: (fraction) => reports.push(fraction) });
  t.same(reports, [0, 0.5, 1]);
});
