/** Runs FFmpeg over the input once, and says how far it got. */
import { ConversionFailure, Interruption, type Task } from '../engine.ts';
import { run } from '../run.ts';
import { type Media, openingArgs } from './probe.ts';

/** FFmpeg's exit code when over two thirds of the packets did not decode. */
const MOSTLY_ERRORS = 69;

/** The part of the source to convert, in seconds. */
export interface Span {
  start: number;
  end?: number;
}

/** A task whose input has passed inspection. */
export interface Source {
  task: Task;
  media: Media;
  span: Span;
}

export interface Pass {
  /** Options for the task's input. */
  before?: string[];
  /** Files that earlier passes wrote. */
  secondInput?: string;
  covers?: string[];
  /** The output's frames a second. FFmpeg 7 reports the time of the track that lags most, even a subtitle's. */
  rate?: number;
  /** Everything after the inputs, the output's name included. */
  after: string[];
  /** The stretch of the conversion's progress that this pass makes up. */
  share?: [number, number];
  /** Sees FFmpeg's notices, where filters print what they measured. */
  onNotice?(line: string): void;
}

export interface Outcome {
  succeeded: boolean;
  /** How much was written. */
  seconds: number;
  frames: number;
  /** The demuxer or a decoder met data that it could not use. */
  metErrors: boolean;
}

export function isTrimmed({ start, end }: Span): boolean {
  return start > 0 || end !== undefined;
}

export function lengthOf({ media, span }: Source): number | undefined {
  const end = span.end ?? media.duration;
  return end === undefined ? undefined : end - span.start;
}

export async function ffmpeg(source: Source, pass: Pass): Promise<Outcome> {
  const { task, media } = source;
  const [from, to] = pass.share ?? [0, 1];
  const length = lengthOf(source);
  const outcome = { seconds: 0, frames: 0, metErrors: false };
  const threads = String(task.threads);
  const args = [
    ['-nostdin', '-y', '-hide_banner', '-nostats', '-progress', 'pipe:1'],
    ['-loglevel', pass.onNotice ? 'level+info' : 'level+warning'],
    ['-filter_threads', threads, '-filter_complex_threads', threads, '-threads', threads],
    // Packets of the default 4 KB cost more in handling than in decoding. The search for DTS that poses as PCM
    // is counted in packets, and stays at the 128 KB that ffprobe saw.
    media.demuxer === 'wav' ? ['-max_size', '65536', '-max_probe_packets', '2'] : [],
    [...openingArgs(task), ...seekArgs(source), ...(pass.before ?? []), '-f', media.demuxer, '-i', task.input],
    // Without these, its times would be shifted so that it starts at zero.
    pass.secondInput ? ['-seek_timestamp', '1', '-ss', '0', '-i', pass.secondInput] : [],
    (pass.covers ?? []).flatMap((path) => ['-i', path]),
    pass.after,
  ].flat();
  const { exitCode, stderr } = await run(task, 'ffmpeg', args, {
    onLine(line) {
      const [key, value] = line.split('=');
      if (key === 'frame') outcome.frames = Number(value);
      if (key !== 'out_time_us') return;
      outcome.seconds = Math.max(outcome.seconds, Number(value) / 1e6 || 0, outcome.frames / (pass.rate ?? Infinity));
      if (length && to > from) task.progress(from + (to - from) * Math.min(1, outcome.seconds / length));
    },
    onErrorLine(line) {
      outcome.metErrors ||= line.includes('[error]');
      pass.onNotice?.(line);
    },
  });
  if (stderr.includes('No space left on device')) throw new Interruption('The work directory is full');
  // Some recorders pad their sound with empty packets, and FFmpeg counts each as an error.
  const soundIsWhole = outcome.frames === 0 && outcome.seconds > 0.9 * (length ?? Infinity);
  const succeeded = exitCode === 0 || (exitCode === MOSTLY_ERRORS && soundIsWhole);
  return { ...outcome, succeeded };
}

/**
 * Makes the span's start time zero. Reading starts earlier, at negative times, because a frame needs those before it
 * and only an indexed container seeks to a key frame. Seeking in a bare audio stream is a guess, so it is read through.
 */
function seekArgs({ media, span }: Source): string[] {
  if (span.start === 0) return [];
  const seek = Math.max(0, span.start - leadSeconds(media));
  const lead = span.start - seek;
  return [
    seek > 0 ? ['-noaccurate_seek', '-ss', seek.toFixed(6)] : [],
    // In MPEG and Ogg streams, FFmpeg would take an offset of over 10 s for a broken clock, and undo it.
    ['-itsoffset', (-lead).toFixed(6), '-dts_delta_threshold', (lead + 20).toFixed(6)],
  ].flat();
}

function leadSeconds({ demuxer, tracks }: Media): number {
  const has = (type: string): boolean =>
    tracks.some((each) => each.codec_type === type && !each.disposition.attached_pic);
  // A subtitle may have been showing for some time.
  if (['mov', 'matroska', 'wav'].includes(demuxer)) return has('subtitle') ? 10 : 2;
  return has('video') && demuxer !== 'gif' ? 30 : Infinity;
}

/** Ends the output, and its chapters, with the span. Each track must drop what comes before time zero itself. */
export function endArgs({ start, end }: Span): string[] {
  return end === undefined ? [] : ['-t', (end - start).toFixed(6)];
}

/** Cuts a track to the span, ahead of filters that must see nothing else. */
export function spanFilters(name: 'trim' | 'atrim', span: Span): string[] {
  if (!isTrimmed(span)) return [];
  return [`${name}=start=0${span.end === undefined ? '' : `:end=${(span.end - span.start).toFixed(6)}`}`];
}

export function undecodable(): ConversionFailure {
  return new ConversionFailure('invalid_input', 'The file cannot be decoded. It is damaged or copy-protected.');
}
