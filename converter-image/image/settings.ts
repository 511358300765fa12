import { cssColour, DEFAULT_ICON_SIZES, iconSizes, type ImageTarget } from '../../core/catalog/image.ts';
import type { Task } from '../engine.ts';

export type Fit = 'inside' | 'outside' | 'contain' | 'cover' | 'fill';

/** A task's preset and options, with their defaults. */
export interface Settings {
  target: ImageTarget;
  width?: number;
  height?: number;
  fit: Fit;
  enlarge: boolean;
  rotate: number;
  flip: boolean;
  flop: boolean;
  grayscale: boolean;
  background?: string;
  quality: number;
  lossless: boolean;
  /** A JPEG whose pixels do not change is not encoded again. */
  keepsJpegs: boolean;
  /** A PNG is reduced to a palette, of a size that follows `quality`. */
  palette: boolean;
  dpi?: number;
  sizes: number[];
}

/** The catalog has checked every value, so the casts hold. */
export function readSettings({ params, target }: Pick<Task, 'params' | 'target'>): Settings {
  const { width, height, longest_side: side, quality, dpi } = params as Partial<Record<string, number>>;
  return {
    target: target as ImageTarget,
    ...(width || height ? { width, height } : { width: side, height: side }),
    fit: (params.fit ?? (target === 'ico' ? 'contain' : 'inside')) as Fit,
    enlarge: params.enlarge !== false,
    rotate: Number(params.rotate ?? 0),
    flip: params.flip === true,
    flop: params.flop === true,
    grayscale: params.grayscale === true,
    background: cssColour(String(params.background ?? '')),
    quality: quality ?? 100,
    lossless: params.lossless === true && quality === undefined,
    keepsJpegs: params.keep_jpegs === true,
    palette: target === 'png' && quality !== undefined,
    dpi,
    sizes: iconSizes(String(params.sizes ?? DEFAULT_ICON_SIZES)) ?? [],
  };
}

export function resizes({ width, height }: Settings): boolean {
  return width !== undefined || height !== undefined;
}

export function movesPixels(settings: Settings): boolean {
  return resizes(settings) || settings.rotate !== 0 || settings.flip || settings.flop;
}

export function turnsSideways({ rotate }: Settings): boolean {
  return rotate % 180 !== 0;
}

export function holdsAnimation(target: string): boolean {
  return target === 'gif' || target === 'webp';
}

export function holdsPages(target: string): boolean {
  return target === 'tiff' || target === 'pdf';
}
