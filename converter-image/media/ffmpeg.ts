/** Runs FFmpeg over the input once, and says how far it got. */
import { ConversionFailure, Interruption, type Task } from '../engine.ts';
import { run } from '../run.ts';
import { type Media, openingArgs } from './probe.ts';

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
  /** A file that an earlier pass wrote. */
  secondInput?: string;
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
    // Packets of the default 4 KB cost more in handling than in decoding.
    media.demuxer === 'wav' ? ['-max_size', '65536'] : [],
    [...openingArgs(task), ...seekArgs(source), ...(pass.before ?? []), '-f', media.demuxer, '-i', task.input],
    pass.secondInput ? ['-i', pass.secondInput] : [],
    pass.after,
  ].flat();
  const { exitCode, stderr } = await run(task, 'ffmpeg', args, {
    onLine(line) {
      const [key, value] = line.split('=');
      if (key === 'frame') outcome.frames = Number(value);
      if (key !== 'out_time_us' || !(Number(value) > 0)) return;
      outcome.seconds = Number(value) / 1e6;
      if (length && to > from) task.progress(from + (to - from) * Math.min(1, outcome.seconds / length));
    },
    onErrorLine(line) {
      outcome.metErrors ||= line.includes('[error]');
      pass.onNotice?.(line);
    },
  });
  if (stderr.includes('No space left on device')) throw new Interruption('The work directory is full');
  return { ...outcome, succeeded: exitCode === 0 };
}

/**
 * Makes the span's start time zero. Reading starts earlier, at negative times, because a frame needs those before it
 * and only an indexed container seeks to a key frame. Seeking in a bare audio stream is a guess, so it is read through.
 */
function seekArgs({ media, span }: Source): string[] {
  if (span.start === 0) return [];
  const hasVideo = media.tracks.some((track) => track.codec_type === 'video' && !track.disposition.attached_pic);
  const indexed = ['mov', 'matroska', 'wav'].includes(media.demuxer);
  const lead = Math.min(span.start, indexed ? 2 : hasVideo ? 30 : Infinity);
  const seek = lead < span.start ? ['-noaccurate_seek', '-ss', (span.start - lead).toFixed(6)] : [];
  return [...seek, '-itsoffset', (-lead).toFixed(6)];
}

/** Output options that cut every track, and the chapters, to the span. */
export function spanArgs({ start, end }: Span): string[] {
  return [start > 0 ? ['-ss', '0'] : [], end === undefined ? [] : ['-t', (end - start).toFixed(6)]].flat();
}

/** The same cut as a filter, for a filter that must see nothing but the span. */
export function spanFilters(name: 'trim' | 'atrim', span: Span): string[] {
  if (!isTrimmed(span)) return [];
  return [`${name}=start=0${span.end === undefined ? '' : `:end=${(span.end - span.start).toFixed(6)}`}`];
}

export function undecodable(): ConversionFailure {
  return new ConversionFailure('invalid_input', 'The file cannot be decoded. It is damaged or copy-protected.');
}
