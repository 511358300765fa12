import { ENLARGE, thumbnail } from './finishing.ts';
import type { FormatName } from './formats.ts';
import { pairsToAudio, TRIM_END, TRIM_START, trimConflict } from './media.ts';
import type { Option, Pair, Params, Preset } from './types.ts';

const SOURCES = ['mp4', 'mov', 'mkv', 'webm', 'avi', 'mpeg', 'ts', 'wmv', 'flv', '3gp'] as const;

function side(key: string, label: string, other: string): Option {
  const help = `In pixels. The shape is kept: with ${other} too, the picture fits inside both.`;
  return { key, type: 'integer', min: 2, max: 8192, label, group: 'Picture', help };
}

function fps(max: number): Option {
  const help = 'Frames a second. Frames are dropped or repeated, so the speed stays the same.';
  return { key: 'fps', type: 'number', min: 0.1, max, label: 'Frame rate', group: 'Picture', help };
}

const GEOMETRY: Option[] = [
  side('width', 'Width', 'height'),
  side('height', 'Height', 'width'),
  {
    key: 'rotate',
    type: 'enum',
    values: ['0', '90', '180', '270'],
    default: '0',
    label: 'Rotate',
    group: 'Picture',
    help: 'Degrees clockwise, from the way that a player shows the source.',
  },
];

const IMAGE_GEOMETRY: Option[] = [...GEOMETRY, { ...ENLARGE, group: 'Picture' }];

const MUTE: Option = {
  key: 'mute',
  type: 'boolean',
  default: false,
  label: 'Mute',
  group: 'Sound',
  help: 'Leaves out every audio track.',
};

const MOMENT: Option = { ...TRIM_START, label: 'Time', help: 'The moment to take, in seconds from the start.' };

const QUALITY: Option = {
  key: 'quality',
  type: 'integer',
  min: 1,
  max: 100,
  label: 'Quality',
  group: 'Quality',
  help: 'Higher keeps more detail, in a larger file.',
};

/** `short_side` is an upper bound, so that 720p is 1280×720 or 720×1280 and nothing is enlarged. */
function videoPresets(web: Params, high: Params): Preset[] {
  return [
    { id: 'web', label: 'Web', params: web },
    { id: 'high', label: 'High quality', params: high },
    ...[480, 720, 1080].map((lines) => ({
      id: `${lines}p`,
      label: `At most ${lines}p`,
      params: { ...web, short_side: lines },
    })),
  ];
}

/** `compatible` re-encodes what the container could hold but a browser might not play. */
function film(target: FormatName, web: number, high: number): Offer {
  return {
    target,
    presets: videoPresets(
      { crf: web, stereo_bitrate: 128, compatible: target !== 'mkv' },
      { crf: high, stereo_bitrate: 192, compatible: false },
    ),
    options: [...GEOMETRY, fps(120), MUTE, TRIM_START, TRIM_END],
  };
}

function stillPresets(web: Params, high: Params, lossless: Params): Preset[] {
  return [
    { id: 'web', label: 'Web', params: web },
    { id: 'high', label: 'High quality', params: high },
    { id: 'lossless', label: 'Lossless', params: lossless },
    thumbnail(web),
  ];
}

type Offer = Pick<Pair, 'target' | 'presets' | 'options'>;

const MP4 = film('mp4', 23, 18);
const WEBM = film('webm', 32, 24);

const OFFERS: Offer[] = [
  MP4,
  WEBM,
  film('mov', 23, 18),
  film('mkv', 23, 18),
  {
    target: 'gif',
    presets: videoPresets({ short_side: 360, max_fps: 15 }, { max_fps: 30 }),
    // Browsers slow down a GIF whose frames last less than 1/50 s.
    options: [...IMAGE_GEOMETRY, fps(50), TRIM_START, TRIM_END],
  },
  { target: 'png', presets: stillPresets({}, {}, { keep_depth: true }), options: [...IMAGE_GEOMETRY, MOMENT] },
  {
    target: 'jpg',
    presets: stillPresets({ quality: 82 }, { quality: 92 }, { quality: 100 }),
    options: [...IMAGE_GEOMETRY, QUALITY, MOMENT],
  },
  {
    target: 'webp',
    presets: stillPresets({ quality: 82 }, { quality: 92 }, {}),
    options: [...IMAGE_GEOMETRY, QUALITY, MOMENT],
  },
];

function pair(source: FormatName, offer: Offer): Pair {
  return { source, worker: 'video', conflict: trimConflict, ...offer };
}

export const VIDEO_PAIRS: Pair[] = [
  ...SOURCES.flatMap((source) => [...OFFERS.map((offer) => pair(source, offer)), ...pairsToAudio(source, 'video')]),
  ...[MP4, WEBM].map((offer) => pair('gif', { ...offer, options: offer.options.filter((option) => option !== MUTE) })),
];
