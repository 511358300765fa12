import type { AudioTarget } from '../../core/catalog/media.ts';
import { headOf, tailOf } from '../bytes.ts';
import type { Task } from '../engine.ts';
import { prepareCovers } from './cover.ts';
import {
  ffmpeg,
  isTrimmed,
  lengthOf,
  type Outcome,
  type Pass,
  type Source,
  spanFilters,
  undecodable,
} from './ffmpeg.ts';
import { inMilliseconds, warnOfOmitted } from './findings.ts';
import { inspect } from './inspect.ts';
import { metadataArgs } from './metadata.ts';
import { monoFilters } from './mono.ts';
import { checkSize, confirm, confirmComplete, holdsContent, write, writeCopying } from './output.ts';
import { delayOf, hasClock, isEdited, probeOutput, type Track } from './probe.ts';
import {
  depthOf,
  encoderArgs,
  FILL_GAPS,
  GAP_SECONDS,
  LIMITER,
  planSound,
  type Sound,
  type SoundCodec,
  wantedBitrate,
} from './sound.ts';

const CODECS: Record<AudioTarget, SoundCodec> = {
  mp3: 'mp3',
  wav: 'pcm',
  ogg: 'vorbis',
  opus: 'opus',
  flac: 'flac',
  aac: 'aac',
  m4a: 'aac',
};

/**
 * Given no times, the encoder counts samples. A filter could not: it starts afresh when a broadcast switches from
 * stereo to 5.1.
 */
const FORGET_TIMES = 'asetpts=NAN';
/** Where a faulty clock goes back, filling gaps would drop sound to follow it. */
const NEVER_BACK = "asetpts='max(T,STARTT+N/SR)/TB'";

const TARGET_LUFS = -16;
/** What ebur128 reports when nothing was loud enough to measure. */
const SILENCE_LUFS = -70;
const MEASURING_SHARE = 0.2;

export function isAudioTarget(target: string): target is AudioTarget {
  return target in CODECS;
}

export async function toAudio(task: Task, target: AudioTarget): Promise<void> {
  const [source, track] = await inspect(task, 'audio');
  const sound = planSound(track, CODECS[target], task.params);
  const covers = await prepareCovers(source, { inputs: 1, tracks: 1 });
  const pass = (codec: string[]): Pass => ({
    covers: covers.inputs,
    after: [
      ['-map', `0:${track.index}`, ...codec, ...metadataArgs(source, [track]), ...covers.after],
      target === 'wav' ? wavArgs(source, track, sound) : [],
    ].flat(),
  });
  const copies = canCopy(source, track, CODECS[target], sound) && !isChained(source);
  const outcome =
    (copies && (await copy(source, track, pass(['-c:0', 'copy'])))) ||
    (await encode(source, track, sound, (filters) => pass(encoderArgs(sound, filters, 0))));
  confirmComplete(source, track, outcome);
  confirm(source, track, outcome);
  warnOfOmitted(source, [track], { audio: `${target} holds one track, and mkv all of them.` });
  const durationSeconds = inMilliseconds(outcome.seconds);
  task.describeOutput({ durationSeconds });
  if (source.media.estimated && !isTrimmed(source.span)) task.describeInput({ durationSeconds });
}

/** Nothing if the copy would not do. */
async function copy(source: Source, track: Track, pass: Pass): Promise<Outcome | undefined> {
  const [written, uneven] = await writeCopying(source, pass, [track]);
  const outcome = await timed(source, pass, written);
  return uneven.length === 0 && holdsContent(outcome, track) && keepsLength(source, track, outcome)
    ? outcome
    : undefined;
}

async function encode(
  source: Source,
  track: Track,
  sound: Sound,
  passOf: (filters: string[]) => Pass,
): Promise<Outcome> {
  const { normalize } = source.task.params;
  const filters = timeFilters(source, track);
  filters.push(...(await monoFilters(source, track, filters)), ...sound.filters);
  if (normalize) filters.push(...(await normalizingFilters(source, track, filters)));
  const pass = passOf([...filters, FORGET_TIMES]);
  return timed(source, pass, await write(source, { ...pass, share: [normalize ? MEASURING_SHARE : 0, 1] }));
}

