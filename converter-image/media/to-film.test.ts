import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import t from 'tap';
import { scratch, useEngine } from '../../test/support/engine.ts';
import { altered, BLUE, GREEN, lights, makeMedia, pattern, RED, scale, tone } from '../../test/support/media-inputs.ts';
import { convertAll, ffprobe, near, play } from '../../test/support/media-judge.ts';
import { startEngine } from './video.ts';

const { convert } = await useEngine(t, startEngine);
const directory = await scratch(t);

/** A Blu-ray subtitle that shows nothing: a composition segment and an end segment. */
const PGS = Buffer.from('5047000000000000000016000b0040003010000080000000' + '50470000000000000000800000', 'hex');
await writeFile(join(directory, 'bitmap.sup'), PGS);
await writeFile(
  join(directory, 'words.srt'),
  '1\n00:00:00,200 --> 00:00:00,800\nGrüße\n\n2\n00:00:01,000 --> 00:00:01,700\nEarly\n\n3\n00:00:02,100 --> 00:00:02,900\n再见\n',
);
await writeFile(
  join(directory, 'pause.srt'),
  '1\n00:00:00,000 --> 00:00:01,000\nA\n\n2\n00:50:00,000 --> 00:50:01,000\nB\n',
);
await writeFile(join(directory, 'font.ttf'), 'glyphs');
await writeFile(
  join(directory, 'chapters.txt'),
  ';FFMETADATA1\n[CHAPTER]\nTIMEBASE=1/1\nSTART=0\nEND=2\ntitle=One\n[CHAPTER]\nTIMEBASE=1/1\nSTART=2\nEND=3\ntitle=Two\n',
);

const files = await makeMedia(
  t,
  `${lights()} ${scale()} ${tone(3, 1000)} -i words.srt -f sup -i bitmap.sup -i chapters.txt ${pattern()} ${lights(33)} -i pause.srt`,
  {
    'plain.mkv': '-map 6 -map 1 -t 1 -c:a aac -map_chapters -1',
    'hevc.mov':
      '-map 6 -c libx265 -preset ultrafast -x265-params log-level=none -timecode 01:00:00:00 -map_chapters -1',
    'full.mkv': `-map 0 -map 1 -map 2 -map 2 -map 3 -map 4 -c:a aac -c:a:1 flac -c:a:2 ac3 -c:s copy
      -metadata:s:a:0 language=eng -metadata:s:a:1 language=fra -metadata:s:a:1 title=Commentary -metadata:s:s:0 language=deu
      -disposition:a:0 0 -disposition:a:1 default -attach font.ttf -metadata:s:t mimetype=font/ttf`,
    'pause.mkv': '-map 6 -map 8 -map_chapters -1',
    'lights.mp4': '-map 0 -map 1 -map_chapters -1',
    'sparse.mp4': '-map 0 -vf select=eq(n\\,0)+eq(n\\,10)+gt(n\\,26) -fps_mode vfr -bf 0 -map_chapters -1',
    'long.ts': '-map 7 -c libx264 -g 100 -sc_threshold 0',
    'long.mkv': '-map 7 -g 100 -sc_threshold 0 -map_chapters -1',
  },
  directory,
);
Object.assign(files, await makeMedia(t, '-ss 1.5 -i lights.mp4', { 'edited.mp4': '-c copy' }, directory));
const job = (name, target, more?) => [files[name], name.split('.')[1], target, more];
const codecs = ({ streams }) =>
  streams.filter((stream) => stream.codec_type !== 'data').map((stream) => stream.codec_name ?? stream.tags.filename);

await t.test('H.264 and AAC are copied from mkv to mp4, packet for packet', async (t) => {
  const packets = async (path) =>
    (await ffprobe(path, '-show_packets', '-show_data_hash', 'md5')).packets
      .map((packet) => packet.data_hash)
      .toSorted((a, b) => a.localeCompare(b));
  t.same(await packets(await convert(...job('plain.mkv', 'mp4'))), await packets(files['plain.mkv']));
});

await t.test('HEVC with a timecode track becomes H.264 under web, and is copied under high', async (t) => {
  t.same(
    (await ffprobe(await convert(...job('hevc.mov', 'mp4')))).streams.map((stream) => stream.codec_name),
    ['h264'],
  );
  const { video } = await ffprobe(await convert(...job('hevc.mov', 'mp4', { preset: 'high' })));
  t.match(video, { codec_name: 'hevc', codec_tag_string: 'hvc1' });
});

await t.test(
  'tracks, languages and chapters are kept where they fit, and an undecodable track is left out',
  async (t) => {
    const input = await altered(files['full.mkv'], (bytes) => bytes.write('A_XYZ', bytes.indexOf('A_AC3')));
    const expected = {
      mkv: ['h264', 'aac', 'flac', 'subrip', 'hdmv_pgs_subtitle', 'font.ttf'],
      mp4: ['h264', 'aac', 'aac', 'mov_text'],
      webm: ['vp9', 'opus', 'opus', 'webvtt'],
    };
    for (const [target, names] of Object.entries(expected)) {
      const output = await convert(input, 'mkv', target);
      const report = await ffprobe(output);
      t.same(codecs(report), names, target);
      t.same(
        report.streams.slice(1, 4).map(({ tags }) => tags.language),
        ['eng', 'fra', 'deu'],
      );
      t.same(
        report.streams.slice(1, 3).map(({ disposition }) => disposition.default),
        [0, 1],
      );
      t.same(
        report.chapters.map(({ tags }) => tags.title),
        ['One', 'Two'],
      );
      t.match(await readFile(output, 'utf8'), /Grüße[^]*再见/);
    }
  },
);

