import type { Task } from '../../engine.ts';
import { type Bytes, withBytes } from '../../bytes.ts';
import { walkChunks } from '../formats/png.ts';
import type { Animation, Source } from '../picture.ts';
import { inSrgb } from './in-srgb.ts';
import { type Colours, convertToSrgb } from './nclx.ts';
import { coloursOfPng } from './png-colours.ts';
import { read as readRaster } from './raster.ts';

const TELLING_CHUNKS = ['acTL', 'cICP', 'iCCP', 'sRGB', 'gAMA', 'cHRM'];

/** An animated PNG is usually named and declared as a plain one, so only its chunks tell. */
export async function read(task: Task): Promise<Source> {
  const chunks = withBytes(task.input, chunksBeforePixels);
  const source = await (chunks.has('acTL') ? (await import('./apng.ts')).read(task) : readRaster(task));
  const colours = coloursOfPng(chunks);
  if (!colours) return source;
  if ('frames' in source) return { ...source, frames: () => framesInSrgb(source, colours) };
  const [picture] = source.pages;
  // No curve changes black and white.
  return picture.bitsPerSample === 1 ? source : { pages: [await inSrgb(task, picture, colours)] };
}

function chunksBeforePixels(bytes: Bytes): Map<string, Buffer> {
  const chunks = new Map<string, Buffer>();
  for (const { type, read } of walkChunks(bytes)) {
    if (type === 'IDAT') break;
    if (TELLING_CHUNKS.includes(type)) chunks.set(type, read());
  }
  return chunks;
}

async function* framesInSrgb(animation: Animation, colours: Colours): AsyncGenerator<Buffer> {
  for await (const canvas of animation.frames()) {
    // The next frame is drawn over the same canvas.
    const frame = Buffer.from(canvas);
    convertToSrgb(frame, 4, colours);
    yield frame;
  }
}
