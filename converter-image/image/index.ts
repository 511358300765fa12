import sharp from 'sharp';
import type { StartEngine, Task } from '../engine.ts';
import { admit } from './limits.ts';
import { describe } from './picture.ts';
import { render } from './render.ts';
import { readSettings } from './settings.ts';
import { asAvif, asGif, asJpeg, asPng, asWebp } from './write/encoders.ts';
import { ConversionFailure } from '../engine.ts';

export const startEngine: StartEngine = async ({ threads }) => {
  sharp.cache(false);
  sharp.concurrency(threads);
  return { convert };
};

async function convert(task: Task): Promise<void> {
  const settings = readSettings(task);
  try {
    const picture = await describe(task.input);
    admit(task, picture.width * picture.height);
    const { image, deep } = render(picture, settings);
    if (task.target === 'jpg') asJpeg(image, settings);
    else if (task.target === 'png') asPng(image);
    else if (task.target === 'webp') asWebp(image, settings);
    else if (task.target === 'gif') asGif(image, settings);
    else if (task.target === 'avif') asAvif(image, settings, deep);
    else image.tiff({ compression: 'deflate' });
    await image.toFile(task.output);
  } catch (cause) {
    if (cause instanceof ConversionFailure) throw cause;
    task.log(String(cause));
    throw new ConversionFailure('invalid_input', 'The image is damaged or incomplete.', { cause });
  }
}
