/** One pair of each worker type through the whole stack. The engines' own tests cover the rest. */
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import sharp from 'sharp';
import { buildTar } from '../../support/archive-builders.ts';
import { newClient } from '../../support/client.ts';
import { docxOf } from '../../support/document-files.ts';
import { sample, scratch } from '../../support/engine.ts';
import { tool } from '../../support/image-judges.ts';
import { makeMedia, pattern, tone } from '../../support/media-inputs.ts';
import { until } from '../../support/until.ts';
import { podProcesses } from '../../support/workers.ts';

const DETECT = 'application/octet-stream';

export async function engines(t, stack) {
  const client = await newClient(stack);
  const folder = await scratch(t);
  const start = async (bytes, target_format, id) =>
    client.convert(await client.upload(bytes, DETECT, 'input'), { target_format, preset: { id } });
  async function judge(id, program, args) {
    const path = join(folder, id);
    await writeFile(path, await client.download(id));
    return [(await client.snapshot(id)).worker_type, tool(program, args(path)).toString().trim()];
  }
  const size = (id) => judge(id, 'identify', (path) => ['-format', '%m %wx%h', path]);
  const codecs = (id) =>
    judge(id, 'ffprobe', (path) => ['-v', 'error', '-show_entries', 'stream=codec_name', '-of', 'csv=p=0', path]);

  await t.test('each worker type converts in a Job of its class', async (t) => {
    const media = await makeMedia(t, `${tone()} ${pattern()}`, { 'a.wav': '-map 0', 'v.mkv': '-map 1' });
    const sideways = sharp({ create: { width: 4000, height: 3000, channels: 3, background: 'red' } }).withMetadata({
      orientation: 6,
    });
    const ids = {
      image: await start(await sideways.jpeg().toBuffer(), 'webp', 'web'),
      audio: await start(await readFile(media['a.wav']), 'mp3', 'web'),
      video: await start(await readFile(media['v.mkv']), 'webm', 'web'),
      document: await start(await docxOf('<w:p><w:r><w:t>Grüße</w:t></w:r></w:p>'), 'pdf', 'standard'),
      archive: await start(buildTar([{ name: 'é.txt', text: 'inside' }]), 'zip', 'standard'),
    };
    t.same(await size(ids.image), ['image', 'WEBP 3000x4000']);
    t.same(await codecs(ids.audio), ['audio', 'mp3']);
    t.match(await codecs(ids.video), ['video', /^vp[89]/]);
    t.same(await judge(ids.document, 'pdftotext', (path) => [path, '-']), ['document', 'Grüße']);
    t.same(await judge(ids.archive, 'bsdtar', (path) => ['-xOf', path]), ['archive', 'inside']);
  });

  const portrait = sample('portrait.heic');
  await t.test("a phone's portrait comes out upright", { skip: portrait.skip }, async (t) => {
    t.same(await size(await start(await readFile(portrait.path), 'webp', 'web')), ['image', 'WEBP 3024x4032']);
  });

  await t.test("a long video's progress rises, and a cancel ends FFmpeg with the work unfinished", async (t) => {
    const clip = await makeMedia(t, pattern(2, '640x360'), { 'clip.mp4': '-preset ultrafast' });
    const film = await makeMedia(t, `-stream_loop 299 -i ${clip['clip.mp4']}`, { 'film.mp4': '-c copy' });
    const id = await start(await readFile(film['film.mp4']), 'webm', 'web');
    const encoders = () => podProcesses(stack).filter(({ args }) => args[0].endsWith('ffmpeg'));
    const first = await until(async () => (await client.snapshot(id)).progress_pct);
    await until(async () => (await client.snapshot(id)).progress_pct > first);
    t.equal((await client.snapshot(id)).status, 'processing');
    t.equal(encoders().length, 1);
    await client.send('POST', `/conversions/${id}/cancel`);
    await until(() => encoders().length === 0, { seconds: 30 });
    t.has(await client.snapshot(id), { status: 'cancelled', output: null, attempt_count: 1 });
  });
}
