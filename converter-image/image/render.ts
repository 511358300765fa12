/** Applies the options to one picture. */
import type { Sharp } from 'sharp';
import { type Layout, layOut, sameSize } from './geometry.ts';
import { open, type Picture } from './picture.ts';
import { type Settings, turnsSideways } from './settings.ts';

const TRANSPARENT = { r: 0, g: 0, b: 0, alpha: 0 };
const SVG_DPI = 72;

export interface Rendering extends Layout {
  /** Lacks only an output format. */
  image: Sharp;
  grey: boolean;
  /** 16 bits a sample. */
  deep: boolean;
  hasAlpha: boolean;
  /** Black and white, with no shade between. */
  bilevel: boolean;
  /** What the samples mean, if not sRGB. */
  profile?: Buffer;
}

export function render(picture: Picture, settings: Settings): Rendering {
  const layout = layOut(picture, settings);
  const padded = settings.fit === 'contain' && !sameSize(layout.scaled, layout.output);
  const background = settings.background ?? (settings.target === 'jpg' ? 'white' : undefined);
  const seeThrough = picture.hasAlpha || padded;
  const painted = seeThrough && settings.background !== undefined;
  const image = arrange(picture, settings, layout, background);
  if (background) image.flatten({ background });
  return {
    ...layout,
    image,
    ...setColour(image, picture, settings, { painted, padded }),
    hasAlpha: seeThrough && !background,
    bilevel: picture.bitsPerSample === 1 && !seeThrough && sameSize(layout.turned, layout.output),
  };
}

/** Turns, mirrors and sizes a picture, and leaves its colours alone. */
export function arrange(picture: Picture, settings: Settings, layout: Layout, padding?: string): Sharp {
  const { turned, scaled, output } = layout;
  const zoom = Math.max(scaled.width / turned.width, scaled.height / turned.height);
  // A drawing is drawn at the size that is needed, so that it stays sharp.
  const image = open(picture, picture.format === 'svg' ? { density: Math.min(Math.max(SVG_DPI * zoom, 1), 1e5) } : {});
  // sharp mirrors before it rotates, which swaps the axes of a quarter turn.
  const [flip, flop] = turnsSideways(settings) ? [settings.flop, settings.flip] : [settings.flip, settings.flop];
  image.flip(flip).flop(flop);
  if (settings.rotate !== 0) image.rotate(settings.rotate);
  if (sameSize(turned, output) && sameSize(turned, scaled)) return image;
  const fit = sameSize(scaled, output) ? 'fill' : settings.fit;
  return image.resize({ ...output, fit, background: padding ?? TRANSPARENT });
}

function setColour(
  image: Sharp,
  picture: Picture,
  { target, lossless, grayscale }: Settings,
  { painted, padded }: { painted: boolean; padded: boolean },
): Pick<Rendering, 'grey' | 'deep' | 'profile'> {
  const exact = lossless && target !== 'gif' && target !== 'ico';
  const deep = exact && picture.bitsPerSample > 8 && target !== 'jpg' && target !== 'webp';
  if (exact && target === 'tiff' && picture.model === 'cmyk' && !(deep || grayscale || painted || padded)) {
    image.pipelineColourspace('cmyk').toColourspace('cmyk').keepIccProfile();
    return { grey: false, deep, profile: picture.profile };
  }
  const grey = grayscale || (picture.model === 'grey' && !painted);
  if (picture.model === 'lab' || (picture.model === 'grey' && painted))
    image.pipelineColourspace(picture.bitsPerSample > 8 ? 'rgb16' : 'srgb');
  image.toColourspace(grey ? (deep ? 'grey16' : 'b-w') : deep ? 'rgb16' : 'srgb');
  // WebP and AVIF store grey as colour, which a grey profile does not describe.
  const fits = grey ? picture.model === 'grey' && target !== 'webp' && target !== 'avif' : picture.model === 'rgb';
  if (exact && fits && !painted && picture.profile && !picture.wantsSrgb) {
    image.keepIccProfile();
    return { grey, deep, profile: picture.profile };
  }
  // Left alone, sharp would write a profiled 16-bit image in Display P3, and not say so.
  if (deep && !grey && picture.model === 'rgb' && picture.profile) image.withIccProfile('srgb', { attach: false });
  return { grey, deep };
}