/** FFmpeg 7 reports the time of the shortest track, which is the cover. */
async function timed({ task }: Source, { covers = [] }: Pass, outcome: Outcome): Promise<Outcome> {
  if (covers.length === 0 || !outcome.succeeded) return outcome;
  return { ...outcome, seconds: (await probeOutput(task)).duration ?? 0 };
}

/** Cuts the track to the span, with silence wherever a player has no sound to play. */
function timeFilters({ media, span }: Source, track: Track): string[] {
  const cut = spanFilters('atrim', span);
  if (!hasClock(media)) return cut;
  const delay = delayOf(media, track) - span.start;
  // Filters that start afresh midway must not fill in all the time before them.
  const lead = [`asetpts='PTS-STARTPTS*gt(STARTT,${(delay + 0.5).toFixed(3)})'`, `${FILL_GAPS}:first_pts=0`];
  return [NEVER_BACK, FILL_GAPS, ...cut, ...(delay > GAP_SECONDS ? lead : [])];
}

/** Encoding again at the same bitrate or a higher one could only lose quality. Lossless targets lose none. */
function canCopy({ task, media, span }: Source, track: Track, codec: SoundCodec, sound: Sound): boolean {
  const { params } = task;
  if (track.codec_name !== codec || codec === 'flac' || isEdited(media, track)) return false;
  if (delayOf(media, track) > GAP_SECONDS && hasClock(media)) return false;
  if (isTrimmed(span) || params.normalize || params.bitrate !== undefined) return false;
  if (sound.channels !== track.channels || sound.sampleRate !== track.sample_rate) return false;
  const kbps = track.bit_rate ? track.bit_rate / 1000 : 64 * track.channels;
  return kbps <= wantedBitrate(params, track.channels) * 1.1;
}

/** A copy inherits its source's timestamps, which may be wrong. */
function keepsLength({ media }: Source, track: Track, { seconds }: Outcome): boolean {
  return media.estimated || Math.abs(seconds - (track.duration ?? media.duration ?? seconds)) < 1;
}

/** In a recording of Ogg radio, each song has a serial number and headers of its own, which a copy would lose. */
function isChained({ task, media }: Source): boolean {
  if (media.demuxer !== 'ogg') return false;
  const serial = headOf(task.input, 18).subarray(14);
  const tail = tailOf(task.input, 65_536);
  const lastPage = tail.subarray(tail.lastIndexOf('OggS\0'));
  return !lastPage.subarray(14, 18).equals(serial);
}

/** A WAV's size is known ahead. Past 4 GiB it needs the RF64 header, which not every program reads. */
function wavArgs(source: Source, track: Track, sound: Sound): string[] {
  const bytes = ((lengthOf(source) ?? 0) * sound.sampleRate * sound.channels * depthOf(track)) / 8;
  if (!source.media.estimated) checkSize(source.task, bytes);
  return bytes > 2 ** 30 ? ['-rf64', 'auto'] : [];
}

/** Measures first and then applies one gain. In a single pass, loudnorm would squeeze the dynamics and resample. */
async function normalizingFilters(source: Source, track: Track, filters: string[]): Promise<string[]> {
  let loudness = SILENCE_LUFS;
  // The meter needs 0.4 s of sound.
  const meter = [...filters, 'apad=whole_dur=0.5', 'ebur128=framelog=verbose'].join(',');
  const { succeeded } = await ffmpeg(
    // At this level of detail FFmpeg prints the tags, which do not belong in the operator's log.
    { ...source, task: { ...source.task, log() {} } },
    {
      after: ['-map', `0:${track.index}`, '-filter:a', meter, '-f', 'null', '-'],
      share: [0, MEASURING_SHARE],
      onNotice: (line) => (loudness = Number(/^\s+I:\s+(-?[\d.]+) LUFS$/.exec(line)?.[1] ?? loudness)),
    },
  );
  if (!succeeded) throw undecodable();
  return loudness > SILENCE_LUFS ? [`volume=${(TARGET_LUFS - loudness).toFixed(1)}dB`, LIMITER] : [];
}
