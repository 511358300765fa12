/** The filters that turn a video track into upright, progressive frames with square pixels and the right colours. */
import type { Params } from '../../core/catalog/types.ts';
import { ConversionFailure } from '../engine.ts';
import type { Source } from './ffmpeg.ts';
import type { Track } from './probe.ts';

export interface Size {
  width: number;
  height: number;
}

/** The most that WebM's encoder and H.264's levels allow. */
const MAX_SIDE = 16_384;
const TURNS: Record<string, string> = { 90: 'transpose=clock', 180: 'hflip,vflip', 270: 'transpose=cclock' };
const BT709 = 'setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709';

export function isHdr({ color_transfer }: Track): boolean {
  return color_transfer === 'smpte2084' || color_transfer === 'arib-std-b67';
}

export function isInterlaced({ field_order }: Track): boolean {
  return field_order !== undefined && field_order !== 'progressive';
}

export function hasAlpha({ pix_fmt, tags }: Track): boolean {
  return /^(yuva|gbrap|rgba|bgra|argb|abgr|ya\d)/.test(pix_fmt) || tags.alpha_mode === '1';
}

/** Whether the container tells the player to turn or mirror the picture. */
export function isTurned({ side_data_list }: Track): boolean {
  return side_data_list.some(({ rotation, displaymatrix }) => rotation || displaymatrix?.includes('-65536'));
}

export function decoderArgs(video: Track): string[] {
  // FFmpeg's own VP8 and VP9 decoders skip the transparency.
  const decoder = { vp8: 'libvpx', vp9: 'libvpx-vp9' }[video.codec_name];
  return [
    keepsFilters(video) ? [`-reinit_filter:${video.index}`, '0'] : [],
    decoder && hasAlpha(video) ? [`-c:${video.index}`, decoder] : [],
  ].flat();
}

/**
 * At a change of size FFmpeg would rebuild the filters, which then forget the time and a GIF's palette. It has to
 * where its own rotation comes ahead of `fitFilters`.
 */
function keepsFilters(video: Track): boolean {
  return video.codec_name !== 'gif' && !isTurned(video);
}

/** Broadcasts and video calls change size midway. Such frames are fitted into the first size, between black bars. */
function fitFilters(video: Track): string[] {
  if (video.codec_name === 'gif') return [];
  const { width, height } = turned(video, video, {});
  const shown = shownSize(video, {});
  const widening = `dar/${shown.width / shown.height}`;
  // Shapes within 3% of each other, such as 1920×1088 and 1920×1080, need no bars.
  const side = (full: number, share: string): string =>
    `'if(gt(${share},0.97),${full},2*ceil(${full}*${share}/2-0.5))'`;
  const format = video.tags.alpha_mode === '1' ? 'yuva420p' : video.pix_fmt;
  return [
    `scale=${side(width, widening)}:${side(height, `1/(${widening})`)}:eval=frame`,
    // `pad` cuts a picture to whole blocks of colour.
    `format=${width % 2 || height % 2 ? format.replace(/4[0-4][0-2]p/, '444p') : format.replace(/41[01]p/, '444p')}`,
    `pad=${width}:${height}:-1:-1:eval=frame`,
  ];
}

/** The size that a player shows, after the `rotate` option. */
export function shownSize(video: Track, params: Params): Size {
  return turned({ width: video.width * (video.sample_aspect_ratio ?? 1), height: video.height }, video, params);
}

function turned(size: Size, video: Track, params: Params): Size {
  const degrees = (video.side_data_list.find((side) => side.rotation)?.rotation ?? 0) + Number(params.rotate ?? 0);
  return Math.abs(degrees) % 180 === 90 ? { width: size.height, height: size.width } : size;
}

/** By how much the options, or else the preset, scale the shown size. */
export function scaleFactor(shown: Size, params: Params): number {
  const { width = Infinity, height = Infinity, short_side: shortSide = Infinity, longest_side: longestSide } = params;
  const largest = params.enlarge === false ? 1 : Infinity;
  const asked = Math.min(Number(width) / shown.width, Number(height) / shown.height);
  if (Number.isFinite(asked)) return Math.min(largest, asked);
  if (longestSide) return Math.min(largest, Number(longestSide) / Math.max(shown.width, shown.height));
  return Math.min(1, Number(shortSide) / Math.min(shown.width, shown.height));
}

export function outputSize({ task }: Source, video: Track, step: 1 | 2): Size {
  const shown = shownSize(video, task.params);
  const factor = scaleFactor(shown, task.params);
  // A side that falls exactly between two steps goes down, so that it never passes what was asked for.
  const fit = (side: number): number => Math.max(step, Math.round((side * factor) / step - 1e-6) * step);
  const [width, height] = [fit(shown.width), fit(shown.height)];
  if (width * height <= task.limits.pixels && Math.max(width, height) <= MAX_SIDE) return { width, height };
  const message = `A picture of ${width}×${height} is too large to make. Choose a smaller width and height.`;
  throw new ConversionFailure('limit_exceeded', message);
}

