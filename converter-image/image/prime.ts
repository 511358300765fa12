import sharp from 'sharp';
import type { EngineSetup } from '../engine.ts';
import { withSampleTask } from '../prime.ts';
import { convert } from './convert.ts';

const PAIRS = [
  ['png', 'webp'],
  ['jpg', 'png'],
] as const;
const SAMPLE = { width: 128, height: 128, channels: 3, background: 'white', noise: { type: 'gaussian' } } as const;

/** Converts two small images, which starts the threads and codecs of libvips. */
export async function prime(setup: EngineSetup): Promise<void> {
  for (const [source, target] of PAIRS) {
    await withSampleTask(setup, source, target, async (task) => {
      await sharp({ create: SAMPLE }).toFile(task.input);
      await convert(task);
    });
  }
}
