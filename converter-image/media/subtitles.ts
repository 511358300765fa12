/** Which subtitles a container can hold, how they are written, and how they are cut to a span. */
import { join } from 'node:path';
import { endArgs, ffmpeg, isTrimmed, lengthOf, type Source, undecodable } from './ffmpeg.ts';
import { listingArgs, readListing } from './packets.ts';
import { ofType, type Track } from './probe.ts';

const TEXT = /^(subrip|ass|ssa|webvtt|mov_text|text)$/;
const IN_MATROSKA = /^(subrip|ass|ssa|webvtt|hdmv_pgs_subtitle|dvd_subtitle|dvb_subtitle)$/;

export interface Subtitles {
  /** In the source's order. */
  tracks: Track[];
  /** Those that are left out because nobody speaks in the span. */
  silent: Track[];
  /** The tracks that are read from a file of their own, and not from the source. */
  apart?: { path: string; tracks: Track[] };
}

export async function prepareSubtitles(source: Source): Promise<Subtitles> {
  const { media, span } = source;
  const tracks = ofType(media.tracks, 'subtitle').filter(
    (track) => TEXT.test(track.codec_name) || isCopied(source, track),
  );
  const encoded = tracks.filter((track) => !isCopied(source, track));
  if (!isTrimmed(span) || encoded.length === 0) return { tracks, silent: [] };
  const path = await trimApart(source, encoded);
  return path
    ? { tracks, silent: [], apart: { path, tracks: encoded } }
    : { tracks: tracks.filter((track) => isCopied(source, track)), silent: encoded };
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
  const listing = `${path}.txt`;
  const cutting = ['-bsf', trimming(source), '-map_chapters', '-1', ...endArgs(source.span)];
  const after = [
    tracks.flatMap((track) => ['-map', `0:${track.index}`]),
    ['-c', 'copy', ...cutting, '-f', source.media.demuxer === 'mov' ? 'mp4' : 'matroska', path],
    // FFmpeg does not always notice that it wrote nothing, and cannot open such a file.
    [...cutting, ...listingArgs(tracks, listing)],
  ].flat();
  if (!(await ffmpeg(source, { after, share: [0, 0] })).succeeded) throw undecodable();
  return (await readListing(listing)).some(({ end }) => end > 0) ? path : undefined;
}
