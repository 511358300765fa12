/** Codes a black and white image as a fax does, which takes half the room of PNG's coding on a scanned page. */
import type { Sharp } from 'sharp';
import { bytesOf } from '../../bytes.ts';
import { readDirectories, TAG } from '../formats/tiff.ts';

export const AS_FAX = { compression: 'ccittfax4', bitdepth: 1, miniswhite: true, predictor: 'none' } as const;
/** The most rows that sharp puts into one strip. */
const STRIP_ROWS = 32_768;

/** The coded rows with no file around them, or nothing for an image that takes more than one strip. */
export async function faxDataOf(image: Sharp): Promise<Buffer | undefined> {
  const bytes = bytesOf(await image.tiff({ ...AS_FAX, tileHeight: STRIP_ROWS }).toBuffer());
  const [directory] = readDirectories(bytes);
  const [offset = 0, ...others] = directory?.get(TAG.stripOffsets)?.values ?? [];
  const [length] = directory?.get(TAG.stripByteCounts)?.values ?? [];
  return length && others.length === 0 ? bytes.read(offset, length) : undefined;
}
