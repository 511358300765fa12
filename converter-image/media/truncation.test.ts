import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import t from 'tap';
import { scratch, useEngine } from '../../test/support/engine.ts';
import { altered, cutShort, makeMedia, noise, pattern } from '../../test/support/media-inputs.ts';
import { convertAll, near, play } from '../../test/support/media-judge.ts';
import { isTruncated } from './truncation.ts';
import { startEngine } from './video.ts';

const { convert } = await useEngine(t, startEngine);
const directory = await scratch(t);

/** By file name: the demuxer, and how the file is made. */
const KINDS = {
  'a.mp4': ['mov', '-movflags +faststart'],
  'fragments.mp4': ['mov', '-movflags frag_keyframe+empty_moov'],
  'a.mkv': ['matroska', ''],
  'a.avi': ['avi', ''],
  'a.wmv': ['asf', ''],
  'a.flv': ['flv', ''],
  'a.gif': ['gif', ''],
  'a.wav': ['wav', ''],
  'rf64.wav': ['wav', '-rf64 always'],
  'a.aiff': ['aiff', ''],
  'a.caf': ['caf', ''],
  'a.ogg': ['ogg', '-vn'],
  'a.mp3': ['mp3', ''],
  'low.mp3': ['mp3', '-ar 11025'],
};
const STREAMED = {
  'live.webm': '-live 1 -c:v libvpx',
  'live.avi': '-seekable 0',
  'live.wmv': '-seekable 0',
  'live.wav': '-seekable 0',
};
const files = await makeMedia(t, `${pattern(3)} ${noise(3)}`, {
  ...Object.fromEntries(Object.entries(KINDS).map(([name, [, args]]) => [name, args])),
  ...STREAMED,
  'a.flac': '',
  'a.ts': '',
  'index-last.mp4': '',
  'vbr.mp3': '-af volume=0:enable=lt(t\\,2) -q:a 0 -write_xing 0',
});

async function judge(bytes, demuxer) {
  const path = join(directory, 'judged');
  await writeFile(path, bytes);
  return isTruncated(path, demuxer);
}

await t.test('a cut file is told from a whole one, and from one with junk after it', async (t) => {
  for (const [name, [demuxer]] of Object.entries(KINDS)) {
    const whole = await readFile(files[name]);
    const padded = Buffer.concat([whole, Buffer.from('<html>junk that a server added</html>'.repeat(20))]);
    const verdicts = [
      await judge(whole, demuxer),
      await judge(padded, demuxer),
      await judge(await cutShort(files[name]), demuxer),
    ];
    t.same(verdicts, [false, false, true], name);
  }
});

await t.test('a header that promises too much is harmless when the file ends where a frame does', async (t) => {
  const mp3 = await altered(files['a.mp3'], (bytes) => bytes.writeUInt32BE(9e6, bytes.indexOf('Info') + 12));
  const low = await altered(files['low.mp3'], (bytes) => bytes.writeUInt32BE(9e6, bytes.indexOf('Info') + 12));
  const flv = await altered(files['a.flv'], (bytes) => bytes.writeDoubleBE(9e6, bytes.indexOf('filesize') + 9));
  const ogg = await altered(files['a.ogg'], (bytes) => bytes.subarray(0, bytes.lastIndexOf('OggS')));
  const gif = await altered(files['a.gif'], (bytes) => bytes.subarray(0, -1));
  const avi = await altered(files['a.avi'], (bytes) => bytes.subarray(0, bytes.lastIndexOf('idx1')));
  for (const [demuxer, bytes] of [['mp3', low], ...Object.entries({ mp3, flv, ogg, gif, avi })]) {
    t.equal(await judge(bytes, demuxer), false, demuxer);
  }
});

await t.test('a truncated file is invalid_input, also when the wanted part is whole', async (t) => {
  const incomplete = { code: 'invalid_input', message: /incomplete/ };
  await t.rejects(convert(await cutShort(files['a.mkv']), 'mkv', 'mp4'), incomplete);
  await t.rejects(convert(await cutShort(files['a.mp4']), 'mp4', 'png'), incomplete);
  await t.rejects(convert(await cutShort(files['index-last.mp4']), 'mp4', 'mp4'), incomplete);
  await t.rejects(convert(await cutShort(files['a.flac']), 'flac', 'flac'), incomplete);
  const unfinished = await altered(files['a.mkv'], (bytes) => bytes.fill(0, Math.floor(bytes.length / 3)));
  await t.rejects(convert(unfinished, 'mkv', 'mp4'), incomplete, 'a download that ends in zeros');
});

await t.test('files with no length, or a wrong one, convert whole', async (t) => {
  const tooLong = await altered(files['a.mkv'], (bytes) =>
    bytes.writeDoubleBE(60_000, bytes.indexOf('448988', 0, 'hex') + 3),
  );
  const overcounted = await altered(files['a.flac'], (bytes) => bytes.writeUInt32BE(9e6, 22));
  const jobs = [
    ...[...Object.keys(STREAMED), 'vbr.mp3'].map((name) => [files[name], name.split('.')[1], 'wav']),
    [tooLong, 'mkv', 'wav'],
    [overcounted, 'flac', 'wav'],
  ];
  const played = await play(await convertAll(convert, jobs), 'a');
  near(
    t,
    played.map(({ seconds }) => seconds),
    Array(jobs.length).fill(3),
    0.1,
    'the lengths',
  );
});

await t.test('a WebM with no duration converts, and knows its end', async (t) => {
  t.equal((await play([await convert(files['live.webm'], 'webm', 'mp4')], 'v'))[0].frames, 30);
  const options = { trim_start: 5 };
  await t.rejects(convert(files['live.webm'], 'webm', 'mp4', { options }), {
    code: 'invalid_option',
    message: /lasts [23]/,
  });
});

await t.test('a broadcast recording that starts and stops mid-frame converts', async (t) => {
  const recording = await altered(files['a.ts'], (bytes) => bytes.subarray(188 * 20 + 7, -1000));
  t.ok((await play([await convert(recording, 'ts', 'mp4')], 'av'))[0].frames > 50 / 3);
});
