import { dirname } from 'node:path';
import t from 'tap';
import { useEngine } from '../../test/support/engine.ts';
import { BLUE, flag, makeMedia, pattern, RED, tone } from '../../test/support/media-inputs.ts';
import { ffprobe, near, play } from '../../test/support/media-judge.ts';
import { startEngine } from './video.ts';

const { examine } = await useEngine(t, startEngine);
const parts = await makeMedia(t, `${flag(0.1)} ${pattern(0.1, '32x32')}`, {
  'front.jpg': '-map 0',
  'back.png': '-map 1',
});
const files = await makeMedia(
  t,
  `${tone(2)} -i front.jpg -i back.png ${pattern(2, '96x48')}`,
  {
    'song.mp3': '-map 0 -map 1 -c:v copy -metadata title=Song',
    'album.flac': '-map 0 -map 2 -map 1 -c:v copy -disposition:v attached_pic',
    'film.mp4': '-map 3 -map 0 -map 1 -c:v:1 copy -disposition:v:1 attached_pic -metadata mood=calm',
    'film.mkv': '-map 3 -map 0 -metadata mood=calm -attach front.jpg -metadata:s:t mimetype=image/jpeg',
  },
  dirname(parts['front.jpg']),
);

async function coversOf(name, target, more?) {
  const result = await examine(files[name], name.split('.')[1], target, { preserveMetadata: true, ...more });
  const report = await ffprobe(result.path);
  const widths = report.streams.filter(({ disposition }) => disposition.attached_pic).map(({ width }) => width);
  return { ...result, ...report, widths };
}

await t.test("a song's cover is kept with preserveMetadata, beside its tags and through a trim", async (t) => {
  const cases = [['mp3'], ['mp3', { trim_start: 1 }], ['m4a', { trim_start: 1 }], ['flac'], ['ogg'], ['opus']];
  for (const [target, options] of cases) {
    const { path, widths, codes, output, format, audio } = await coversOf('song.mp3', target, { options });
    t.same([widths, codes, { ...audio.tags, ...format.tags }.title], [[64], [], 'Song'], target);
    const [song] = await play([path], 'av');
    near(t, [...song.at(0.2, 0.2), ...song.at(0.8, 0.8)], [...BLUE, ...RED], 12, 'the picture');
    near(t, [song.seconds, output.durationSeconds], Array(2).fill(options ? 1 : 2), 0.08, 'the length');
  }
});

await t.test("a film's cover is kept with preserveMetadata", async (t) => {
  const cases = [
    ['film.mp4', 'mkv'],
    ['film.mkv', 'mp4'],
    ['film.mp4', 'mp4', { trim_start: 1 }],
    ['film.mkv', 'mp3'],
  ];
  for (const [name, target, options] of cases) {
    const { widths, codes, video } = await coversOf(name, target, { options });
    t.same([widths, codes, video.width], [[64], [], target === 'mp3' ? 64 : 96], `${name} to ${target}`);
  }
});

await t.test('every cover is kept where there is room, and a warning tells of the rest', async (t) => {
  const cases = [
    ['album.flac', 'm4a', [32, 64], []],
    ['album.flac', 'opus', [32], ['content_omitted']],
    ['song.mp3', 'wav', [], ['content_omitted']],
    ['film.mp4', 'webm', [], ['content_omitted']],
  ];
  for (const [name, target, ...expected] of cases) {
    const { widths, codes } = await coversOf(name, target);
    t.same([widths, codes], expected, target);
  }
});

await t.test('without preserveMetadata a cover goes, with no warning', async (t) => {
  for (const [name, target] of [
    ['song.mp3', 'mp3'],
    ['film.mkv', 'mkv'],
  ]) {
    const { widths, codes } = await coversOf(name, target, { preserveMetadata: false });
    t.same([widths, codes], [[], []], target);
  }
});
