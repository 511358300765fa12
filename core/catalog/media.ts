/** What audio and video sources share: the audio targets, and trimming. */
import type { FormatName } from './formats.ts';
import type { Option, Pair, Params, Preset } from './types.ts';

export const AUDIO_TARGETS = ['mp3', 'wav', 'ogg', 'opus', 'flac', 'aac', 'm4a'] as const;
export type AudioTarget = (typeof AUDIO_TARGETS)[number];

export const MP3_SAMPLE_RATES = [8000, 11_025, 12_000, 16_000, 22_050, 24_000, 32_000, 44_100, 48_000];
export const AAC_SAMPLE_RATES = [...MP3_SAMPLE_RATES, 64_000, 88_200, 96_000];
const ALL_SAMPLE_RATES = [...AAC_SAMPLE_RATES, 176_400, 192_000];

const SECONDS = { type: 'number', min: 0, max: 1_000_000, group: 'Trim' } as const;

export const TRIM_START: Option = {
  ...SECONDS,
  key: 'trim_start',
  label: 'Start',
  help: 'Where the result starts, in seconds from the start of the source.',
};

export const TRIM_END: Option = {
  ...SECONDS,
  key: 'trim_end',
  label: 'End',
  help: 'Where the result ends, in seconds from the start of the source.',
};

export function trimConflict({ trim_start: start = 0, trim_end: end }: Params): string | undefined {
  if (end === undefined || Number(end) > Number(start)) return undefined;
  return `options.trim_end (${end}) must be later than options.trim_start (${start}).`;
}

const CHANNELS: Option = {
  key: 'channels',
  type: 'enum',
  values: ['mono', 'stereo'],
  label: 'Channels',
  group: 'Sound',
  help: "Mixes to one or two channels. Without it, the source's channels are kept where the format can hold them.",
};

const NORMALIZE: Option = {
  key: 'normalize',
  type: 'boolean',
  default: false,
  label: 'Normalize loudness',
  group: 'Sound',
  help: 'Brings the loudness to -16 LUFS, without clipping.',
};

function bitrate(max: number): Option {
  const help = 'In kbit/s, for all channels together. The nearest that the format allows at the sample rate is used.';
  return { key: 'bitrate', type: 'integer', min: 8, max, label: 'Bitrate', group: 'Quality', help };
}

function sampleRate(rates: number[]): Option {
  const help = "In hertz. Without it, the source's rate is kept where the format can hold it.";
  return { key: 'sample_rate', type: 'enum', values: rates.map(String), label: 'Sample rate', group: 'Quality', help };
}

/** The figures are kbit/s for two channels; other channel counts get their share. */
function lossyPresets(low: number, web: number, high: number, veryHigh: number): Preset[] {
  return [
    { id: 'web', label: 'Web', params: { stereo_bitrate: web } },
    { id: 'low', label: 'Small file', params: { stereo_bitrate: low } },
    { id: 'high', label: 'High quality', params: { stereo_bitrate: high } },
    { id: 'very-high', label: 'Very high quality', params: { stereo_bitrate: veryHigh } },
  ];
}

const LOSSLESS = {
  presets: [{ id: 'standard', label: 'Standard', params: {} }],
  options: [sampleRate(ALL_SAMPLE_RATES)],
};
const AAC = { presets: lossyPresets(96, 160, 256, 320), options: [bitrate(512), sampleRate(AAC_SAMPLE_RATES)] };

const OFFERS: Record<AudioTarget, Pick<Pair, 'presets' | 'options'>> = {
  mp3: { presets: lossyPresets(96, 160, 256, 320), options: [bitrate(320), sampleRate(MP3_SAMPLE_RATES)] },
  wav: LOSSLESS,
  // Vorbis cannot aim at a bitrate above 48 kHz.
  ogg: { presets: lossyPresets(96, 160, 224, 320), options: [bitrate(500), sampleRate(MP3_SAMPLE_RATES)] },
  // Opus always plays at 48 kHz.
  opus: { presets: lossyPresets(64, 128, 192, 256), options: [bitrate(512)] },
  flac: LOSSLESS,
  aac: AAC,
  m4a: AAC,
};

export function pairsToAudio(source: FormatName, worker: 'audio' | 'video'): Pair[] {
  return AUDIO_TARGETS.map((target) => ({
    source,
    target,
    worker,
    presets: OFFERS[target].presets,
    options: [...OFFERS[target].options, CHANNELS, NORMALIZE, TRIM_START, TRIM_END],
    conflict: trimConflict,
  }));
}
