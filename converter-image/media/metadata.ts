/** Which tags reach the output. Chapters always do: they are part of the content. */
import type { Source } from './ffmpeg.ts';
import type { Track } from './probe.ts';

/** These describe the source's container or encoding, and would be false of the output. */
const TECHNICAL =
  /^(major_brand|minor_version|compatible_brands|encoder|duration|itunsmpb|(bps|number_of_|_statistics_).*)$/;
const LOUDNESS = /^(replaygain_|r128_|itunnorm)/;

/** What MP4 has atoms for. Any other tag needs QuickTime's free-form keys, which fewer players show. */
const MP4_TAGS = new Set(
  'title artist album_artist album composer date comment genre copyright grouping lyrics description synopsis show episode_id network keywords track disc creation_time location location-eng'.split(
    ' ',
  ),
);

/** `tracks` are the source's tracks in the order of the output's. */
export function metadataArgs(source: Source, tracks: Track[]): string[] {
  if (source.task.preserveMetadata) return keepingArgs(source, tracks);
  const kept = tracks.flatMap((track, position) =>
    essentialTags(track, tracks).flatMap((key) => {
      const value = track.tags[key]?.slice(0, 255);
      return value ? [`-metadata:s:${position}`, `${key}=${value}`] : [];
    }),
  );
  return ['-map_metadata:g', '-1', '-map_metadata:s', '-1', ...kept];
}

/** What a player needs to show a track, or to let the viewer choose between several. */
function essentialTags(track: Track, tracks: Track[]): string[] {
  if (track.codec_type === 'attachment') return ['filename', 'mimetype'];
  if (track.codec_type === 'video') return [];
  const hasRivals = tracks.some((other) => other !== track && other.codec_type === track.codec_type);
  return hasRivals ? ['language', 'title'] : ['language'];
}

function keepingArgs({ task, media }: Source, tracks: Track[]): string[] {
  // Ogg keeps a song's tags on its track, and every other format on the file.
  const holder = media.demuxer === 'ogg' ? tracks[0] : undefined;
  const tags = holder?.tags ?? media.tags;
  const isStale = (key: string): boolean => TECHNICAL.test(key) || (!!task.params.normalize && LOUDNESS.test(key));
  const erase = (scope: string, from: Track['tags']): string[] =>
    Object.keys(from)
      .filter((key) => isStale(key) && /^[\w-]{1,64}$/.test(key))
      .flatMap((key) => [scope, `${key}=`]);
  // A file with free-form keys has no place for a cover.
  const hasCover = task.target === 'mp4' && media.tracks.some((track) => track.disposition.attached_pic);
  const needsKeys = !hasCover && Object.keys(tags).some((key) => !isStale(key) && !MP4_TAGS.has(key));
  return [
    ['-map_metadata:g', holder ? `0:s:${holder.index}` : '0:g', ...erase('-metadata', tags)],
    tracks.flatMap((track, position) => [
      `-map_metadata:s:${position}`,
      `0:s:${track.index}`,
      ...erase(`-metadata:s:${position}`, track.tags),
    ]),
    task.target === 'aac' ? ['-write_id3v2', '1'] : [],
    needsKeys && ['mp4', 'mov'].includes(task.target) ? ['-movflags', '+faststart+use_metadata_tags'] : [],
  ].flat();
}
