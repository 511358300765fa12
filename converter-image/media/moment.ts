/** Many films start blank and fade in, so a still for which no time was given looks for the first picture. */
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ffmpeg, type Source } from './ffmpeg.ts';
import { decoderArgs, frameFilters, rateFilter } from './picture.ts';
import type { Track } from './probe.ts';

const SIDE = 64;
/** Small enough to even out noise, and large enough to show a line of text. */
export const GLIMPSE_FILTERS = `scale=${SIDE}:${SIDE}:flags=area,format=gray`;
const GLIMPSES_A_SECOND = 4;
/** The longer stretch is decoded only if the shorter one has no picture. */
const SEARCHED_SECONDS = [8, 120];
/** Of 255 shades. */
const NOTICEABLE = 32;
const FADE_STEP = 1.02;

interface Look {
  brightness: number;
  /** The mean distance from the brightness. */
  contrast: number;
  isBlank: boolean;
}

export async function readLooks(path: string): Promise<Look[]> {
  const pixels = await readFile(path);
  return Array.from({ length: pixels.length / SIDE ** 2 }, (_, at) => {
    const shades = [...pixels.subarray(at * SIDE ** 2, (at + 1) * SIDE ** 2)];
    const brightness = shades.reduce((sum, shade) => sum + shade) / shades.length;
    const contrast = shades.reduce((sum, shade) => sum + Math.abs(shade - brightness), 0) / shades.length;
    return { brightness, contrast, isBlank: Math.max(...shades) - Math.min(...shades) < NOTICEABLE };
  });
}

/** When the first picture has faded in, in seconds. In a film of plain colours, that is the first that is not black. */
export async function findFirstPicture(source: Source, video: Track): Promise<number> {
  let looks: Look[] = [];
  for (const seconds of SEARCHED_SECONDS) {
    looks = await lookThrough(source, video, seconds);
    const isLast = looks.length < seconds * GLIMPSES_A_SECOND || seconds === SEARCHED_SECONDS.at(-1);
    const at = endOfFade(looks, (look) => !look.isBlank, 'contrast');
    if (at !== undefined && (isLast || at < looks.length - 1)) return at / GLIMPSES_A_SECOND;
    if (isLast) break;
  }
  return (endOfFade(looks, (look) => look.brightness > NOTICEABLE, 'brightness') ?? 0) / GLIMPSES_A_SECOND;
}

function endOfFade(
  looks: Look[],
  shows: (look: Look) => boolean,
  measure: 'contrast' | 'brightness',
): number | undefined {
  const start = looks.findIndex(shows);
  if (start <= 0) return start === 0 ? 0 : undefined;
  return looks.findIndex((look, at) => at >= start && (looks[at + 1]?.[measure] ?? 0) <= look[measure] * FADE_STEP);
}

async function lookThrough(source: Source, video: Track, seconds: number): Promise<Look[]> {
  const path = join(source.task.directory, 'glimpses');
  // Rounding up takes the frame that shows at each time, and not a later one.
  const filters = [...frameFilters(video), `${rateFilter(GLIMPSES_A_SECOND)}:round=up`, GLIMPSE_FILTERS];
  const after = [
    ['-filter_complex', `[0:${video.index}]${filters.join(',')}`],
    ['-frames:v', String(seconds * GLIMPSES_A_SECOND), '-f', 'rawvideo', path],
  ].flat();
  const { succeeded } = await ffmpeg(source, { before: decoderArgs(video), after, share: [0, 0] });
  return succeeded ? readLooks(path) : [];
}
