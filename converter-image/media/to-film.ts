/** Video to mp4, mov, mkv or webm, with every track that the target can hold. */
import { headOf } from '../bytes.ts';
import type { Task } from '../engine.ts';
import { type CoverArgs, prepareCovers } from './cover.ts';
import { isTrimmed, type Outcome, type Pass, type Source, spanFilters } from './ffmpeg.ts';
import { spanSeconds, warnIfFlattened, warnOfOmitted } from './findings.ts';
import { inspect } from './inspect.ts';
import { metadataArgs } from './metadata.ts';
import { confirm, confirmComplete, holdsContent, write, writeCopying } from './output.ts';
import { findUneven } from './packets.ts';
import * as picture from './picture.ts';
import { isEdited, isSpherical, ofType, type Track } from './probe.ts';
import { encoderArgs, FILL_GAPS, planSound } from './sound.ts';
import { prepareSubtitles, subtitleArgs, type Subtitles } from './subtitles.ts';

interface Container {
  /** Codecs that play wherever the container does. */
  common: RegExp;
  /** Further codecs that it can hold. */
  rare?: RegExp;
  keepsRotation: boolean;
}

const CONTAINERS = {
  mp4: { common: /^(h264|aac)$/, rare: /^(hevc|av1|mp3|e?ac3|alac)$/, keepsRotation: true },
  mov: {
    common: /^(h264|aac)$/,
    rare: /^(hevc|e?ac3|alac|pcm_s(16|24).e)$/,
    keepsRotation: true,
  },
  webm: { common: /^(vp8|vp9|av1|opus|vorbis)$/, keepsRotation: false },
  mkv: {
    common: /^(h264|hevc|vp8|vp9|av1|aac|mp[23]|opus|vorbis|flac|alac|e?ac3|dts|truehd|pcm_s(16|24|32).e)$/,
    keepsRotation: false,
  },
} satisfies Record<string, Container>;
type FilmTarget = keyof typeof CONTAINERS;

/** AVI, ASF and MPEG program streams do not give every frame its time, which a copy needs. */
const TIMED_DEMUXERS = new Set(['mov', 'matroska', 'mpegts', 'flv']);
/** Counts whole ticks at 24, 25, 30 and 60 frames a second, and at their NTSC rates. */
const TIME_BASE = '1/120000';

interface Film extends Source {
  target: FilmTarget;
  video: Track;
  /** The other tracks to keep. */
  others: Track[];
  subtitles: Subtitles;
  covers: CoverArgs;
}

export function isFilmTarget(target: string): target is FilmTarget {
  return target in CONTAINERS;
}

export async function toFilm(task: Task, target: FilmTarget): Promise<void> {
  const [source, video] = await inspect(task, 'video');
  const subtitles = await prepareSubtitles(source);
  const others = chooseOthers(source, subtitles.tracks);
  const covers = await prepareCovers(source, { inputs: subtitles.apart ? 2 : 1, tracks: 1 + others.length });
  const film = { ...source, target, video, subtitles, others, covers };
  const [outcome, copiedVideo] = await writeFilm(film);
  confirmComplete(film, video, outcome);
  confirm(film, video, outcome);
  describe(film, outcome, copiedVideo);
  warnOfOmitted(film, [video, ...others, ...subtitles.silent], {
    video: 'Only the main picture is converted.',
    ...(!task.params.mute && { audio: '' }),
    subtitle: target === 'mkv' ? 'Its kind cannot be converted.' : 'Only mkv holds subtitles that are pictures.',
    ...(target === 'mkv' && { attachment: 'Fonts always stay, and other files with preserve_metadata.' }),
  });
  await warnIfFlattened(film, video);
}

/** Also says whether the picture was copied. */
async function writeFilm(film: Film): Promise<[Outcome, boolean]> {
  const { video } = film;
  let copies = ofType(film.others, 'audio').filter((track) => canCopy(film, track));
  if (canCopy(film, video) && canCopyPicture(film)) copies.push(video);
  const without = (uneven: Track[]): Track[] => copies.filter((track) => !uneven.includes(track));
  let outcome: Outcome | undefined;
  if (copies.includes(video)) {
    const [copied, uneven] = await writeCopying(film, filmPass(film, copies), copies);
    if (uneven.length === 0) outcome = copied;
    copies = without(uneven);
  } else {
    // Encoding takes too long to be done twice.
    copies = without(await findUneven(film, copies));
  }
  outcome ??= await write(film, filmPass(film, copies));
  if (copies.length === 0 || holdsContent(outcome, video)) return [outcome, copies.includes(video)];
  // A muxer may refuse packets that a decoder forgives, such as those with missing times.
  return [await write(film, filmPass(film, [])), false];
}

function describe(film: Film, { frames }: Outcome, copiedVideo: boolean): void {
  const { task, video, others } = film;
  const { width, height } = copiedVideo ? picture.shownSize(video, {}) : picture.outputSize(film, video, 2);
  const durationSeconds = spanSeconds(film, [video, ...ofType(others, 'audio')]);
  task.describeOutput({ width: Math.round(width), height: Math.round(height), frames, durationSeconds });
  if (newRate(film) === undefined) task.describeInput({ frames });
}

