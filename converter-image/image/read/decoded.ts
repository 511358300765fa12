/** Pixels that sharp did not decode reach it as a plain TIFF, as its raw input cannot carry a profile, CMYK or Lab. */
import { type Directory, LONG, setResolution, SHORT, TAG, UNDEFINED, writeTiff } from '../formats/tiff.ts';
import type { Density, Picture, Size } from '../picture.ts';

export type Samples = Uint8Array | Uint16Array;

export interface Decoded extends Size {
  /** Interleaved, with any alpha last. */
  samples: Samples;
  model: Picture['model'];
  alpha?: 'straight' | 'premultiplied';
  profile?: Uint8Array;
  density?: Density;
}

const PHOTOMETRIC = { grey: 1, rgb: 2, cmyk: 5, lab: 8 };

export async function saveDecoded(path: string, decoded: Decoded): Promise<void> {
  const { width, height, samples, model, alpha, profile, density } = decoded;
  const channels = samples.length / (width * height);
  const directory: Directory = new Map([
    [TAG.width, { type: LONG, values: [width] }],
    [TAG.height, { type: LONG, values: [height] }],
    [TAG.bitsPerSample, { type: SHORT, values: Array.from({ length: channels }, () => samples.BYTES_PER_ELEMENT * 8) }],
    [TAG.photometric, { type: SHORT, values: [PHOTOMETRIC[model]] }],
    [TAG.samplesPerPixel, { type: SHORT, values: [channels] }],
  ]);
  if (alpha) directory.set(TAG.extraSamples, { type: SHORT, values: [alpha === 'premultiplied' ? 1 : 2] });
  if (profile) directory.set(TAG.profile, { type: UNDEFINED, values: [...profile] });
  if (density) setResolution(directory, density);
  await writeTiff(path, [
    { directory, strips: [new Uint8Array(samples.buffer, samples.byteOffset, samples.byteLength)] },
  ]);
}
