/** The sizes that a picture goes through: upright, rotated, scaled, then padded or cropped. */
import type { Density, Picture, Size } from './picture.ts';
import { holdsPages, resizes, type Settings, turnsSideways } from './settings.ts';

export interface Layout {
  /** Upright and rotated, in the picture's own pixels. */
  turned: Size;
  /** Before padding or cropping. */
  scaled: Size;
  output: Size;
  density?: Density;
}

type Shape = Pick<Picture, 'width' | 'height' | 'density'>;

export function layOut(picture: Shape, settings: Settings): Layout {
  const turned = turnsSideways(settings) ? sideways(picture) : picture;
  const holdsOblongPixels = holdsPages(settings.target) && !resizes(settings) && !settings.dpi;
  const shown = holdsOblongPixels ? turned : withSquarePixels(turned);
  const { fit, dpi, enlarge } = settings;
  const box = boxFor(shown, settings);
  const scaled = box && fit === 'fill' ? box : scale(shown, Math.min(factor(shown, settings), enlarge ? Infinity : 1));
  return {
    turned: { width: turned.width, height: turned.height },
    scaled,
    output: box && (fit === 'contain' || fit === 'cover') ? box : scaled,
    density: dpi ? { x: dpi, y: dpi } : shown.density,
  };
}

export function sameSize(a: Size, b: Size): boolean {
  return a.width === b.width && a.height === b.height;
}

export function scale({ width, height }: Size, by: number): Size {
  return { width: Math.max(1, Math.round(width * by)), height: Math.max(1, Math.round(height * by)) };
}

/** Without `enlarge` the box shrinks to the picture, unless a larger picture is to be padded to it. */
function boxFor(shown: Size, { width, height, fit, enlarge }: Settings): Size | undefined {
  if (!width || !height) return undefined;
  if (enlarge || (fit === 'contain' && (shown.width > width || shown.height > height))) return { width, height };
  return { width: Math.min(width, shown.width), height: Math.min(height, shown.height) };
}

function factor(from: Size, { width, height, fit }: Settings): number {
  const factors = [width && width / from.width, height && height / from.height].filter((by) => by !== undefined);
  if (factors.length === 0) return 1;
  return fit === 'cover' || fit === 'outside' ? Math.max(...factors) : Math.min(...factors);
}

function sideways({ width, height, density }: Shape): Shape {
  return { width: height, height: width, density: density && { x: density.y, y: density.x } };
}

/** A fax has half as many rows to the inch as columns, and looks squashed until it is stretched. */
function withSquarePixels(shape: Shape): Shape {
  if (!shape.density) return shape;
  const { x, y } = shape.density;
  const finest = Math.max(x, y);
  const [width, height] = [Math.round((shape.width * finest) / x), Math.round((shape.height * finest) / y)];
  return { width, height, density: { x: finest, y: finest } };
}
