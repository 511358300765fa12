import type { Task } from '../../engine.ts';
import { layOut } from '../geometry.ts';
import { admitOutput } from '../limits.ts';
import { type Animation, type Picture, rgbaPicture } from '../picture.ts';
import { arrange, render } from '../render.ts';
import { movesPixels, type Settings } from '../settings.ts';
import { asGif, asWebp } from './encoders.ts';

const LARGEST_FIELD = 65_535;
const IN_PLACE = { width: undefined, height: undefined, rotate: 0, flip: false, flop: false };

export async function write(task: Task, animation: Animation, settings: Settings): Promise<void> {
  const layout = layOut(animation, settings);
  admitOutput(
    task,
    settings,
    animation.delays.map(() => layout),
  );
  const strip = (!movesPixels(settings) && animation.strip) || (await arrangeFrames(task, animation, settings));
  const { image } = render(strip, { ...settings, ...IN_PLACE });
  const delays = settings.target === 'gif' ? inHundredths(animation.delays) : animation.delays;
  const timing = {
    delay: delays.map((delay) => Math.min(Math.round(delay), LARGEST_FIELD)),
    loop: Math.min(animation.loop, LARGEST_FIELD),
  };
  await (settings.target === 'gif' ? asGif : asWebp)(image, settings, timing).toFile(task.output);
}

/** Frame by frame: given them as one tall image, sharp cannot turn them, and blurs each into the next. */
async function arrangeFrames(task: Task, animation: Animation, settings: Settings): Promise<Picture> {
  const layout = layOut(animation, settings);
  const { width, height } = layout.output;
  const count = animation.delays.length;
  const pixels = Buffer.alloc(width * height * 4 * count);
  let done = 0;
  for await (const frame of animation.frames()) {
    task.signal.throwIfAborted();
    const arranged = await arrange(rgbaPicture(frame, animation), settings, layout).raw().toBuffer();
    pixels.set(arranged, done * arranged.length);
    task.progress(++done / count / 2);
  }
  const raw = { width, height: height * count, channels: 4, pageHeight: height } as const;
  return { ...rgbaPicture(pixels, layout.output), options: { raw, animated: true } };
}

/**
 * GIF counts hundredths of a second. Carrying each remainder over keeps the speed of 30 frames a second.
 * Viewers take one hundredth for ten, so a short delay never rounds down to that.
 */
export function inHundredths(delays: number[]): number[] {
  let owed = 0;
  return delays.map((delay) => {
    if (delay <= 10) return 10 * Math.round(delay / 10);
    const rounded = Math.max(20, 10 * Math.round((delay + owed) / 10));
    owed = Math.max(owed + delay - rounded, -5);
    return rounded;
  });
}
