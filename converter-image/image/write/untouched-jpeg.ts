import { readFile } from 'node:fs/promises';
import { isCommonJpeg, readSegments, writeSegments } from '../formats/jpeg.ts';
import { layOut } from '../geometry.ts';
import { open, type Picture } from '../picture.ts';
import { movesPixels, type Settings } from '../settings.ts';

/** The source's own JPEG data without its metadata, where the settings ask for no change. It is not yet upright. */
export async function untouchedJpeg(picture: Picture, settings: Settings): Promise<Buffer | undefined> {
  const unchanged = (settings.lossless || settings.keepsJpegs) && !settings.grayscale && !movesPixels(settings);
  if (!unchanged || picture.format !== 'jpeg' || picture.model === 'cmyk') return undefined;
  // Decoding it to a thumbnail is the quickest proof that it is whole.
  await open(picture).resize(8, 8, { fit: 'fill' }).raw().toBuffer();
  const segments = readSegments(typeof picture.input === 'string' ? await readFile(picture.input) : picture.input);
  return isCommonJpeg(segments) ? writeSegments(segments, layOut(picture, settings).density) : undefined;
}
