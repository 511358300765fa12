import { ENLARGE, PDFA, pdfaConflict, STAMPS, thumbnail } from './finishing.ts';
import type { FormatName } from './formats.ts';
import { PASSWORD } from './passwords.ts';
import type { Option, Pair, Preset } from './types.ts';

const SOURCES = [
  ...(['png', 'apng', 'jpg', 'webp', 'gif', 'tiff', 'avif'] as const),
  ...(['heic', 'heif', 'svg', 'bmp', 'ico', 'psd'] as const),
] satisfies FormatName[];

export const DEFAULT_ICON_SIZES = '16,32,48,64,128,256';

const PRESETS: Preset[] = [
  { id: 'web', label: 'Web', params: { quality: 82 } },
  { id: 'high', label: 'High quality', params: { quality: 92 } },
  { id: 'lossless', label: 'Lossless', params: { lossless: true } },
];

const WITHOUT_QUALITY = PRESETS.map((preset) => ('quality' in preset.params ? { ...preset, params: {} } : preset));

const OWN_PRESETS: Partial<Record<FormatName, Preset[]>> = {
  // A png's quality is the size of a palette, and only the caller may ask for one.
  png: [...WITHOUT_QUALITY, thumbnail({})],
  jpg: [...PRESETS, thumbnail({ quality: 82 })],
  webp: [...PRESETS, thumbnail({ quality: 82 })],
  tiff: WITHOUT_QUALITY,
  ico: WITHOUT_QUALITY,
  pdf: [
    ...PRESETS,
    { id: 'standard', label: 'Standard', params: { quality: 92 } },
    { id: 'linearize', label: 'Fast web view', params: { quality: 92, linearize: true } },
    { ...PDFA, params: { quality: 92, ...PDFA.params } },
  ],
};

const COLOUR_NAMES = new Set(
  'aqua black blue cyan fuchsia gray green grey lime magenta maroon navy olive orange pink purple red silver teal white yellow'.split(
    ' ',
  ),
);

/** A `background` as CSS spells it, or nothing if it is no colour. */
export function cssColour(text: string): string | undefined {
  const digits = /^#?([0-9a-f]{3}|[0-9a-f]{6})$/i.exec(text)?.[1];
  if (digits) return `#${digits}`;
  return COLOUR_NAMES.has(text.toLowerCase()) ? text.toLowerCase() : undefined;
}

/** The distinct sides that `sizes` names, smallest first, or nothing if an icon cannot hold one of them. */
export function iconSizes(text: string): number[] | undefined {
  if (!/^\d{1,3}( ?, ?\d{1,3}){0,15}$/.test(text)) return undefined;
  const sizes = [...new Set(text.split(',').map(Number))].sort((a, b) => a - b);
  return sizes.every((size) => size >= 1 && size <= 256) ? sizes : undefined;
}

const side = { type: 'integer', min: 1, max: 16_383, group: 'Size' } as const;

const SIZE: Option[] = [
  { ...side, key: 'width', label: 'Width', help: 'In pixels, after any rotation. Alone, it keeps the proportions.' },
  { ...side, key: 'height', label: 'Height', help: 'In pixels, after any rotation. Alone, it keeps the proportions.' },
  {
    key: 'fit',
    type: 'enum',
    values: ['inside', 'outside', 'contain', 'cover', 'fill'],
    default: 'inside',
    label: 'Fit',
    group: 'Size',
    help: 'With both width and height: scale to lie inside or outside that box, or match it by padding (contain), cropping (cover) or stretching (fill).',
  },
  ENLARGE,
];

const ICON_SIZE: Option[] = [
  {
    key: 'sizes',
    type: 'string',
    expects: 'up to 16 sizes from 1 to 256, separated by commas',
    accepts: (value) => iconSizes(value) !== undefined,
    default: DEFAULT_ICON_SIZES,
    label: 'Icon sizes',
    group: 'Size',
    help: 'The side of each square entry, in pixels.',
  },
  {
    key: 'fit',
    type: 'enum',
    values: ['contain', 'cover', 'fill'],
    default: 'contain',
    label: 'Fit',
    group: 'Size',
    help: 'Makes the image square by padding (contain), cropping (cover) or stretching (fill).',
  },
];

const LOOK: Option[] = [
  {
    key: 'rotate',
    type: 'enum',
    values: ['0', '90', '180', '270'],
    label: 'Rotate',
    group: 'Orientation',
    help: 'Degrees clockwise, from upright.',
  },
  { key: 'flip', type: 'boolean', label: 'Flip', group: 'Orientation', help: 'Mirrors top to bottom, after rotating.' },
  { key: 'flop', type: 'boolean', label: 'Flop', group: 'Orientation', help: 'Mirrors left to right, after rotating.' },
  {
    key: 'grayscale',
    type: 'boolean',
    label: 'Grayscale',
    group: 'Colour',
    help: 'Turns colours into shades of grey.',
  },
  {
    key: 'background',
    type: 'string',
    expects: 'a colour such as #1e90ff, #fff or white',
    accepts: (value) => cssColour(value) !== undefined,
    label: 'Background',
    group: 'Colour',
    help: 'Fills transparent areas and padding. Without it they stay transparent, or turn white in a JPEG.',
  },
];

const QUALITY: Option = {
  key: 'quality',
  type: 'integer',
  min: 1,
  max: 100,
  label: 'Quality',
  group: 'Output',
  help: 'Compresses with loss at this quality, whatever the preset. Higher is better and larger.',
};

const PALETTE_QUALITY: Option = {
  ...QUALITY,
  help: 'Reduces the image to a palette of at most 256 colours, and fewer at a lower quality. Without it no colour is lost.',
};

const DPI: Option = {
  key: 'dpi',
  type: 'integer',
  min: 1,
  max: 9600,
  label: 'Resolution',
  group: 'Output',
  help: 'Dots per inch. Sets the printed size, not the number of pixels.',
};

const OPTIONS = {
  png: [...SIZE, ...LOOK, DPI, PALETTE_QUALITY],
  jpg: [...SIZE, ...LOOK, QUALITY, DPI],
  webp: [...SIZE, ...LOOK, QUALITY],
  gif: [...SIZE, ...LOOK],
  tiff: [...SIZE, ...LOOK, DPI],
  avif: [...SIZE, ...LOOK, QUALITY],
  ico: [...ICON_SIZE, ...LOOK],
  pdf: [...SIZE, ...LOOK, QUALITY, DPI, ...STAMPS, PASSWORD],
} satisfies Partial<Record<FormatName, Option[]>>;

export type ImageTarget = keyof typeof OPTIONS;

export const IMAGE_PAIRS: Pair[] = SOURCES.flatMap((source) =>
  (Object.keys(OPTIONS) as ImageTarget[]).map((target) => ({
    source,
    target,
    worker: 'image',
    presets: OWN_PRESETS[target] ?? PRESETS,
    options: OPTIONS[target],
    conflict: pdfaConflict,
  })),
);
