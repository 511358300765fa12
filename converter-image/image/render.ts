/** Applies the options to one picture. */
import type { Sharp } from 'sharp';
import { type Layout, layOut, sameSize } from './geometry.ts';
import { open, type Picture } from './picture.ts';
import { type Settings, turnsSideways } from './settings.ts';

const TRANSPARENT = { r: 0, g: 0, b: 0, alpha: 0 };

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

/** Sizes, turns and mirrors a picture, and leaves its colours alone. */
export function arrange(picture: Picture, settings: Settings, layout: Layout, padding?: string): Sharp {
  const { scaled, output } = layout;
  const sideways = turnsSideways(settings);
  const image = open(picture);
  // Resizing before rotating lets sharp decode a JPEG smaller, and draw an SVG at the size that is needed.
  image.resize(sideways ? scaled.height : scaled.width, sideways ? scaled.width : scaled.height, { fit: 'fill' });
  // sharp mirrors before it rotates, which swaps the axes of a quarter turn.
  image.flip(sideways ? settings.flop : settings.flip).flop(sideways ? settings.flip : settings.flop);
  image.rotate(settings.rotate);
  if (sameSize(scaled, output)) return image;
  const [spareX, spareY] = [Math.abs(output.width - scaled.width), Math.abs(output.height - scaled.height)];
  const [left, top] = [Math.floor(spareX / 2), Math.floor(spareY / 2)];
  if (settings.fit === 'cover') return image.extract({ left, top, ...output });
  return image.extend({ left, top, right: spareX - left, bottom: spareY - top, background: padding ?? TRANSPARENT });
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
