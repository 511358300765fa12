/** Asks ffprobe what a file holds. */
import { z } from 'zod';
import { ConversionFailure, type Task } from '../engine.ts';
import { run } from '../run.ts';

/** Only demuxers that read one file. Playlists (hls, concat, dash) would open whatever they name. */
const DEMUXERS =
  'mp3,wav,w64,ogg,flac,aac,loas,aiff,amr,caf,ac3,eac3,mov,matroska,asf,avi,mpeg,mpegvideo,mpegts,flv,gif';

/** These have no complete list of tracks, so one that starts late is found only by reading on. */
const UNLISTED_TRACKS = new Set(['mpeg', 'ts', 'flv']);

const Figure = z.coerce.number().positive().optional().catch(undefined);
const Ratio = z
  .string()
  .transform((text) => text.split(/[/:]/).map(Number))
  .transform(([above = 0, below = 0]) => (above > 0 && below > 0 ? above / below : undefined))
  .optional();
const Tags = z
  .record(z.string(), z.string())
  .transform((tags) => Object.fromEntries(Object.entries(tags).map(([key, value]) => [key.toLowerCase(), value])))
  .default({});

const Track = z.object({
  index: z.number(),
  codec_type: z.string().default('data'),
  codec_name: z.string().default('unknown'),
  start_time: z.coerce.number().optional().catch(undefined),
  duration: Figure,
  nb_frames: Figure,
  bit_rate: Figure,
  disposition: z.record(z.string(), z.number()).default({}),
  tags: Tags,

  channels: z.number().default(0),
  channel_layout: z.string().optional(),
  sample_rate: z.coerce.number().default(0),
  sample_fmt: z.string().default(''),
  bits_per_raw_sample: Figure,

  width: z.number().default(0),
  height: z.number().default(0),
  pix_fmt: z.string().default(''),
  sample_aspect_ratio: Ratio,
  r_frame_rate: Ratio,
  avg_frame_rate: Ratio,
  field_order: z.string().optional(),
  color_space: z.string().optional(),
  color_transfer: z.string().optional(),
  color_primaries: z.string().optional(),
  side_data_list: z
    .array(
      z.object({
        rotation: z.number().optional(),
        displaymatrix: z.string().optional(),
        projection: z.string().optional(),
      }),
    )
    .default([]),
});
export type Track = z.infer<typeof Track>;

const Report = z.object({
  streams: z.array(Track),
  format: z.object({
    format_name: z.string(),
    start_time: Track.shape.start_time,
    duration: Figure,
    bit_rate: Figure,
    tags: Tags,
  }),
});

export interface Media {
  /** FFmpeg's name for the container: `mov` stands for the whole MP4 family. */
  demuxer: string;
  /** The container's clock when its first track starts. FFmpeg counts from there. */
  start: number;
  /** In seconds. Recordings that were written as a stream have none. */
  duration?: number;
  /** The duration comes from the size and the first frames' bitrate, and may be far off. */
  estimated: boolean;
  /** Those that can be used: a track that nothing decodes is not among them. */
  tracks: Track[];
  undecodable: Track[];
  tags: Record<string, string>;
}

/** How both programs must open the input, so that they see the same tracks and nothing else. */
export function openingArgs(task: Task): string[] {
  return [
    ['-protocol_whitelist', 'file', '-format_whitelist', DEMUXERS],
    UNLISTED_TRACKS.has(task.source) ? ['-analyzeduration', '30M', '-probesize', '50M'] : [],
  ].flat();
}

export async function probe(task: Task): Promise<Media> {
  const unsupported = new Set<number>();
  let estimated = false;
  const args = ['-v', 'warning', ...openingArgs(task), '-show_streams', '-show_format', '-of', 'json', task.input];
  const { exitCode, stdout } = await run(task, 'ffprobe', args, {
    timeoutMs: 120_000,
    onErrorLine(line) {
      estimated ||= line.includes('Estimating duration from bitrate');
      const index = /Unsupported codec with id \d+ for input stream (\d+)/.exec(line)?.[1];
      if (index) unsupported.add(Number(index));
    },
  });
  if (exitCode !== 0) {
    const message = `The file cannot be read as ${task.source}. It is damaged, incomplete or of another type.`;
    throw new ConversionFailure('invalid_input', message);
  }
  const { streams, format } = Report.parse(JSON.parse(stdout));
  const tracks = streams.filter((track) => isUsable(track, !unsupported.has(track.index)));
  const alone = streams.length === 1 ? format.bit_rate : undefined;
  return {
    demuxer: format.format_name.replace(/,.*/, ''),
    start: format.start_time ?? 0,
    duration: format.duration,
    estimated,
    tracks: tracks.map((track) => ({ ...track, bit_rate: track.bit_rate ?? Figure.parse(track.tags.bps) ?? alone })),
    undecodable: streams.filter((track) => !tracks.includes(track)),
    tags: format.tags,
  };
}

export function probeOutput(task: Task): Promise<Media> {
  return probe({ ...task, source: task.target, input: task.output });
}

function isUsable(track: Track, hasDecoder: boolean): boolean {
  if (track.codec_type === 'audio') return hasDecoder && track.channels > 0 && track.sample_rate > 0;
  if (track.codec_type === 'video') return hasDecoder && track.width > 0 && track.pix_fmt !== '';
  return hasDecoder || track.codec_type === 'attachment';
}

/** Cover art and chapter thumbnails are not video. */
export function ofType(tracks: Track[], type: string): Track[] {
  return tracks.filter(
    ({ codec_type, disposition }) => codec_type === type && !disposition.attached_pic && !disposition.timed_thumbnails,
  );
}

/** The track that a player would choose. */
export function mainTrack(media: Media, type: 'audio' | 'video'): Track {
  const tracks = ofType(media.tracks, type);
  const track = tracks.find(({ disposition }) => disposition.default) ?? tracks[0];
  if (track) return track;
  const message =
    ofType(media.undecodable, type).length > 0
      ? `The file's ${type} cannot be decoded. It is damaged, copy-protected or in an unsupported codec.`
      : `The file has no ${type} track.`;
  throw new ConversionFailure('invalid_input', message);
}

/** Whether packets carry times of their own. In a bare audio file, each simply follows the last. */
export function hasClock({ demuxer }: Media): boolean {
  return ['mov', 'matroska', 'mpegts', 'mpeg', 'flv', 'asf', 'avi', 'ogg'].includes(demuxer);
}

export function isSpherical({ side_data_list }: Track): boolean {
  return side_data_list.some(({ projection }) => projection !== undefined);
}

/** How long after the file's start the track starts, in seconds. */
export function delayOf(media: Media, track: Track): number {
  return (track.start_time ?? media.start) - media.start;
}

/** When the track ends, if the file says. Matroska keeps that in a tag, like `00:01:02.500000000`. */
export function endOf(media: Media, track: Track): number | undefined {
  if (track.duration) return delayOf(media, track) + track.duration;
  return track.tags.duration?.split(':').reduce((seconds, part) => seconds * 60 + Number(part), 0) || undefined;
}

/** Whether an MP4 edit list hides part of the track. A copy would bring that part back. */
export function isEdited(media: Media, track: Track): boolean {
  const rate = track.codec_name === 'aac' ? track.sample_rate / 1024 : track.avg_frame_rate;
  if (media.demuxer !== 'mov' || !rate || !track.nb_frames || !track.duration) return false;
  // AAC encoders start with up to three frames of silence, which an edit list hides too.
  const slack = track.codec_name === 'aac' ? 4.5 : 1.5;
  return track.nb_frames - track.duration * rate > slack;
}
