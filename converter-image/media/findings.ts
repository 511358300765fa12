/** What the file's owner is told: the facts of the input, and what the output lacks. */
import type { Facts } from '../../core/worker-protocol.ts';
import { listed } from '../findings.ts';
import type { Source } from './ffmpeg.ts';
import { shownSize } from './picture.ts';
import { endOf, isEdited, isSpherical, ofType, probeOutput, type Track } from './probe.ts';

export function inMilliseconds(seconds: number | undefined): number | undefined {
  return seconds === undefined ? undefined : Number(seconds.toFixed(3));
}

/** As a player shows it: upright, with square pixels, and without what an edit list hides. */
export function pictureFacts({ media }: Source, video: Track): Facts {
  const { width, height } = shownSize(video, {});
  // AVI counts its empty frames too.
  const isCounted = ['mov', 'gif'].includes(media.demuxer) && !isEdited(media, video);
  return { width: Math.round(width), height: Math.round(height), frames: isCounted ? video.nb_frames : undefined };
}

/** How long the span of these tracks lasts. */
export function spanSeconds({ media, span }: Source, tracks: Track[]): number | undefined {
  const whole = media.duration ?? Infinity;
  const ends = tracks.map((track) => endOf(media, track) ?? whole);
  const end = Math.min(span.end ?? Infinity, whole, Math.max(...ends));
  return Number.isFinite(end) ? inMilliseconds(Math.max(0, end - span.start)) : undefined;
}

/** Names each track that is not among the `kept`. `reasons` has the types to look at, and why a usable one is left out. */
export function warnOfOmitted({ task, media }: Source, kept: Track[], reasons: Record<string, string>): void {
  for (const [type, reason] of Object.entries(reasons)) {
    const all = ofType([...media.tracks, ...media.undecodable], type).sort((a, b) => a.index - b.index);
    const omitted = all.filter((track) => !kept.includes(track));
    for (const [decodes, tracks] of Map.groupBy(omitted, (track) => media.tracks.includes(track))) {
      const names = listed(tracks.map((track) => `${all.indexOf(track) + 1}${labelOf(track)}`));
      const what = tracks.length > 1 ? `${type} tracks ${names} are` : `${type} track ${names} is`;
      const why = decodes ? reason : 'What is damaged, copy-protected or in an unsupported codec cannot be decoded.';
      task.warn('content_omitted', `The file's ${what} left out. ${why}`);
    }
  }
}

function labelOf({ tags }: Track): string {
  const label = tags.filename ?? tags.language;
  return label && label !== 'und' ? ` (${label.slice(0, 40)})` : '';
}

/** Which containers keep the mark, and for which projections, depends on FFmpeg's version. So the output is asked. */
export async function warnIfFlattened({ task }: Source, video: Track): Promise<void> {
  if (!isSpherical(video)) return;
  const isFilm = !['gif', 'png', 'jpg'].includes(task.target);
  if (isFilm && (await probeOutput(task)).tracks.some(isSpherical)) return;
  const advice = ['mp4', 'mkv', 'webm'].includes(task.target) ? '' : ' mp4, mkv and webm keep it.';
  task.warn('content_omitted', `The 360° view is lost, so the picture shows flat.${advice}`);
}
