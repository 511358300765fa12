import { readFile, stat } from 'node:fs/promises';
import t from 'tap';
import { planConversion } from '../../core/catalog/plan.ts';
import { useEngine } from '../../test/support/engine.ts';
import { altered, makeMedia, noise, scale, tone } from '../../test/support/media-inputs.ts';
import { convertAll, ffprobe, near, play } from '../../test/support/media-judge.ts';
import { startEngine } from './audio.ts';

const { convert } = await useEngine(t, startEngine);
const LOSSY = ['mp3', 'ogg', 'opus', 'm4a'];
const tones = (...hertz) => hertz.map((each) => `0.2*sin(2*PI*${each}*t)`).join('|');

const files = await makeMedia(
  t,
  `${noise()} ${tone()} ${scale()}
   -f lavfi -i aevalsrc=${tones(300, 400, 500, 60, 700, 800)}:c=5.1(side):d=1:s=48000
   -f lavfi -i aevalsrc=${tones(300, 400, 500, 600)}:c=4.0:d=1:s=48000`,
  {
    'noise.wav': '-map 0 -ac 2',
    'noise.mp3': '-map 0 -ac 2 -b:a 128k',
    'phone.wav': '-map 1 -ar 8000',
    'studio.flac': '-map 1 -ar 192000 -ac 2 -sample_fmt s32',
    'float.wav': '-map 1 -c pcm_f32le',
    'many.wav': '-map 1 -af pan=16c|c0=c0|c15=c0',
    'quiet.wav': '-map 1 -af volume=-20dB -ar 22050',
    'silent.wav': '-map 1 -af volume=0',
    'click.wav': '-map 1 -t 0.01',
    'scale.wav': '-map 2',
    'scale.mp3': '-map 2 -q:a 4 -write_xing 0',
    'scale.opus': '-map 2',
    'late.ogg': '-map 2 -af adelay=20s -ar 8000',
    'disc.wav': '-map 2 -c dca -strict experimental -ac 2 -ar 44100',
    'tone.ogg': '-map 1',
    'noise.ogg': '-map 0',
    'surround.flac': '-map 3',
    'four.flac': '-map 4',
  },
);
const job = (name, target, more?) => [files[name], name.split('.')[1], target, more];

await t.test('each preset of a lossy target gives a larger file than the one below it', async (t) => {
  for (const target of LOSSY) {
    const jobs = ['low', 'web', 'high', 'very-high'].map((preset) => job('noise.wav', target, { preset }));
    const sizes = await Promise.all((await convertAll(convert, jobs)).map(async (path) => (await stat(path)).size));
    t.ok(
      sizes.slice(1).every((size, at) => size > sizes[at]),
      target,
      { sizes },
    );
  }
});

await t.test('bitrate, sample_rate and channels override the preset and the source', async (t) => {
  const options = { bitrate: 48, sample_rate: 22_050, channels: 'mono' };
  const { audio } = await ffprobe(await convert(...job('noise.wav', 'mp3', { preset: 'high', options })));
  t.match(audio, { bit_rate: '48000', sample_rate: '22050', channels: 1 });
  const vorbis = await ffprobe(
    await convert(...job('phone.wav', 'ogg', { options: { bitrate: 500, channels: 'stereo' } })),
  );
  t.match(vorbis.audio, { bit_rate: '64000', channels: 2 }, 'a bitrate that the encoder refuses becomes the nearest');
});

await t.test('8 kHz mono and 192 kHz 24-bit convert at the ends of the presets', async (t) => {
  const jobs = LOSSY.flatMap((target) => [
    job('phone.wav', target, { preset: 'very-high' }),
    job('studio.flac', target, { preset: 'low' }),
  ]);
  const played = await play(await convertAll(convert, jobs), 'a');
  t.same(
    played.map(({ rate }) => rate),
    [8000, 48_000, 8000, 192_000, 48_000, 48_000, 8000, 96_000],
  );
  t.same(
    played.map(({ channels }) => channels),
    [1, 2, 1, 2, 1, 2, 1, 2],
  );
  near(
    t,
    played.map((sound) => sound.hertz()),
    Array(8).fill(440),
    5,
    'the tone',
  );
});

await t.test('every channel keeps its place where the target can hold it', async (t) => {
  const jobs = [...['ogg', 'opus', 'm4a'].map((target) => job('surround.flac', target)), job('four.flac', 'opus')];
  const played = await play(await convertAll(convert, jobs), 'a');
  for (const [index, sound] of played.entries()) {
    const expected = index < 3 ? [300, 400, 500, 60, 700, 800] : [300, 400, 500, 600];
    t.equal(sound.channels, expected.length);
    near(
      t,
      expected.map((_, channel) => sound.hertz(0.2, 0.8, channel)),
      expected,
      10,
      jobs[index][2],
    );
  }
});

await t.test('more channels than the target holds are mixed to stereo', async (t) => {
  const played = await play(await convertAll(convert, [job('surround.flac', 'mp3'), job('many.wav', 'flac')]), 'a');
  t.same(
    played.map(({ channels }) => channels),
    [2, 2],
  );
  near(t, played[1].hertz(0.2, 0.8, 1), 440, 5, 'the sixteenth channel is heard');
});