await t.test('an audio target takes the default track', async (t) => {
  near(t, (await play([await convert(...job('full.mkv', 'mp3'))], 'a'))[0].hertz(), 1000, 5, 'the tone');
});

await t.test('mute leaves out every audio track', async (t) => {
  t.same(codecs(await ffprobe(await convert(...job('full.mkv', 'mov', { options: { mute: true } })))), [
    'h264',
    'mov_text',
  ]);
});

await t.test('a trim cuts picture, sound, subtitles and chapters to the same span', async (t) => {
  const output = await convert(...job('full.mkv', 'mp4', { options: { trim_start: 1.5, trim_end: 2.5 } }));
  const [film] = await play([output], 'av');
  t.equal(film.frames, 10);
  near(
    t,
    [0, 4, 5, 9].flatMap((frame) => film.at(0.5, 0.5, frame)),
    [...GREEN, ...GREEN, ...BLUE, ...BLUE],
    6,
    'the colours',
  );
  near(t, [film.hertz(0.05, 0.45), film.hertz(0.55, 0.95)], [600, 900], 6, 'the tones');
  const { packets, chapters, seconds } = await ffprobe(output, '-show_packets');
  near(t, seconds, 1, 0.03, 'the length');
  const cues = packets.filter((packet) => packet.codec_type === 'subtitle' && packet.size > 2);
  const times = cues.flatMap((cue) => [cue.pts_time, cue.duration_time].map(Number));
  t.equal(cues.length, 2);
  near(t, times, [0, 0.2, 0.6, 0.4], 0.03, 'the starts and lengths of the subtitles');
  near(t, chapters[1].start_time, 0.5, 0.03, 'the start of the second chapter');
  const copied = await ffprobe(
    await convert(...job('full.mkv', 'mkv', { options: { trim_start: 1.5, trim_end: 2.5 } })),
  );
  near(t, copied.seconds, 1, 0.05, 'the length with copied subtitles');
});

await t.test('a span in which nobody speaks has no subtitles', async (t) => {
  const output = await convert(...job('full.mkv', 'mp4', { options: { trim_start: 1.8, trim_end: 2, mute: true } }));
  t.same(codecs(await ffprobe(output)), ['h264']);
});

await t.test('a subtitle after a long pause keeps its time', async (t) => {
  const { packets } = await ffprobe(await convert(...job('pause.mkv', 'mp4')), '-show_packets');
  t.equal(Number(packets.findLast((packet) => packet.codec_type === 'subtitle' && packet.size > 2).pts_time), 3000);
});

await t.test('a trim far from a key frame is exact, with an index or without', async (t) => {
  const options = { trim_start: 32.8, trim_end: 33.3 };
  const outputs = await convertAll(convert, [job('long.ts', 'mp4', { options }), job('long.mkv', 'gif', { options })]);
  for (const film of await play(outputs, 'v')) {
    t.equal(film.frames, 5);
    near(t, [...film.at(0.5, 0.5, 1), ...film.at(0.5, 0.5, 2)], [...RED, ...GREEN], 8, 'the colours');
  }
});

await t.test('a variable frame rate keeps its times, and a trim between two frames shows the first', async (t) => {
  const { packets } = await ffprobe(await convert(...job('sparse.mp4', 'webm')), '-show_packets');
  t.same(
    packets.map((packet) => Number(packet.pts_time)),
    [0, 1, 2.7, 2.8, 2.9],
  );
  const [film] = await play(
    [await convert(...job('sparse.mp4', 'mp4', { options: { trim_start: 1.5, trim_end: 2 } }))],
    'v',
  );
  near(t, film.at(0.5, 0.5), GREEN, 6, 'the colour');
});

await t.test('a broadcast that changes its size and channels midway converts whole', async (t) => {
  const parts = await makeMedia(t, `${lights()} ${tone(2)}`, {
    'first.ts': '-t 1 -c:v libx264 -bf 0 -c:a ac3 -ac 2',
    'second.ts': '-ss 1 -t 1 -output_ts_offset 1 -s 128x72 -c:v libx264 -bf 0 -c:a ac3 -ac 6',
  });
  const input = Buffer.concat([await readFile(parts['first.ts']), await readFile(parts['second.ts'])]);
  const [gif] = await play([await convert(input, 'ts', 'gif')], 'v');
  near(t, gif.frames, 20, 1, 'the frames');
  near(t, [...gif.at(0.5, 0.5), ...gif.at(0.5, 0.5, -1)], [...RED, ...GREEN], 8, 'the colours');
  near(t, (await ffprobe(await convert(input, 'ts', 'm4a'))).seconds, 2, 0.1, 'the length of the sound');
});

await t.test('what an edit list hides stays hidden', async (t) => {
  const [film] = await play([await convert(...job('edited.mp4', 'mkv'))], 'av');
  t.equal(film.frames, 15);
  near(t, film.at(0.5, 0.5), GREEN, 6, 'the first frame');
  near(t, film.hertz(0.05, 0.45), 600, 6, 'the first tone');
});
