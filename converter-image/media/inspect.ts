/** Everything that can refuse an input before the real work starts. */
import { ConversionFailure, type Task } from '../engine.ts';
import { isTrimmed, type Source, type Span } from './ffmpeg.ts';
import { inMilliseconds, pictureFacts } from './findings.ts';
import { measureDuration } from './packets.ts';
import { mainTrack, type Media, ofType, probe, type Track } from './probe.ts';
import { isTruncated } from './truncation.ts';

/** Players round the length that they show, and people type what they saw. */
const END_TOLERANCE_SECONDS = 0.5;

/** Gives the source and its main track of the type that the target needs. */
export async function inspect(task: Task, needs: 'audio' | 'video'): Promise<[Source, Track]> {
  const media = await probe(task);
  if (isTruncated(task.input, media.demuxer)) throw truncated();
  const track = mainTrack(media, needs);
  if (needs === 'video') checkPixels(task, media, track);
  const { trim_start: start = 0, trim_end: end } = task.params;
  const span = { start: Number(start), end: end === undefined ? undefined : Number(end) };
  if (media.duration === undefined || (isTrimmed(span) && (media.estimated || passesEnd(span, media.duration)))) {
    media.duration = (await measureDuration({ task, media })) ?? media.duration;
    media.estimated = media.duration === undefined;
  }
  if (media.duration !== undefined) checkSpan(span, media.duration);
  const source = { task, media, span };
  if (!media.estimated) task.describeInput({ durationSeconds: inMilliseconds(media.duration) });
  if (ofType(media.tracks, 'video').length > 0) task.describeInput(pictureFacts(source, mainTrack(media, 'video')));
  task.progress(0);
  return [source, track];
}

export function truncated(): ConversionFailure {
  const message = 'The file is incomplete: part of its content is missing or damaged. Copy or download it again.';
  return new ConversionFailure('invalid_input', message);
}

function checkPixels({ limits }: Task, media: Media, video: Track): void {
  const frames = media.demuxer === 'gif' ? (video.nb_frames ?? 1) : 1;
  if (video.width * video.height * frames <= limits.pixels) return;
  const what = frames > 1 ? `${frames} frames of ${video.width}×${video.height}` : `${video.width}×${video.height}`;
  throw new ConversionFailure('limit_exceeded', `The picture (${what}) is over the limit of ${limits.pixels} pixels.`);
}

function passesEnd({ start, end = 0 }: Span, duration: number): boolean {
  return start >= duration || end > duration + END_TOLERANCE_SECONDS;
}

function checkSpan(span: Span, duration: number): void {
  if (!passesEnd(span, duration)) return;
  const option = span.start >= duration ? `trim_start (${span.start})` : `trim_end (${span.end})`;
  const message = `${option} is past the end of the file, which lasts ${Number(duration.toFixed(2))} seconds.`;
  throw new ConversionFailure('invalid_option', message);
}
