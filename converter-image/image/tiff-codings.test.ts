import { join } from 'node:path';
import t from 'tap';
import { scratch, useEngine } from '../../test/support/engine.ts';
import { CARD, card, magick, viaFiles } from '../../test/support/image-inputs.ts';
import { sketches, tool } from '../../test/support/image-judges.ts';
import { LONG, SHORT, TAG, writeTiff } from './formats/tiff.ts';
import { startEngine } from './index.ts';

const { convert } = await useEngine(t, startEngine);

t.test("a scanner's TIFF with the old kind of JPEG converts", async (t) => {
  const [path, jpeg] = [
    join(await scratch(t), 'scan.tiff'),
    magick('jpg', ...card(), '-type', 'TrueColor', '-sampling-factor', '2x2'),
  ];
  const short = (...values) => ({ type: SHORT, values });
  const [jpegOffset, jpegLength] = [513, 514];
  const directory = new Map([
    [TAG.width, short(48)],
    [TAG.height, short(32)],
    [TAG.bitsPerSample, short(8, 8, 8)],
    [TAG.compression, short(6)],
    [TAG.photometric, short(6)],
    [TAG.samplesPerPixel, short(3)],
    [jpegOffset, { type: LONG, values: [8] }],
    [jpegLength, { type: LONG, values: [jpeg.length] }],
  ]);
  await writeTiff(path, [{ directory, strips: [jpeg] }]);
  t.same(sketches(await convert(path, 'tiff', 'png')), [CARD]);
});

t.test('LZMA, ZSTD and tiles in separate planes convert, within the limit of pixels', async (t) => {
  for (const coding of [
    ['-c', 'lzma'],
    ['-c', 'zstd'],
    ['-t', '-w', '16', '-l', '16', '-p', 'separate'],
  ]) {
    const input = viaFiles(
      magick('tiff', ...card(), '-type', 'TrueColor', '-depth', '8'),
      ['tiff', 'tif'],
      (from, to) => tool('tiffcp', [...coding, from, to]),
    );
    t.same(sketches(await convert(input, 'tiff', 'png')), [CARD], coding.join(' '));
    await t.rejects(convert(input, 'tiff', 'png', { limits: { pixels: 100 } }), { code: 'limit_exceeded' });
  }
});
