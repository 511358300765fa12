/** Fits an audio track to what an encoder accepts: its channels, sample rate, depth and bitrate. */
import { AAC_SAMPLE_RATES, MP3_SAMPLE_RATES } from '../../core/catalog/media.ts';
import type { Params } from '../../core/catalog/types.ts';
import type { Track } from './probe.ts';

export type SoundCodec = 'mp3' | 'aac' | 'vorbis' | 'opus' | 'flac' | 'pcm';

export interface Sound {
  channels: number;
  sampleRate: number;
  /** Bring the track to those channels and that rate. */
  filters: string[];
  /** Option names have no stream specifier yet. */
  encoder: Record<string, string | number>;
}

/** A jump in a track's clock from which FFmpeg inserts silence. Shorter ones are a recorder's jitter. */
export const GAP_SECONDS = 0.1;
export const FILL_GAPS = `aresample=async=1:min_hard_comp=${GAP_SECONDS}`;
/** Holds peaks at -1.5 dBFS, which leaves a lossy encoder room to overshoot. */
export const LIMITER = 'alimiter=limit=0.84:level=false:latency=true';

const MAX_CHANNELS: Record<SoundCodec, number> = { mp3: 2, aac: 8, flac: 8, vorbis: 255, opus: 255, pcm: Infinity };

/** By number of channels, the one layout that Vorbis and Opus define, and the one that AAC players all know. */
const XIPH_LAYOUTS = ['mono', 'stereo', '3.0', 'quad', '5.0', '5.1', '6.1', '7.1'];
const LAYOUTS: Partial<Record<SoundCodec, string[]>> = {
  vorbis: XIPH_LAYOUTS,
  opus: XIPH_LAYOUTS,
  aac: XIPH_LAYOUTS.with(3, '4.0'),
};

/** libvorbis refuses a bitrate outside these: from a sample rate up, the least and most kbit/s of one channel. */
const VORBIS_BOUNDS = [
  [40_000, 32, 240],
  [26_000, 30, 190],
  [15_000, 16, 86],
  [9000, 12, 44],
  [0, 8, 32],
] as const;

export function planSound(track: Track, codec: SoundCodec, params: Params): Sound {
  const fitting = track.channels > MAX_CHANNELS[codec] ? 2 : track.channels;
  const channels = params.channels === undefined ? fitting : params.channels === 'mono' ? 1 : 2;
  const sampleRate = Number(params.sample_rate ?? fitSampleRate(track.sample_rate, codec, params));
  const { layout, filters } = fitChannels(track, codec, channels);
  // Without rematrix_maxval, a mix in floating point adds the channels up and clips.
  filters.push(`aresample=${sampleRate}:rematrix_maxval=1`);
  if (layout) filters.push(`aformat=channel_layouts=${layout}`);
  return { channels, sampleRate, filters, encoder: encoderOptions(track, codec, params, { channels, sampleRate }) };
}

export function encoderArgs({ encoder }: Sound, filters: string[], position: number): string[] {
  return Object.entries({ ...encoder, filter: filters.join(',') }).flatMap(([name, value]) => [
    `-${name}:${position}`,
    String(value),
  ]);
}

/** In kbit/s. */
export function wantedBitrate(params: Params, channels: number): number {
  return Number(params.bitrate ?? (Number(params.stereo_bitrate) * channels) / 2);
}

function fitSampleRate(rate: number, codec: SoundCodec, params: Params): number {
  if (codec === 'opus') return 48_000;
  if (codec === 'pcm' || codec === 'flac') return rate;
  if (codec === 'vorbis') return clamp(rate, 8000, params.bitrate === undefined ? 192_000 : 48_000);
  const allowed = codec === 'mp3' ? MP3_SAMPLE_RATES : AAC_SAMPLE_RATES;
  return allowed.find((each) => each >= rate) ?? allowed.findLast((each) => rate % each === 0) ?? 48_000;
}

function fitChannels(track: Track, codec: SoundCodec, channels: number): { layout?: string; filters: string[] } {
  const layout = (channels <= 2 ? XIPH_LAYOUTS : LAYOUTS[codec])?.[channels - 1];
  const inputs = Array.from({ length: track.channels }, (_, index) => index);
  if (track.channels > 8 && channels <= 2) {
    // A multitrack recording has no speaker positions to mix by, so its channels go left and right in turn.
    const mix = (side: number): string => inputs.flatMap((n) => (n % channels === side ? [`c${n}`] : [])).join('+');
    return { layout, filters: [`pan=${layout}|c0<${mix(0)}${channels === 2 ? `|c1<${mix(1)}` : ''}`] };
  }
  // Mixing an unusual layout into the usual one would drop or merge channels, so they are only renamed.
  const isUnusual = layout && channels > 2 && track.channel_layout?.replace('(side)', '') !== layout;
  return { layout, filters: isUnusual ? [`channelmap=${inputs.join('|')}:${layout}`] : [] };
}

function encoderOptions(
  track: Track,
  codec: SoundCodec,
  params: Params,
  { channels, sampleRate }: Pick<Sound, 'channels' | 'sampleRate'>,
): Sound['encoder'] {
  const within = (least: number, most: number): number =>
    Math.round(clamp(wantedBitrate(params, channels), least * channels, most * channels) * 1000);
  switch (codec) {
    case 'mp3':
      return { c: 'libmp3lame', b: within(4, 320) };
    case 'aac':
      return { c: 'aac', b: within(8, (6 * sampleRate) / 1000) };
    case 'opus':
      return { c: 'libopus', b: within(6, 256), ...(channels > 2 && { mapping_family: channels > 8 ? 255 : 1 }) };
    case 'vorbis': {
      // Quality 2, 5, 7 and 9 are about 96, 160, 224 and 320 kbit/s in stereo, and work at every sample rate.
      if (params.bitrate === undefined) return { c: 'libvorbis', q: vorbisQuality(Number(params.stereo_bitrate)) };
      const [, least, most] = VORBIS_BOUNDS.find(([from]) => sampleRate >= from) ?? VORBIS_BOUNDS[0];
      return { c: 'libvorbis', b: within(channels === 2 ? Math.min(least, 23) : least, most) };
    }
    case 'flac':
      return { c: 'flac', sample_fmt: depthOf(track) > 16 ? 's32' : 's16' };
    case 'pcm':
      return { c: pcmCodec(track) };
  }
}

function vorbisQuality(stereoBitrate: number): number {
  return stereoBitrate < 128 ? (stereoBitrate - 64) / 16 : Math.min(9, stereoBitrate / 32);
}

/** Lossy codecs decode to floating point but have no depth of their own: they count as 16 bits. */
export function depthOf({ codec_name, sample_fmt, bits_per_raw_sample = 32 }: Track): number {
  if (codec_name.startsWith('pcm_f')) return sample_fmt === 'dbl' ? 64 : 32;
  if (sample_fmt.startsWith('s32')) return bits_per_raw_sample > 24 ? 32 : 24;
  return sample_fmt.startsWith('u8') ? 8 : 16;
}

function pcmCodec(track: Track): string {
  const depth = depthOf(track);
  return depth === 8 ? 'pcm_u8' : `pcm_${track.codec_name.startsWith('pcm_f') ? 'f' : 's'}${depth}le`;
}

function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}
