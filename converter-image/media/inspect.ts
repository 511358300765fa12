/** Everything that can refuse an input before the real work starts. */
import { ConversionFailure, type Task } from '../engine.ts';
import { ffmpeg, isTrimmed, type Source, type Span } from './ffmpeg.ts';
import { mainTrack, type Media, probe, type Track } from './probe.ts';
import { isTruncated } from './truncation.ts';

/** Players round the length that they show, and people type what they saw. */
const END_TOLERANCE_SECONDS = 0.5;

/** Gives the source and its main track of the type that the target needs. */
export async function inspect(task: Task, needs: 'audio' | 'video'): Promise<[Source, Track]> {
  const media = await probe(task);
  if (await isTruncated(task.input, media.demuxer)) throw truncated();
  const track = mainTrack(media, needs);
  if (needs === 'video') checkPixels(task, media, track);
  const { trim_start: start = 0, trim_end: end } = task.params;
  const span = { start: Number(start), end: end === undefined ? undefined : Number(end) };
  if (media.duration === undefined || (isTrimmed(span) && (media.estimated || passesEnd(span, media.duration)))) {
    media.duration = await measureDuration(task, media);
    media.estimated = media.duration === undefined;
  }
  if (media.duration !== undefined) checkSpan(span, media.duration);
  if (media.undecodable.length > 0) task.log(`Tracks that nothing decodes: ${media.undecodable.join(', ')}`);
  task.progress(0);
  return [{ task, media, span }, track];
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

/** Reads through the file without decoding it. */
async function measureDuration(task: Task, media: Media): Promise<number | undefined> {
  const maps = media.tracks
    .filter((track) => track.codec_type === 'audio' || track.codec_type === 'video')
    .flatMap((track) => ['-map', `0:${track.index}`]);
  const after = [...maps, '-c', 'copy', '-f', 'null', '-'];
  const { succeeded, seconds } = await ffmpeg({ task, media, span: { start: 0 } }, { after, share: [0, 0] });
  return succeeded && seconds > 0 ? seconds : media.duration;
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