await t.test('wav and flac keep the depth and every sample', async (t) => {
  const wav = await convert(...job('studio.flac', 'wav'));
  t.match((await ffprobe(wav)).audio, { codec_name: 'pcm_s24le', sample_rate: '192000' });
  const checksum = async (path) => (await readFile(path)).toString('hex', 26, 42);
  t.equal(await checksum(await convert(wav, 'wav', 'flac')), await checksum(files['studio.flac']), "FLAC's own MD5");
  t.equal((await ffprobe(await convert(...job('float.wav', 'wav')))).audio.codec_name, 'pcm_f32le');
});

await t.test('DTS that poses as PCM, as on a ripped disc, is decoded and not played as noise', async (t) => {
  // The format tag of the WAV's header.
  const posing = await altered(files['disc.wav'], (bytes) => bytes.writeUInt16LE(1, 20));
  const [sound] = await play([await convert(posing, 'wav', 'flac')], 'a');
  near(t, [sound.hertz(0.2, 0.8), sound.hertz(2.2, 2.8)], [300, 900], 5, 'the first and the last tone');
});

await t.test(
  'what the channels hold in opposite phase is heard in mono, and ordinary stereo is only added up',
  async (t) => {
    const wave = (hertz) => `0.3*sin(2*PI*${hertz}*t)`;
    const inputs = await makeMedia(
      t,
      [`${wave(440)}|-${wave(440)}`, `${wave(440)}|${wave(440)}*(1-2*gte(t\\,1))`, `${wave(440)}|0.5*${wave(440)}`]
        .map((channels) => `-f lavfi -i aevalsrc=${channels}:d=2`)
        .join(' '),
      { 'opposed.wav': '-map 0', 'halfway.wav': '-map 1', 'panned.wav': '-map 2' },
    );
    const jobs = Object.values(inputs).map((path) => [path, 'wav', 'flac', { options: { channels: 'mono' } }]);
    for (const [at, sound] of (await play(await convertAll(convert, jobs), 'a')).entries()) {
      t.match(sound, { channels: 1, seconds: 2 });
      near(t, [sound.level(), sound.level(1.2, 1.8)], Array(2).fill(at < 2 ? -13.5 : -16), 0.3, 'the level');
    }
  },
);

await t.test('audio is copied unless the preset asks for less than it has', async (t) => {
  const frames = (await readFile(files['noise.mp3'])).subarray(2000, 8000);
  t.ok((await readFile(await convert(...job('noise.mp3', 'mp3')))).includes(frames));
  t.equal((await ffprobe(await convert(...job('noise.mp3', 'mp3', { preset: 'low' })))).audio.bit_rate, '96000');
});

await t.test('normalize reaches -16 LUFS at the same rate and length, and leaves silence alone', async (t) => {
  const jobs = ['quiet.wav', 'silent.wav'].map((name) => job(name, 'wav', { options: { normalize: true } }));
  const [quiet, silent] = await play(await convertAll(convert, jobs), 'a');
  t.match(quiet, { rate: 22_050, seconds: 1 });
  // The loudness of a 440 Hz tone is 0.7 below its level.
  near(t, quiet.level(), -15.3, 0.5, 'the level');
  t.equal(silent.peak(), 0);
});

await t.test('a sound shorter than one frame converts', async (t) => {
  for (const sound of await play(await convertAll(convert, [job('click.wav', 'mp3'), job('click.wav', 'opus')]), 'a')) {
    t.ok(sound.peak() > 0.05);
  }
});

await t.test('trim_start and trim_end give exactly that span', async (t) => {
  const options = { trim_start: 1.5, trim_end: 2.5 };
  const jobs = [
    job('scale.wav', 'flac', { options }),
    job('scale.mp3', 'wav', { options }),
    job('scale.opus', 'mp3', { options }),
  ];
  for (const sound of await play(await convertAll(convert, jobs), 'a')) {
    near(t, sound.seconds, 1, 0.002, 'the length');
    near(t, [sound.hertz(0.05, 0.45), sound.hertz(0.55, 0.95)], [600, 900], 6, 'the tones');
  }
});

await t.test('a trim far into an Ogg file is exact', async (t) => {
  const [sound] = await play([await convert(...job('late.ogg', 'wav', { options: { trim_start: 21.5 } }))], 'a');
  near(t, [sound.seconds * 100, sound.hertz(0.05, 0.45), sound.hertz(0.55, 0.95)], [150, 600, 900], 6, 'the span');
});

await t.test('both songs of a chained Ogg file are kept', async (t) => {
  const chain = Buffer.concat([await readFile(files['noise.ogg']), await readFile(files['tone.ogg'])]);
  const [sound] = await play([await convert(chain, 'ogg', 'ogg', { preset: 'very-high' })], 'a');
  near(t, [sound.seconds * 100, sound.hertz(1.2, 1.8)], [200, 440], 6, 'the length and the second song');
});

await t.test('times past the end are invalid_option, and a rounded end is not', async (t) => {
  for (const options of [{ trim_start: 3.2 }, { trim_end: 60 }]) {
    const refusal = { code: 'invalid_option', message: /^trim_\w+ \(.*\) is past the end .* lasts 3/ };
    await t.rejects(convert(...job('scale.mp3', 'wav', { options })), refusal);
  }
  const options = { trim_start: 2.5, trim_end: 3.2 };
  near(t, (await ffprobe(await convert(...job('scale.wav', 'wav', { options })))).seconds, 0.5, 0.001, 'to the end');
});

await t.test('an end that is not after the start is refused before any work', async (t) => {
  const wish = { sourceMime: 'audio/wav', target: 'mp3', options: { trim_start: 2, trim_end: 2 } };
  t.throws(() => planConversion(wish), { code: 'invalid_value' });
});
