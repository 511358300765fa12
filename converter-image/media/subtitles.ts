/** Which subtitles a container can hold, how they are written, and how they are cut to a span. */
import { join } from 'node:path';
import { endArgs, ffmpeg, isTrimmed, lengthOf, type Source, undecodable } from './ffmpeg.ts';
import type { Track } from './probe.ts';

const TEXT = /^(subrip|ass|ssa|webvtt|mov_text|text)$/;
const IN_MATROSKA = /^(subrip|ass|ssa|webvtt|hdmv_pgs_subtitle|dvd_subtitle|dvb_subtitle)$/;

export interface Subtitles {
  /** In the source's order. */
  tracks: Track[];
  /** The tracks that are read from a file of their own, and not from the source. */
  apart?: { path: string; tracks: Track[] };
}

export async function prepareSubtitles(source: Source): Promise<Subtitles> {
  const { task, media, span } = source;
  const tracks = media.tracks.filter((track) => {
    if (track.codec_type !== 'subtitle') return false;
    const fits = TEXT.test(track.codec_name) || isCopied(source, track);
    if (!fits) task.log(`Track ${track.index} is left out: ${task.target} cannot hold ${track.codec_name}`);
    return fits;
  });
  const encoded = tracks.filter((track) => !isCopied(source, track));
  if (!isTrimmed(span) || encoded.length === 0) return { tracks };
  const path = await trimApart(source, encoded);
  return path
    ? { tracks, apart: { path, tracks: encoded } }
    : { tracks: tracks.filter((track) => isCopied(source, track)) };
}

export function subtitleArgs(source: Source, track: Track, position: number): string[] {
  const { task, span } = source;
  const codec = `-c:${position}`;
  if (isCopied(source, track))
    return [codec, 'copy', ...(isTrimmed(span) ? [`-bsf:${position}`, trimming(source)] : [])];
  if (task.target === 'webm') return [codec, 'webvtt'];
  if (task.target === 'mkv') return [codec, 'srt'];
  // Counted in the default microseconds, a pause of 36 minutes overflows and pulls every later subtitle forward.
  return [codec, 'mov_text', `-time_base:${position}`, '1/250000'];
}

function isCopied({ task }: Source, track: Track): boolean {
  return task.target === 'mkv' && IN_MATROSKA.test(track.codec_name);
}

/** Drops the subtitles before the span and shortens those that cross its ends, or the film would last as they do. */
function trimming(source: Source): string {
  const end = (lengthOf(source) ?? 1e9).toFixed(6);
  const drop = String.raw`noise=amount=0:drop=lt(pts\,0)*lte(pts+duration\,0)`;
  return String.raw`${drop},setts=ts=max(PTS\,0):duration=max(0\,min(PTS+DURATION\,${end}/TB)-max(PTS\,0))`;
}

/** After an encoder, `trimming` is told the wrong unit of time, so it works on a copy first. Nothing if none is left. */
async function trimApart(source: Source, tracks: Track[]): Promise<string | undefined> {
  const path = join(source.task.directory, 'subtitles');
  const after = [
    tracks.flatMap((track) => ['-map', `0:${track.index}`]),
    ['-c', 'copy', '-bsf', trimming(source), '-map_chapters', '-1', ...endArgs(source.span)],
    ['-f', source.media.demuxer === 'mov' ? 'mp4' : 'matroska', path],
  ].flat();
  const { succeeded, isEmpty } = await ffmpeg(source, { after, share: [0, 0] });
  if (!succeeded) throw undecodable();
  return isEmpty ? undefined : path;
}
