/** What the presets mean to each of sharp's encoders. */
import type { AnimationOptions, Sharp } from 'sharp';
import type { Rendering } from '../render.ts';
import type { Settings } from '../settings.ts';

export function asJpeg(image: Sharp, { quality }: Settings): Sharp {
  return image.jpeg({ quality, chromaSubsampling: quality >= 90 ? '4:4:4' : '4:2:0' });
}

/** Never given a quality, which would make sharp reduce the image to a palette. */
export function asPng({ image, bilevel }: Pick<Rendering, 'image' | 'bilevel'>): Sharp {
  return image.png(bilevel ? { colours: 2, palette: false } : { adaptiveFiltering: true });
}

export function asPalettePng(image: Sharp, { quality }: Settings): Sharp {
  return image.png({ palette: true, quality });
}

export function asWebp(image: Sharp, { quality, lossless }: Settings, timing: AnimationOptions = {}): Sharp {
  return image.webp(lossless ? { ...timing, lossless, exact: true } : { ...timing, quality });
}

export function asGif(image: Sharp, { quality }: Settings, timing: AnimationOptions = {}): Sharp {
  const palettes = quality >= 90 ? { effort: 10, interPaletteMaxError: 0 } : {};
  return image.gif({ ...timing, ...palettes, keepDuplicateFrames: true });
}

export function asAvif(image: Sharp, { quality, lossless }: Settings, deep: boolean): Sharp {
  return image.avif(lossless ? { lossless, bitdepth: deep ? 12 : 8 } : { quality });
}
