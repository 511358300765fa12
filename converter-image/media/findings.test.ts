import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import t from 'tap';
import { scratch, useEngine } from '../../test/support/engine.ts';
import {
  altered,
  flag,
  makeMedia,
  markedPortrait,
  markedSpherical,
  noise,
  pattern,
  tone,
} from '../../test/support/media-inputs.ts';
import { ffprobe, near, play } from '../../test/support/media-judge.ts';
import { startEngine } from './video.ts';

const { examine } = await useEngine(t, startEngine);
const directory = await scratch(t);
await writeFile(join(directory, 'words.srt'), '1\n00:00:00,100 --> 00:00:00,300\nHello\n');

const files = await makeMedia(
  t,
  `${flag(2)} ${tone(3)} -i words.srt ${noise(3)} ${pattern(3)} ${tone(0.5)}`,
  {
    'mute.mp4': '-map 0 -pix_fmt yuv420p',
    'film.mkv': '-map 0 -map 1 -map 2 -pix_fmt yuv420p -vf setsar=2 -c:a aac',
    'live.mkv': '-map 4 -map 5 -c:a aac -live 1',
    'dubbed.mkv': '-map 0 -map 0 -map 1 -map 1 -c:a:0 aac -c:a:1 ac3 -metadata:s:a:1 language=fra',
    'spoken.mkv': '-map 4 -map 2 -c:v mjpeg',
    'uneven.mp3': '-map 3 -af adelay=3s -q:a 2 -write_xing 0',
  },
  directory,
);
const run = (name, target, more?) => examine(files[name], name.split('.')[1], target, more);

await t.test('the facts are those that a viewer sees, and a whole file has no warning', async (t) => {
  files['portrait.mp4'] = await markedPortrait(files['mute.mp4']);
  const portrait = { width: 48, height: 64, frames: 20, durationSeconds: 2 };
  const cases = [
    ['mp4', {}, portrait],
    ['webm', { width: 24, trim_start: 0.5 }, { width: 24, height: 32, frames: 15, durationSeconds: 1.5 }],
    ['gif', { fps: 5, rotate: 90 }, { width: 64, height: 48, frames: 10, durationSeconds: 2 }],
    ['jpg', { height: 32 }, { width: 24, height: 32 }],
  ];
  for (const [target, options, facts] of cases) {
    const { input, output, warnings, path } = await run('portrait.mp4', target, { options });
    t.strictSame({ input, output, warnings }, { input: portrait, output: facts, warnings: [] }, target);
    t.match((await play([path], 'v'))[0], { width: facts.width, height: facts.height, frames: facts.frames ?? 1 });
  }
});

await t.test('a duration is that of the longest track, even where the file does not state it', async (t) => {
  const cases = [
    ['film.mkv', 'mp4', {}, [3, 3]],
    ['film.mkv', 'mp4', { mute: true }, [3, 2]],
    ['film.mkv', 'opus', { trim_end: 1 }, [3, 1]],
    ['live.mkv', 'mp4', {}, [3, 3]],
    ['uneven.mp3', 'wav', {}, [6, 6]],
  ];
  for (const [name, target, options, seconds] of cases) {
    const { input, output, warnings, path } = await run(name, target, { options });
    const found = [input.durationSeconds, output.durationSeconds, (await ffprobe(path)).seconds];
    near(t, found, [...(seconds as number[]), seconds[1]], 0.1, `${name} to ${target}`);
    t.same(warnings, []);
    if (name === 'film.mkv') t.match(input, { width: 128, height: 48 });
  }
});

await t.test('a damaged frame does not make a film whose subtitles end early look cut short', async (t) => {
  const input = await altered(files['spoken.mkv'], (bytes) => {
    const at = bytes.lastIndexOf('ffda000c', undefined, 'hex');
    bytes.fill(0xfe, at + 4, at + 14);
  });
  near(t, (await examine(input, 'mkv', 'mp4')).output.frames, 30, 1, 'the frames');
});

await t.test('a warning names each track that is left out, unless that was asked for', async (t) => {
  const messages = async (...request) => (await examine(...request)).warnings.map(({ message }) => message);
  const broken = await altered(files['dubbed.mkv'], (bytes) => bytes.write('A_XYZ', bytes.indexOf('A_AC3')));
  t.match(await messages(broken, 'mkv', 'mp4'), [/video track 2 is left/, /audio track 2 \(fra\) is left .* decoded/]);
  t.equal((await messages(broken, 'mkv', 'mp4', { options: { mute: true } })).length, 1);
  t.match(await messages(files['dubbed.mkv'], 'mkv', 'mp3'), [/audio track 2 \(fra\) is left .* one track/]);
  const unread = await altered(files['film.mkv'], (bytes) => bytes.write('S_XXXX', bytes.indexOf('S_TEXT')));
  t.match(await messages(unread, 'mkv', 'webm'), [/subtitle track 1 is left/]);
  t.same((await run('film.mkv', 'mp4', { options: { trim_start: 1 } })).codes, [], 'nobody speaks in the span');
});

await t.test('a 360° film stays one, copied or encoded, or else a warning says so', async (t) => {
  const input = await markedSpherical(files['mute.mp4']);
  const outcomeOf = async (target, options?) => {
    const { path, codes } = await examine(input, 'mp4', target, { options });
    const marks = (await ffprobe(path)).video.side_data_list ?? [];
    return [...marks.flatMap(({ projection }) => projection ?? []), ...codes].join();
  };
  for (const request of [['mp4'], ['mp4', { width: 32 }], ['mkv'], ['webm']]) {
    t.equal(await outcomeOf(...request), 'equirectangular', request[0]);
  }
  t.match(await outcomeOf('mov'), /^(equirectangular|content_omitted)$/);
  t.equal(await outcomeOf('gif'), 'content_omitted');
});
