import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import t from 'tap';
import { AUDIO_TARGETS } from '../../core/catalog/media.ts';
import { scratch, useEngine } from '../../test/support/engine.ts';
import { BLUE, flag, makeMedia, markedPortrait, pattern, RED, scale } from '../../test/support/media-inputs.ts';
import { convertAll, ffprobe, near, play } from '../../test/support/media-judge.ts';
import { startEngine } from './video.ts';

const { convert } = await useEngine(t, startEngine);
const directory = await scratch(t);
const GAP = '-af aselect=not(between(t\\,1\\,2))';
const CODECS = {
  'vp8.webm': 'libvpx',
  'vp9.webm': 'libvpx-vp9',
  'h264.ts': 'libx264',
  'hevc.ts': 'libx265 -x265-params log-level=none',
  'mjpeg.avi': 'mjpeg -pix_fmt yuvj422p',
};
const eachCodec = (make) => Object.fromEntries(Object.entries(CODECS).flatMap(([name, codec]) => make(name, codec)));

const files = await makeMedia(
  t,
  `${pattern(3)} ${scale()} ${flag(0.5, '128x64')} ${flag(0.5, '64x128')} ${flag(12)}`,
  {
    'gap.webm': `-map 0 -map 1 ${GAP} -c:v libvpx -b:a 48k`,
    'gap.mp4': `-map 0 -map 1 ${GAP}`,
    'late.mkv': '-map 0 -map 1 -af aselect=gte(t\\,1) -c:a aac',
    'fade.mp4': '-map 4 -t 3 -vf fade=in:st=0.5:d=1.5 -pix_fmt yuv420p',
    'white.mkv': '-map 4 -vf fade=in:st=9:d=1:c=white',
    'black.mp4': '-map 4 -t 1 -vf fade=in:st=5',
    'plain.mp4': '-map 4 -t 2 -vf fade=out:st=0.2:d=0.1',
    ...eachCodec((name, codec) => [
      [`wide-${name}`, `-map 2 -pix_fmt yuv420p -c ${codec}`],
      [`tall-${name}`, `-map 3 -pix_fmt yuv420p -c ${codec}`],
    ]),
  },
  directory,
);
for (const name of Object.keys(CODECS)) {
  await writeFile(join(directory, `${name}.txt`), `file wide-${name}\nfile tall-${name}\n`);
}
const lists = Object.keys(CODECS).map((name) => `-f concat -i ${name}.txt`);
const joins = eachCodec((name) => [[name, `-map ${Object.keys(CODECS).indexOf(name)} -c copy`]]);
Object.assign(files, await makeMedia(t, lists.join(' '), { ...joins, 'h264.mp4': '-map 2 -c copy' }, directory));
const job = (name, target, more?) => [files[name], name.split('.')[1], target, more];

await t.test('a gap in the sound is silence, in every target and where the track could be copied', async (t) => {
  const jobs = [
    ...[...AUDIO_TARGETS, 'webm', 'mov'].map((target) => job('gap.webm', target)),
    ...['aac', 'm4a', 'mp4', 'mkv'].map((target) => job('gap.mp4', target)),
    job('gap.mp4', 'mp4', { options: { width: 32 } }),
  ];
  for (const [at, sound] of (await play(await convertAll(convert, jobs), 'a')).entries()) {
    const name = `${jobs[at][1]} to ${jobs[at][2]}`;
    near(t, [sound.hertz(0.2, 0.8), sound.hertz(2.3, 2.8)], [300, 900], 6, name);
    t.ok(sound.level(1.3, 1.8) < -60, name);
  }
});

await t.test('sound that starts late, or a span that starts in a gap, starts with silence', async (t) => {
  const [wav, m4a, cut] = await play(
    await convertAll(convert, [
      job('late.mkv', 'wav'),
      job('late.mkv', 'm4a'),
      job('gap.webm', 'wav', { options: { trim_start: 1.5 } }),
    ]),
    'a',
  );
  near(t, [wav.seconds, m4a.seconds, cut.seconds], [3, 3, 1.5], 0.08, 'the lengths');
  near(t, [wav.hertz(1.2, 1.8), m4a.hertz(1.2, 1.8), cut.hertz(0.7, 1.3)], [600, 600, 900], 6, 'the tones');
});

await t.test('a picture that changes its shape keeps one size and gets bars, and is never copied', async (t) => {
  files['turned.mp4'] = await markedPortrait(files['h264.mp4']);
  const jobs = [
    ...['mp4', 'mov', 'mkv', 'gif'].map((target) => job('h264.ts', target)),
    ...['vp8.webm', 'vp9.webm'].map((name) => job(name, 'webm')),
    job('h264.mp4', 'mp4'),
    job('hevc.ts', 'mkv'),
    job('mjpeg.avi', 'mp4'),
  ];
  const outputs = await convertAll(convert, jobs);
  for (const [at, film] of (await play(outputs, 'v')).entries()) {
    const name = `${jobs[at][1]} to ${jobs[at][2]}`;
    const { frames } = await ffprobe(outputs[at], '-show_frames');
    t.same([...new Set(frames.map(({ width, height }) => `${width}x${height}`))], ['128x64'], name);
    const colours = [film.at(0.3, 0.2, 0), ...[0.3, 0.43, 0.57, 0.7].map((x) => film.at(x, 0.2, -1))];
    near(t, colours.flat(), [BLUE, [0, 0, 0], BLUE, RED, [0, 0, 0]].flat(), 30, name);
  }
  const [turned] = await play([await convert(...job('turned.mp4', 'webm'))], 'v');
  t.match(turned, { width: 64, height: 128, frames: 10 });
  near(t, [...turned.at(0.8, 0.3, -1), ...turned.at(0.8, 0.43, -1)], [0, 0, 0, ...BLUE], 30, 'a portrait film');
});

await t.test('with no time given, a still is the first picture that has faded in', async (t) => {
  const jobs = [job('fade.mp4', 'jpg'), job('fade.mp4', 'png'), job('white.mkv', 'png'), job('plain.mp4', 'png')];
  for (const still of await play(await convertAll(convert, jobs), 'v')) {
    near(t, [...still.at(0.2, 0.2), ...still.at(0.8, 0.8)], [...BLUE, ...RED], 10, 'the colours');
  }
});

await t.test('a still is black if that time was asked for, or if the whole film is', async (t) => {
  const jobs = [job('fade.mp4', 'png', { options: { trim_start: 0 } }), job('black.mp4', 'png')];
  for (const still of await play(await convertAll(convert, jobs), 'v'))
    near(t, still.at(0.8, 0.8), [0, 0, 0], 3, 'black');
});
