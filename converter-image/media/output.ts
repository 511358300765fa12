/** Writes the output and confirms it. Starting ffprobe again would take as long as a whole stream copy does. */
import { stat } from 'node:fs/promises';
import type { FormatName } from '../../core/catalog/formats.ts';
import { headOf } from '../bytes.ts';
import { ConversionFailure, type Task } from '../engine.ts';
import { endArgs, ffmpeg, isTrimmed, lengthOf, type Outcome, type Pass, type Source, undecodable } from './ffmpeg.ts';
import { truncated } from './inspect.ts';
import { findUneven } from './packets.ts';
import { endOf, type Track } from './probe.ts';

const FASTSTART = ['-movflags', '+faststart'];

/** Each target's muxer, and how a file of that type starts, in hexadecimal. */
const CONTAINERS: Partial<Record<FormatName, { muxer: string[]; starts: RegExp }>> = {
  // Windows reads no ID3 tag newer than 2.3.
  mp3: { muxer: ['mp3', '-id3v2_version', '3'], starts: /^(494433|ff[ef])/ },
  wav: { muxer: ['wav'], starts: /^(52494646|52463634).{8}57415645/ },
  ogg: { muxer: ['ogg'], starts: /^4f676753.*766f72626973/ },
  opus: { muxer: ['opus'], starts: /^4f676753.*4f70757348656164/ },
  flac: { muxer: ['flac'], starts: /^664c6143/ },
  aac: { muxer: ['adts'], starts: /^(494433|fff)/ },
  m4a: { muxer: ['ipod', ...FASTSTART], starts: /^.{8}667479704d3441/ },
  mp4: { muxer: ['mp4', ...FASTSTART], starts: /^.{8}66747970/ },
  mov: { muxer: ['mov', ...FASTSTART], starts: /^.{8}667479707174/ },
  mkv: { muxer: ['matroska'], starts: /^1a45dfa3.*6d6174726f736b61/ },
  webm: { muxer: ['webm'], starts: /^1a45dfa3.*7765626d/ },
  gif: { muxer: ['gif'], starts: /^47494638/ },
  png: { muxer: ['image2', '-update', '1'], starts: /^89504e47/ },
  jpg: { muxer: ['image2', '-update', '1'], starts: /^ffd8ff/ },
  webp: { muxer: ['image2', '-update', '1'], starts: /^52494646.{8}57454250/ },
};

/** Writes `task.output`. `pass.after` holds the tracks and codecs, and may override the muxer's options. */
export async function write(source: Source, pass: Pass, secondOutput: string[] = []): Promise<Outcome> {
  const { task } = source;
  const after = [
    ['-f', ...(CONTAINERS[task.target]?.muxer ?? []), '-fflags', '+bitexact', '-threads', String(task.threads)],
    ['-fs', String(task.limits.outputBytes + 1), '-max_muxing_queue_size', '4096', ...endArgs(source.span)],
    pass.after,
    task.output,
    secondOutput,
  ].flat();
  const outcome = await ffmpeg(source, { ...pass, after });
  if (outcome.succeeded) checkSize(task, (await stat(task.output).catch(() => undefined))?.size ?? 0);
  return outcome;
}

/**
 * Writes with `copies` copied, and gives those of them that must be encoded after all. Few files have any, so the
 * search runs beside the copy and not ahead of it.
 */
export async function writeCopying(source: Source, pass: Pass, copies: Track[]): Promise<[Outcome, Track[]]> {
  const both = [write(source, pass), findUneven(source, copies)] as const;
  await Promise.allSettled(both);
  return Promise.all(both);
}

export function checkSize({ limits }: Task, bytes: number): void {
  if (bytes <= limits.outputBytes) return;
  const message = `The result would be over the limit of ${limits.outputBytes} bytes. Trim it, or choose a smaller format.`;
  throw new ConversionFailure('limit_exceeded', message);
}

export function holdsContent(outcome: Outcome, track: Track): boolean {
  return outcome.succeeded && (track.codec_type === 'video' ? outcome.frames : outcome.seconds) > 0;
}

/** Throws unless the output is of the target's type and holds something of `track`. */
export function confirm(source: Source, track: Track, outcome: Outcome): void {
  const { task, span } = source;
  if (!holdsContent(outcome, track)) {
    if (!outcome.succeeded || outcome.metErrors || !isTrimmed(span)) throw undecodable();
    throw new ConversionFailure('invalid_option', `The file has no ${track.codec_type} at the time that was chosen.`);
  }
  const head = headOf(task.output, 64).toString('hex');
  if (!CONTAINERS[task.target]?.starts.test(head)) throw new Error(`FFmpeg wrote no ${task.target}: it starts ${head}`);
}

/**
 * Finds what the container's structure does not show: a cut FLAC, or a download whose end is still zeros.
 * A wrong duration alone is harmless, and so is an error alone.
 */
export function confirmComplete(source: Source, track: Track, outcome: Outcome): void {
  const { media, span } = source;
  if (!outcome.metErrors || media.estimated || !['flac', 'mov', 'matroska', 'wav'].includes(media.demuxer)) return;
  const trackEnd = endOf(media, track) ?? (media.tracks.length === 1 ? media.duration : undefined);
  const expected = Math.min(lengthOf(source) ?? 0, (trackEnd ?? 0) - span.start);
  const tolerance = media.demuxer === 'flac' ? Math.max(0.2, expected * 0.01) : Math.max(1, expected * 0.05);
  if (outcome.seconds < expected - tolerance) throw truncated();
}
