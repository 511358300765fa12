/** One account's long films must not hold up another's clip, on a class with two slots. */
import { mkdtempDisposable, readFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { newClient, request } from '../support/client.ts';
import { makeMedia } from '../support/media-inputs.ts';
import { startStack } from '../support/stack.ts';
import { until } from '../support/until.ts';
import { onStack } from './stage.ts';

const CLIP_SECONDS = 2;
const FILM_SECONDS = 3600;
const PATIENCE_SECONDS = 120;
const TO_WEBM = { target_format: 'webm' };

export async function films() {
  const [clip, film] = await makeFilms();
  // The share of an account is the one that the stack itself gives such a class.
  return onStack(await startStack(undefined, { classes: { video: { maxConcurrent: 2 } } }), async (stack, stored) => {
    const [ann, bob] = [await newClient(stack), await newClient(stack)];
    const [long, short] = [
      await ann.upload(film, 'video/mp4', 'film.mp4'),
      await bob.upload(clip, 'video/mp4', 'clip.mp4'),
    ];
    const ids = await ann.bulk(Array(3).fill(request(long, TO_WEBM)));
    const statuses = async () =>
      (await Promise.all(ids.map(ann.snapshot))).map(({ status }) => status).sort((a, b) => a.localeCompare(b));
    await until(async () => (await statuses()).includes('processing'));

    const began = performance.now();
    const { status } = await bob.settled(await bob.convert(short, TO_WEBM), PATIENCE_SECONDS);
    const seconds = (performance.now() - began) / 1000;
    const meanwhile = (await statuses()).join(', ');
    console.log(`  the clip was ${status} after ${seconds.toFixed(1)} s, while the films were ${meanwhile}`);

    for (const id of ids) await ann.send('POST', `/conversions/${id}/cancel`);
    await until(async () => (await stored.list('jobs', `remold.dev/account=${ann.accountId}`)).length === 0);
    return [
      ...(status === 'completed' ? [] : [`the clip is ${status}`]),
      ...(meanwhile === 'processing, queued, queued' ? [] : ['one film should have run, and two waited']),
    ];
  });
}

/** The film repeats the clip's packets, so it is quick to make and slow to convert. */
async function makeFilms() {
  await using scratch = await mkdtempDisposable(join(tmpdir(), 'remold-films-'));
  const picture = `-f lavfi -i smptebars=s=1280x720:r=25:d=${CLIP_SECONDS}`;
  const made = await makeMedia(undefined, picture, { 'clip.mp4': '-c:v libx264 -pix_fmt yuv420p' }, scratch.path);
  const loop = `-stream_loop ${FILM_SECONDS / CLIP_SECONDS - 1} -i clip.mp4`;
  const looped = await makeMedia(undefined, loop, { 'film.mp4': '-c copy' }, scratch.path);
  return [await readFile(made['clip.mp4']), await readFile(looped['film.mp4'])];
}
