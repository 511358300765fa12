/** What readers hand to writers. */
import sharp, { type Metadata, type Sharp, type SharpOptions } from 'sharp';

export interface Size {
  width: number;
  height: number;
}

/** Dots per inch. */
export interface Density {
  x: number;
  y: number;
}

/** For an image that states none: a pixel is a point. */
export const DEFAULT_DENSITY: Density = { x: 72, y: 72 };

/** One still image that sharp can open. Its size and density are those of the upright image. */
export interface Picture extends Size {
  input: string | Buffer;
  options: SharpOptions;
  format: string;
  model: 'grey' | 'rgb' | 'cmyk' | 'lab';
  /** 32 stands for any samples that are neither 8-bit nor 16-bit unsigned integers. */
  bitsPerSample: number;
  hasAlpha: boolean;
  /** As EXIF numbers it, from 1 to 8. */
  orientation: number;
  density?: Density;
  /** The embedded ICC profile. */
  profile?: Buffer;
  /** Converts to sRGB even where the profile could be kept. */
  wantsSrgb?: boolean;
  /** A photograph, whose density is its maker's habit and says nothing of its size. */
  fromCamera?: boolean;
}

export interface Animation extends Size {
  /** In milliseconds, one for each frame. */
  delays: number[];
  /** How many times it plays; 0 is for ever. */
  loop: number;
  /** Whole frames, as 8-bit sRGB with alpha. Each is valid until the next is asked for. */
  frames(): AsyncIterable<Buffer>;
  /** All the frames as one picture, where sharp can stream them. */
  strip?: Picture;
}

export interface Stills {
  pages: [Picture, ...Picture[]];
}

/** An opened input, with no more of it than the target can hold. */
export type Source = Stills | Animation;

/** Warnings are harmless flaws. The limits are ours: sharp's own refuse large scans and tiled photos. */
const OPEN: SharpOptions = {
  failOn: 'error',
  autoOrient: true,
  unlimited: true,
  limitInputPixels: false,
  limitInputChannels: 16,
};

const MODELS: Partial<Record<string, Picture['model']>> = {
  'b-w': 'grey',
  grey16: 'grey',
  cmyk: 'cmyk',
  lab: 'lab',
  labs: 'lab',
};

/** How the EXIF entry for the exposure time starts, in either byte order. Scanners write none. */
const EXPOSURE_TIME = ['829a000500000001', '9a82050001000000'];

export function open({ input, options }: Pick<Picture, 'input' | 'options'>, more?: SharpOptions): Sharp {
  return sharp(input, { ...OPEN, ...options, ...more });
}

/** Reads the header, and no pixels. */
export async function describe(
  input: string | Buffer,
  options: SharpOptions = {},
): Promise<Picture & { header: Metadata }> {
  const header = await open({ input, options }).metadata();
  return {
    input,
    options,
    header,
    ...header.autoOrient,
    format: header.format,
    model: MODELS[header.space] ?? 'rgb',
    bitsPerSample: bitsPerSample(header),
    hasAlpha: header.hasAlpha,
    orientation: header.orientation ?? 1,
    density: header.density ? { x: header.density, y: header.density } : undefined,
    profile: header.icc,
    fromCamera: EXPOSURE_TIME.some((entry) => header.exif?.includes(entry, 0, 'hex')),
  };
}

function bitsPerSample({ depth, isPalette, bitsPerSample = 8 }: Metadata): number {
  if (depth === 'uchar') return isPalette ? 8 : bitsPerSample;
  return depth === 'ushort' ? 16 : 32;
}

export function rgbaPicture(pixels: Buffer, { width, height }: Size): Picture {
  const options: SharpOptions = { raw: { width, height, channels: 4 } };
  const look = { model: 'rgb', bitsPerSample: 8, hasAlpha: true, orientation: 1 } as const;
  return { input: pixels, options, format: 'raw', width, height, ...look };
}
