import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import t from 'tap';
import { LOG_TAIL_LENGTH } from '../../core/worker-protocol.ts';
import { layBait } from '../../test/support/bait.ts';
import { useEngine } from '../../test/support/engine.ts';
import { altered, makeMedia, noise, pattern } from '../../test/support/media-inputs.ts';
import { ffprobe } from '../../test/support/media-judge.ts';
import { until } from '../../test/support/until.ts';
import { startEngine } from './video.ts';

const { convert, home } = await useEngine(t, startEngine);
const files = await makeMedia(t, `${pattern(2)} ${noise(2)} -f lavfi -i color=s=16x16:r=0.01:d=20000 ${noise(30)}`, {
  'film.mp4': '-map 0 -map 1',
  'silent.mp4': '-map 0',
  'sound.mp4': '-map 1',
  'film.gif': '-map 0',
  'hours.mp4': '-map 2',
  'long.aac': '-map 3 -ar 8000',
});

await t.test('what is not media, or lacks the track that the target needs, is invalid_input', async (t) => {
  const refused = (message) => ({ code: 'invalid_input', message });
  await t.rejects(convert(Buffer.from('Not a song.\n'.repeat(500)), 'mp3', 'wav'), refused(/cannot be/));
  await t.rejects(convert(Buffer.alloc(0), 'flac', 'mp3'), refused(/cannot be/));
  await t.rejects(convert(files['silent.mp4'], 'mp4', 'mp3'), refused('The file has no audio track.'));
  await t.rejects(convert(files['sound.mp4'], 'mp4', 'gif'), refused('The file has no video track.'));
  const scrambled = await altered(files['film.mp4'], (bytes) =>
    bytes.fill(0x5a, bytes.indexOf('mdat') + 4, bytes.lastIndexOf('moov') - 4),
  );
  await t.rejects(convert(scrambled, 'mp4', 'mp4'), refused(/cannot be decoded/));
  await t.rejects(convert(scrambled, 'mp4', 'wav'), refused(/damaged/));
});

await t.test('a playlist named as a film opens neither a file nor an address', async (t) => {
  const bait = await layBait(t);
  await writeFile(join(bait.directory, 'private.mp4'), await readFile(files['film.mp4']));
  const input = join(bait.directory, 'input.mp4');
  await writeFile(input, 'ffconcat version 1.0\nfile private.mp4\n');
  t.ok((await ffprobe(input)).video, 'FFmpeg left alone follows it');
  await t.rejects(convert(input, 'mp4', 'mp4', { input }), { code: 'invalid_input' });
  const hls = `#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXT-X-MEDIA-SEQUENCE:0\n#EXTINF:2,\n${bait.url}/a.ts\n#EXT-X-ENDLIST\n`;
  await t.rejects(convert(Buffer.from(hls), 'mp4', 'mp4'), { code: 'invalid_input' });
  t.same(bait.requests, []);
});

await t.test('limits are limit_exceeded', async (t) => {
  const refused = { code: 'limit_exceeded' };
  await t.rejects(convert(files['film.mp4'], 'mp4', 'png', { limits: { pixels: 3000 } }), refused, 'a frame');
  await t.rejects(convert(files['film.gif'], 'gif', 'mp4', { limits: { pixels: 30_000 } }), refused, "a GIF's frames");
  const enlarged = { limits: { pixels: 30_000 }, options: { width: 640 } };
  await t.rejects(convert(files['film.mp4'], 'mp4', 'png', enlarged), refused, 'an enlarged frame');
  for (const target of ['wav', 'flac', 'mkv']) {
    await t.rejects(convert(files['film.mp4'], 'mp4', target, { limits: { outputBytes: 10_000 } }), refused, target);
  }
});

await t.test('a flood of decoder errors leaves a short log', async (t) => {
  const noisy = await altered(files['long.aac'], (bytes) => {
    for (let at = 2000; at < bytes.length; at += 900) bytes.fill(0x55, at, at + 4);
  });
  const logs = [];
  t.ok((await ffprobe(await convert(noisy, 'aac', 'wav', { log: (text) => logs.push(text) }))).seconds > 10);
  const longest = Math.max(...logs.map((text) => text.length));
  t.ok(longest > LOG_TAIL_LENGTH - 10 && longest < LOG_TAIL_LENGTH + 20, 'only the end is kept', { longest });
});

async function processesWith(argument) {
  const pids = (await readdir('/proc')).filter((name) => /^\d+$/.test(name));
  const commands = await Promise.all(pids.map((pid) => readFile(`/proc/${pid}/cmdline`, 'utf8').catch(() => '')));
  return commands.filter((command) => command.includes(argument));
}

await t.test('progress rises with the time encoded, and a cancel ends FFmpeg with the work unfinished', async (t) => {
  const cancel = new AbortController();
  const seen = new Set();
  const progress = (fraction) => seen.add(fraction);
  const input = files['hours.mp4'];
  const conversion = convert(input, 'mp4', 'mp4', { input, options: { fps: 120 }, progress, signal: cancel.signal });
  await until(() => seen.size >= 3);
  t.equal((await processesWith(input)).length, 1);
  cancel.abort(new Error('cancelled'));
  await t.rejects(conversion, { message: 'cancelled' });
  await until(async () => (await processesWith(input)).length === 0);
  const [first, second, third] = seen;
  t.ok(first === 0 && second < third && third < 1, 'the fractions', { seen: [...seen] });
  t.ok((await ffprobe(await convert(files['film.mp4'], 'mp4', 'mov'))).video, 'the next conversion works');
  t.same(await readdir(home), []);
});
