/** What only a read through the whole file shows. Each read copies packets, and decodes next to nothing. */
import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { ffmpeg, type Source } from './ffmpeg.ts';
import { hasClock, type Track } from './probe.ts';
import { GAP_SECONDS } from './sound.ts';

const TRACED_CODECS = /^(h264|hevc|vp9|av1)$/;
/** The fields of those codecs' headers that give the picture its size and shape. */
const SHAPE_FIELD =
  /\s(pic_(?:width|height)_in_\w+|(?:max_)?frame_(?:width|height)_minus_1|frame_crop_\w+|conf_win_\w+|aspect_ratio_idc|sar_\w+)\s+[01]+ = (\d+)$/;
const SHOWN_SIZE = /^\[Parsed_showinfo.* (s):(\d+x\d+) /;

interface Timing {
  /** When the last packet ends, in seconds. */
  end: number;
  /** From each packet's start to the next one's. */
  steps: number[];
}

/** When the longest track ends. FFmpeg 7's own count follows the shortest. */
export async function measureDuration({ task, media }: Omit<Source, 'span'>): Promise<number | undefined> {
  const tracks = media.tracks.filter((track) => track.codec_type === 'audio' || track.codec_type === 'video');
  const path = join(task.directory, 'packets');
  const after = listingArgs(tracks, path);
  const { succeeded } = await ffmpeg({ task, media, span: { start: 0 } }, { after, share: [0, 0] });
  return (succeeded && Math.max(...(await readListing(path)).map(({ end }) => end), 0)) || undefined;
}

/** Sound with gaps, which many players close up, and pictures that change size, which they stretch. */
export async function findUneven(source: Source, tracks: Track[]): Promise<Track[]> {
  const sounds = tracks.filter((track) => track.codec_type === 'audio' && hasClock(source.media));
  const video = tracks.find((track) => track.codec_type === 'video');
  if (sounds.length === 0 && !video) return [];
  const path = join(source.task.directory, 'packets');
  const shape = new Map<string, string>();
  let changesShape = false;
  const { succeeded } = await ffmpeg(
    { ...source, task: { ...source.task, log() {} } },
    {
      before: ['-skip_frame:v', 'nokey'],
      after: [...(video ? shapeArgs(video) : []), ...(sounds.length > 0 ? listingArgs(sounds, path) : [])],
      share: [0, 0],
      onNotice(line) {
        const [, field, value] = SHAPE_FIELD.exec(line) ?? SHOWN_SIZE.exec(line) ?? [];
        if (!field || !value) return;
        changesShape ||= (shape.get(field) ?? value) !== value;
        shape.set(field, value);
      },
    },
  );
  const timings = succeeded && sounds.length > 0 ? await readListing(path) : [];
  return [...sounds.filter((_, at) => hasGap(timings[at]?.steps ?? [])), ...(video && changesShape ? [video] : [])];
}

/** A new size starts with a key frame. FFmpeg 5 cannot print VP8's headers, so those frames are decoded. */
function shapeArgs({ index, codec_name }: Track): string[] {
  const reading = TRACED_CODECS.test(codec_name)
    ? ['-c', 'copy', '-bsf', 'noise=amount=0:drop=not(key),trace_headers']
    : ['-vf', 'showinfo=checksum=0'];
  return ['-map', `0:${index}`, ...reading, '-f', 'null', '-'];
}

/** A packet's own duration proves nothing, as MP4 stretches it over the gap. */
function hasGap(steps: number[]): boolean {
  const sorted = Float64Array.from(steps).sort();
  return (sorted.at(-1) ?? 0) > (sorted[Math.floor(sorted.length / 2)] ?? 0) + GAP_SECONDS;
}

export function listingArgs(tracks: Track[], path: string): string[] {
  return [...tracks.flatMap((track) => ['-map', `0:${track.index}`]), '-c', 'copy', '-f', 'framecrc', path];
}

/** `#tb 0: 1/1000` gives a track's unit of time. A packet's line starts with its track, dts, pts and duration. */
export async function readListing(path: string): Promise<Timing[]> {
  const tracks: (Timing & { unit: number; last?: number })[] = [];
  for await (const line of createInterface({ input: createReadStream(path) })) {
    const [, above, below] = /^#tb \d+: (\d+)\/(\d+)$/.exec(line) ?? [];
    if (above) tracks.push({ unit: Number(above) / Number(below), end: 0, steps: [] });
    const [position = NaN, dts = 0, pts = 0, duration = 0] = line.split(',', 4).map(Number);
    const track = tracks[position];
    if (!track) continue;
    if (track.last !== undefined) track.steps.push((dts - track.last) * track.unit);
    track.last = dts;
    track.end = Math.max(track.end, (Math.max(dts, pts) + duration) * track.unit);
  }
  return tracks;
}
