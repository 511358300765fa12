import { readFile, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import t from 'tap';
import { useEngine } from '../../test/support/engine.ts';
import {
  BLUE,
  flag,
  GREEN,
  lights,
  makeMedia,
  markedPortrait,
  pattern,
  RED,
  WHITE,
} from '../../test/support/media-inputs.ts';
import { blueCorner, convertAll, ffprobe, near, play } from '../../test/support/media-judge.ts';
import { startEngine } from './video.ts';

const { convert } = await useEngine(t, startEngine);
const toHdr = (transfer) =>
  '-map 0 -c libx265 -preset ultrafast -x265-params log-level=none:max-cll=1000,400 -vf format=gbrp,' +
  `zscale=tin=bt709:pin=bt709:t=${transfer}:p=bt2020:m=bt2020nc:r=tv:npl=203,format=yuv420p10le`;

const files = await makeMedia(
  t,
  `${flag(0.3)} ${flag(0.3, '65x49')} ${lights()} ${pattern()} ${flag(0.1, '1200x1100')}`,
  {
    'flag.mp4': '-map 0 -pix_fmt yuv420p',
    'pq.mp4': toHdr('smpte2084'),
    'hlg.mov': toHdr('arib-std-b67'),
    'wide.mkv': '-map 0 -vf setsar=2 -c mpeg4',
    'camera.avi': '-map 0 -c mjpeg -pix_fmt yuvj422p',
    'clear.webm': '-map 0 -vf format=rgba,colorkey=0xc81e1e,format=yuva420p',
    'odd.mkv': '-map 1 -pix_fmt yuv444p',
    'lights.mp4': '-map 2',
    'detail.mov': '-map 3 -c mjpeg -q 1',
    'combed.ts':
      '-map 3 -vf format=gray,geq=255*mod(Y\\,2)*mod(N\\,2),format=yuv420p,setfield=tff -c libx264 -flags +ildct -top 1',
    'large.mp4': '-map 4 -pix_fmt yuv420p -preset ultrafast',
  },
);
Object.assign(
  files,
  await makeMedia(
    t,
    flag(0.3, '65x49'),
    {
      'clear.gif': '-vf format=rgba,colorkey=0xc81e1e,split[a][b];[a]palettegen[p];[b][p]paletteuse -final_delay 100',
    },
    dirname(files['flag.mp4']),
  ),
);
files['portrait.mp4'] = await markedPortrait(files['flag.mp4']);
const job = (name, target, more?) => [files[name], name.split('.')[1], target, more];
const watch = async (...jobs) => play(await convertAll(convert, jobs), 'v');
const shape = (picture) => `${picture.width}x${picture.height} ${blueCorner(picture)}`;
const sizes = async (...jobs) =>
  Promise.all((await convertAll(convert, jobs)).map(async (path) => (await stat(path)).size));

await t.test('a portrait phone video is upright in every target', async (t) => {
  const played = await watch(
    ...['mp4', 'mov', 'mkv', 'webm', 'gif', 'jpg'].map((target) => job('portrait.mp4', target)),
  );
  t.same(played.map(shape), Array(6).fill('48x64 top right'));
});

await t.test('rotate turns clockwise from upright, and width and height apply after it', async (t) => {
  const played = await watch(
    job('flag.mp4', 'mp4', { options: { rotate: 90 } }),
    job('flag.mp4', 'gif', { options: { rotate: 180, height: 24 } }),
    job('portrait.mp4', 'png', { options: { rotate: 270, width: 128 } }),
    job('portrait.mp4', 'mp4', { options: { width: 33, height: 32 } }),
  );
  t.same(played.map(shape), ['48x64 top right', '32x24 bottom right', '128x96 top left', '24x32 top right']);
});

await t.test('the size presets bound the short side and never enlarge', async (t) => {
  const played = await watch(
    ...['480p', '720p', '1080p'].map((preset) => job('large.mp4', 'mp4', { preset })),
    job('large.mp4', 'gif'),
    job('flag.mp4', 'webm', { preset: '720p' }),
  );
  t.same(
    played.map(({ width, height }) => `${width}x${height}`),
    ['524x480', '786x720', '1178x1080', '393x360', '64x48'],
  );
});

await t.test('higher presets and qualities keep more', async (t) => {
  for (const target of ['mp4', 'webm', 'jpg']) {
    const [web, high] = await sizes(job('detail.mov', target), job('detail.mov', target, { preset: 'high' }));
    t.ok(web < high, target, { web, high });
  }
  const [rough, fine] = await sizes(
    job('detail.mov', 'jpg', { options: { quality: 20 } }),
    job('detail.mov', 'jpg', { preset: 'lossless' }),
  );
  t.ok(rough * 2 < fine, 'quality', { rough, fine });
  const png = await readFile(await convert(...job('pq.mp4', 'png', { preset: 'lossless' })));
  t.equal(png[24], 16, 'a lossless frame of deep video has 16 bits');
});

await t.test('fps changes the number of frames and not the length', async (t) => {
  const played = await watch(
    job('lights.mp4', 'mp4', { options: { fps: 4 } }),
    job('lights.mp4', 'gif', { options: { fps: 2 } }),
  );
  t.same(
    played.map(({ frames }) => frames),
    [12, 6],
  );
});

await t.test('odd sizes and other pixel formats become yuv420p, with the index first', async (t) => {
  const outputs = await convertAll(convert, [job('odd.mkv', 'mp4'), job('camera.avi', 'mp4')]);
  for (const output of outputs) {
    t.match((await ffprobe(output)).video, { codec_name: 'h264', pix_fmt: 'yuv420p', width: 64, height: 48 });
    const bytes = await readFile(output);
    t.ok(bytes.indexOf('moov') < bytes.indexOf('mdat'));
  }
  for (const picture of await play(outputs, 'v')) near(t, picture.at(0.8, 0.8), RED, 6, 'the colour');
});

await t.test("a GIF keeps its last frame's delay, and is white where it was transparent", async (t) => {
  const output = await convert(...job('clear.gif', 'mp4'));
  const { video, seconds } = await ffprobe(output);
  t.match(video, { pix_fmt: 'yuv420p', width: 64, height: 48, color_space: 'bt709' });
  near(t, seconds, 1.2, 0.021, 'the length');
  const [picture] = await play([output], 'v');
  near(t, [...picture.at(0.2, 0.2), ...picture.at(0.8, 0.8)], [...BLUE, ...WHITE], 6, 'the colours');
});

await t.test('transparent video stays so in png and webm, and is black in mp4', async (t) => {
  const [png, webm, mp4] = await convertAll(
    convert,
    ['png', 'webm', 'mp4'].map((target) => job('clear.webm', target)),
  );
  t.equal((await readFile(png))[25], 6, 'the colour type of PNG with alpha');
  t.equal((await ffprobe(webm)).video.tags.ALPHA_MODE, '1');
  near(t, (await play([mp4], 'v'))[0].at(0.8, 0.8), [0, 0, 0], 6, 'the background');
});

await t.test('HDR is tone-mapped to 8-bit BT.709, with its colours', async (t) => {
  const outputs = await convertAll(convert, [job('pq.mp4', 'mp4'), job('hlg.mov', 'mkv'), job('pq.mp4', 'jpg')]);
  for (const output of outputs.slice(0, 2)) {
    const expected = { pix_fmt: 'yuv420p', color_space: 'bt709', color_transfer: 'bt709', color_primaries: 'bt709' };
    const { video, frames } = await ffprobe(output, '-show_frames');
    t.match(video, expected);
    t.notMatch(JSON.stringify([video, frames]), /Content light/, 'no record says that it is HDR');
  }
  for (const picture of await play(outputs, 'v')) near(t, picture.at(0.8, 0.8), RED, 20, 'the colour');
});

await t.test('wide pixels become square ones', async (t) => {
  t.same((await watch(job('wide.mkv', 'mp4'), job('wide.mkv', 'png'))).map(shape), Array(2).fill('128x48 top left'));
});

await t.test('interlaced video loses its combing', async (t) => {
  const [picture] = await watch(job('combed.ts', 'mp4'));
  t.equal(picture.frames, 10);
  near(t, picture.at(0.5, 24.5 / 48, 5), picture.at(0.5, 25.5 / 48, 5), 30, 'two lines that touch');
});

await t.test('a still is the frame that shows at trim_start, even the last', async (t) => {
  const played = await watch(...[1, 2.99].map((time) => job('lights.mp4', 'png', { options: { trim_start: time } })));
  near(
    t,
    played.flatMap((picture) => picture.at(0.5, 0.5)),
    [...GREEN, ...BLUE],
    6,
    'the colours',
  );
});