function chooseOthers({ task, media }: Source, subtitles: Track[]): Track[] {
  const attachments = ofType(media.tracks, 'attachment').filter(
    ({ tags: { filename, mimetype } }) =>
      filename && mimetype && (task.preserveMetadata || /font|\.(ttf|otf|ttc)$/i.test(mimetype + filename)),
  );
  return [
    ...(task.params.mute ? [] : ofType(media.tracks, 'audio')),
    ...subtitles,
    ...(task.target === 'mkv' ? attachments : []),
  ];
}

function canCopy({ task, media, span, target }: Film, track: Track): boolean {
  const { common, rare }: Container = CONTAINERS[target];
  const fits = common.test(track.codec_name) || (!task.params.compatible && !!rare?.test(track.codec_name));
  return fits && !isTrimmed(span) && !isEdited(media, track);
}

function canCopyPicture({ task, media, target, video }: Film): boolean {
  const { params } = task;
  const unchanged =
    params.fps === undefined &&
    !Number(params.rotate) &&
    picture.scaleFactor(picture.shownSize(video, params), params) === 1;
  const playable =
    /^yuvj?420p$/.test(video.pix_fmt) &&
    video.width % 2 === 0 &&
    video.height % 2 === 0 &&
    !picture.isHdr(video) &&
    !(params.compatible && picture.isInterlaced(video)) &&
    (CONTAINERS[target].keepsRotation || !picture.isTurned(video));
  if (!unchanged || !playable || !TIMED_DEMUXERS.has(media.demuxer)) return false;
  return task.preserveMetadata || !hasCamcorderData(task.input);
}

/** AVCHD cameras write their model, the date and the place into the H.264 stream itself, under this identifier. */
function hasCamcorderData(path: string): boolean {
  return headOf(path, 2 ** 20).includes('17ee8c60f84d11d98cd60800200c9a66', 0, 'hex');
}

function filmPass(film: Film, copies: Track[]): Pass {
  const { video, others } = film;
  const { apart } = film.subtitles;
  const copiesVideo = copies.includes(video);
  const after = [
    copiesVideo ? copiedVideoArgs(film) : encodedVideoArgs(film),
    others.flatMap((track, index) => [
      '-map',
      apart?.tracks.includes(track) ? `1:${apart.tracks.indexOf(track)}` : `0:${track.index}`,
      ...(copies.includes(track) ? [`-c:${index + 1}`, 'copy'] : otherArgs(film, track, index + 1)),
    ]),
    metadataArgs(film, [video, ...others]),
    film.covers.after,
    // MP4's mark of a 360° video is no part of the standard.
    isSpherical(video) ? ['-strict', 'unofficial'] : [],
    // The tag tells WebM's muxer that the track has transparency.
    video.tags.alpha_mode ? ['-metadata:s:0', `alpha_mode=${copiesVideo ? 1 : ''}`] : [],
  ].flat();
  const before = copiesVideo ? [] : picture.decoderArgs(video);
  const rate = newRate(film) ?? video.avg_frame_rate;
  return { before, secondInput: apart?.path, covers: film.covers.inputs, rate, after };
}

function copiedVideoArgs({ target, video }: Film): string[] {
  // Apple's players know HEVC only under this tag.
  const tag = video.codec_name === 'hevc' && target !== 'mkv' ? ['-tag:0', 'hvc1'] : [];
  return ['-map', `0:${video.index}`, '-c:0', 'copy', ...tag];
}

/** A steady rate gives a cut the frame that was showing at its start, and a GIF's last frame its whole delay. */
function newRate({ task, span, video }: Film): number | undefined {
  if (task.params.fps !== undefined) return Number(task.params.fps);
  return isTrimmed(span) || video.codec_name === 'gif' ? picture.steadyRate(video) : undefined;
}

function encodedVideoArgs(film: Film): string[] {
  const { task, target, video } = film;
  const rate = newRate(film);
  const filters = [
    picture.frameFilters(video),
    rate === undefined ? [] : picture.rateFilter(rate),
    picture.pictureFilters(film, video, 'yuv420p'),
  ].flat();
  return [
    // Unlike -vf, a complex graph leaves behind the source's HDR and Dolby Vision records.
    ['-filter_complex', `[0:${video.index}]${filters.join(',')}[picture]`, '-map', '[picture]'],
    rate === undefined ? ['-fps_mode:0', 'vfr', '-enc_time_base:0', TIME_BASE] : ['-fps_mode:0', 'cfr'],
    target === 'webm' ? ['-c:0', 'libvpx-vp9', '-b:0', '0', '-cpu-used', '4', '-row-mt', '1'] : ['-c:0', 'libx264'],
    ['-crf', String(task.params.crf), '-disposition:0', 'default'],
  ].flat();
}

function otherArgs(film: Film, track: Track, position: number): string[] {
  if (track.codec_type === 'attachment') return [`-c:${position}`, 'copy'];
  if (track.codec_type === 'subtitle') return subtitleArgs(film, track, position);
  const sound = planSound(track, film.target === 'webm' ? 'opus' : 'aac', film.task.params);
  // Filling gaps in the sound with silence keeps it in step with the picture.
  return encoderArgs(sound, [FILL_GAPS, ...spanFilters('atrim', film.span), ...sound.filters], position);
}