/** Gives whole frames of one size, ahead of any change of rate. Only frames marked as interlaced are deinterlaced. */
export function frameFilters(video: Track): string[] {
  const mayBe = video.field_order === undefined && ['dvvideo', 'mpeg2video', 'h264', 'vc1'].includes(video.codec_name);
  return [fitFilters(video), isInterlaced(video) || mayBe ? ['bwdif=mode=send_frame:deint=interlaced'] : []].flat();
}

/** FFmpeg applies the container's own rotation ahead of these. */
export function pictureFilters(source: Source, video: Track, format: string): string[] {
  const { params } = source.task;
  const isFilm = format === 'yuv420p';
  const size = outputSize(source, video, isFilm ? 2 : 1);
  const stored = turned(video, video, params);
  const spare = [stored.width - size.width, stored.height - size.height];
  // Losing an odd last row or column keeps the rest sharp, where scaling by one pixel would blur it all.
  const crops = isFilm && spare.includes(1) && spare.every((pixels) => pixels === 0 || pixels === 1);
  // A GIF's transparent pixels are decoded as white. Elsewhere they may hold any colour.
  const flattens = hasAlpha(video) && !format.startsWith('rgba') && video.codec_name !== 'gif';
  return [
    TURNS[String(params.rotate)] ?? [],
    crops ? `crop='min(iw,max(${size.width},iw-1))':'min(ih,max(${size.height},ih-1))':0:0` : [],
    flattens ? ['format=gbrap', 'premultiply=inplace=1'] : [],
    colourFilters(video, `scale=${size.width}:${size.height}`, isFilm, flattens),
    `format=${format}`,
    'setsar=1',
  ].flat();
}

function colourFilters(video: Track, scale: string, isFilm: boolean, flattened: boolean): string[] {
  if (isHdr(video)) return [scale, 'format=yuv444p10le', ...toneMapping(video), ...(isFilm ? fromRgb('scale') : [])];
  const isRgb = flattened || /^(rgb|bgr|gbr|argb|abgr|0rgb|0bgr|pal8)/.test(video.pix_fmt);
  if (isRgb) return isFilm ? fromRgb(scale) : [scale];
  // Players take untagged HD for BT.709 and smaller pictures for BT.601, so a new size would change the colours.
  const isHd = (video.width >= 1280 || video.height > 576) && video.codec_name !== 'mjpeg';
  const tagging = video.color_space ? [] : [`setparams=colorspace=${isHd ? 'bt709' : 'smpte170m'}`];
  return [...tagging, isFilm ? `${scale}:out_range=tv` : `${scale}:flags=bicubic+accurate_rnd+full_chroma_int`];
}

function fromRgb(scale: string): string[] {
  const options = `${scale === 'scale' ? '=' : ':'}out_color_matrix=bt709:out_range=tv`;
  return [scale + options, 'format=yuv420p', BT709];
}

/** 203 cd/m² is HDR's reference white. Mobius leaves the tones well below it alone, and rolls off the highlights. */
function toneMapping({ color_transfer, color_space, color_primaries }: Track): string[] {
  const matrix = color_space === 'bt709' ? 'bt709' : 'bt2020nc';
  const primaries = ['bt709', 'smpte432'].find((name) => name === color_primaries) ?? 'bt2020';
  return [
    `setparams=color_trc=${color_transfer}:colorspace=${matrix}:color_primaries=${primaries}`,
    'zscale=transfer=linear:npl=203',
    'format=gbrpf32le',
    'zscale=primaries=bt709',
    'tonemap=mobius:desat=0',
    'zscale=transfer=bt709',
    'format=gbrp',
    'sidedata=delete:MASTERING_DISPLAY_METADATA',
    'sidedata=delete:CONTENT_LIGHT_LEVEL',
  ];
}

/** The steady rate that shows every frame of the track. */
export function steadyRate(video: Track): number {
  const { r_frame_rate: base = Infinity, avg_frame_rate: average, nb_frames: frames = 0, duration = 0 } = video;
  // Each frame of a GIF has its own delay, of 1/50 s or more.
  if (video.codec_name === 'gif') return base <= 50 && Math.abs(base * duration - frames) < 0.01 ? base : 50;
  // The base rate counts fields in interlaced video, and may be only the container's clock.
  return base <= 61 && !isInterlaced(video) ? base : (average ?? 30);
}

/** Starts with the frame that is showing at time zero, and never rounds a short clip down to nothing. */
export function rateFilter(rate: number): string {
  return `fps=${rate}:start_time=0:eof_action=pass`;
}
