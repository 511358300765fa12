/** What sharp reads as it is, still or animated. */
import type { Task } from '../../engine.ts';
import { admit } from '../limits.ts';
import { describe, open, type Picture, type Source } from '../picture.ts';
import { holdsAnimation } from '../settings.ts';

/** Seeking to a frame decodes all those before it, so frames are read many at a time. */
const PIXELS_PER_BATCH = 32e6;

export async function read(task: Task): Promise<Source> {
  const picture = await describe(task.input);
  const { pages = 1, delay = [], loop = 0 } = picture.header;
  admit(task, picture.width * picture.height * pages);
  if (pages > 1) task.describeInput({ frames: pages });
  if (pages === 1 || !holdsAnimation(task.target)) return { pages: [picture] };
  return {
    width: picture.width,
    height: picture.height,
    delays: Array.from({ length: pages }, (_, index) => delay[index] ?? 100),
    loop,
    frames: () => framesOf(picture, pages),
    strip: picture.orientation === 1 ? { ...picture, options: { animated: true } } : undefined,
  };
}

async function* framesOf(picture: Picture, count: number): AsyncGenerator<Buffer> {
  const pixels = picture.width * picture.height;
  // sharp can turn only a single frame upright.
  const batch = picture.orientation === 1 ? Math.ceil(PIXELS_PER_BATCH / pixels) : 1;
  for (let page = 0; page < count; page += batch) {
    const strip = await open(picture, { page, pages: Math.min(batch, count - page) })
      .ensureAlpha()
      .raw()
      .toBuffer();
    for (let at = 0; at < strip.length; at += pixels * 4) yield strip.subarray(at, at + pixels * 4);
  }
}
