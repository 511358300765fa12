/** One picture as PNG, JPEG, WebP, GIF or AVIF. */
import { writeFile } from 'node:fs/promises';
import type { Task } from '../../engine.ts';
import { bytesOf } from '../../bytes.ts';
import { readSegments, writeSegments } from '../formats/jpeg.ts';
import { readChunks, withPngDensity, writeChunks } from '../formats/png.ts';
import { layOut } from '../geometry.ts';
import { admitOutput } from '../limits.ts';
import type { Picture, Stills } from '../picture.ts';
import { render } from '../render.ts';
import type { Settings } from '../settings.ts';
import { asAvif, asGif, asJpeg, asPalettePng, asPng, asWebp } from './encoders.ts';
import { untouchedJpeg } from './untouched-jpeg.ts';

export async function write(task: Task, { pages: [picture] }: Stills, settings: Settings): Promise<void> {
  admitOutput(task, settings, [layOut(picture, settings)]);
  await writeFile(task.output, await encode(picture, settings));
}

async function encode(picture: Picture, settings: Settings): Promise<Buffer> {
  const rendering = render(picture, settings);
  const { image, density, deep } = rendering;
  switch (settings.target) {
    case 'png': {
      const png = settings.palette ? asPalettePng(image, settings) : asPng(rendering);
      return writeChunks(withPngDensity(readChunks(bytesOf(await png.toBuffer())), density));
    }
    case 'jpg': {
      const untouched = picture.orientation === 1 ? await untouchedJpeg(picture, settings) : undefined;
      return untouched ?? writeSegments(readSegments(await asJpeg(image, settings).toBuffer()), density);
    }
    case 'gif':
      return asGif(image, settings).toBuffer();
    case 'avif':
      return asAvif(image, settings, deep).toBuffer();
    default:
      return asWebp(image, settings).toBuffer();
  }
}
