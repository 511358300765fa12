import type { FormatName } from '../../../core/catalog/formats.ts';
import type { Task } from '../../engine.ts';
import type { Source } from '../picture.ts';

export type Reader = () => Promise<{ read(task: Task): Promise<Source> }>;

/** Every source but SVG, which may embed any of these. */
export const BITMAP_READERS: Partial<Record<FormatName, Reader>> = {
  png: () => import('./png.ts'),
  apng: () => import('./png.ts'),
  jpg: () => import('./raster.ts'),
  webp: () => import('./raster.ts'),
  gif: () => import('./gif.ts'),
  tiff: () => import('./tiff.ts'),
  avif: () => import('./avif.ts'),
  heic: () => import('./heif.ts'),
  heif: () => import('./heif.ts'),
  bmp: () => import('./bmp.ts'),
  ico: () => import('./ico.ts'),
  psd: () => import('./psd.ts'),
};
