import { join } from 'node:path';
import type { Task } from '../../engine.ts';
import { describe, open, type Picture } from '../picture.ts';
import { saveDecoded } from './decoded.ts';
import { type Colours, convertToSrgb } from './nclx.ts';

/** Converts a picture whose colours are stated in a way that sharp does not read. */
export async function inSrgb(task: Task, picture: Picture, colours: Colours): Promise<Picture> {
  const deep = picture.bitsPerSample > 8;
  const image = open(picture).toColourspace(deep ? 'rgb16' : 'srgb');
  const { data, info } = await image.raw({ depth: deep ? 'ushort' : 'uchar' }).toBuffer({ resolveWithObject: true });
  const samples = deep ? new Uint16Array(data.buffer, data.byteOffset, data.length / 2) : data;
  convertToSrgb(samples, info.channels, colours);
  const path = join(task.directory, 'decoded.tiff');
  const alpha = picture.hasAlpha ? 'straight' : undefined;
  await saveDecoded(path, { width: info.width, height: info.height, samples, model: 'rgb', alpha });
  return { ...(await describe(path)), model: picture.model, density: picture.density };
}
