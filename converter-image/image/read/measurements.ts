import { open, describe, type Picture } from '../picture.ts';
import { saveDecoded } from './decoded.ts';

/**
 * A grey TIFF of floats or of wide or signed integers holds measurements, which sharp would clip to black or white.
 * Values from 0 to 1 are taken as black to white, and any other range is stretched to that.
 */
export async function stretchToGrey(picture: Picture, path: string): Promise<Picture> {
  const raw = await open(picture).toColourspace('b-w').raw({ depth: 'float' }).toBuffer();
  const values = new Float32Array(raw.buffer, raw.byteOffset, raw.length / 4);
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (Number.isFinite(value)) [low, high] = [Math.min(low, value), Math.max(high, value)];
  }
  if (low >= 0 && high <= 1) [low, high] = [0, 1];
  const samples = new Uint16Array(values.length).map((_, at) =>
    Math.round((65_535 * ((values[at] ?? 0) - low)) / (high - low)),
  );
  await saveDecoded(path, {
    width: picture.width,
    height: picture.height,
    density: picture.density,
    model: 'grey',
    samples,
  });
  return describe(path);
}
