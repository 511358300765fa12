/** Video to mp4, mov, mkv or webm, with every track that the target can hold. */
import type { Task } from '../engine.ts';
import { openBytes } from './bytes.ts';
import { isTrimmed, type Pass, type Source, spanFilters } from './ffmpeg.ts';
import { inspect } from './inspect.ts';
import { metadataArgs } from './metadata.ts';
import { confirm, confirmComplete, holdsContent, write } from './output.ts';
import * as picture from './picture.ts';
import { isEdited, type Track } from './probe.ts';
import { encoderArgs, planSound } from './sound.ts';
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
}

export function isFilmTarget(target: string): target is FilmTarget {
  return target in CONTAINERS;
}

export async function toFilm(task: Task, target: FilmTarget): Promise<void> {
  const [source, video] = await inspect(task, 'video');
  const subtitles = await prepareSubtitles(source);
  const film = { ...source, target, video, subtitles, others: chooseOthers(source, subtitles.tracks) };
  const copies = film.others.filter((track) => track.codec_type === 'audio' && canCopy(film, track));
  if (canCopy(film, video) && (await canCopyPicture(film))) copies.push(video);
  let outcome = await write(film, filmPass(film, copies));
  // A muxer may refuse packets that a decoder forgives, such as those with missing times.
  if (copies.length > 0 && !holdsContent(outcome, video)) outcome = await write(film, filmPass(film, []));
  confirmComplete(film, video, outcome);
  await confirm(film, video, outcome);
}

function chooseOthers({ task, media }: Source, subtitles: Track[]): Track[] {
  const ofType = (type: string): Track[] => media.tracks.filter((track) => track.codec_type === type);
  const attachments = ofType('attachment').filter(
    ({ tags: { filename, mimetype } }) =>
      filename && mimetype && (task.preserveMetadata || /font|\.(ttf|otf|ttc)$/i.test(mimetype + filename)),
  );
  return [...(task.params.mute ? [] : ofType('audio')), ...subtitles, ...(task.target === 'mkv' ? attachments : [])];
}

function canCopy({ task, media, span, target }: Film, track: Track): boolean {
  const { common, rare }: Container = CONTAINERS[target];
  const fits = common.test(track.codec_name) || (!task.params.compatible && !!rare?.test(track.codec_name));
  return fits && !isTrimmed(span) && !isEdited(media, track);
}

async function canCopyPicture({ task, media, target, video }: Film): Promise<boolean> {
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
  return task.preserveMetadata || !(await hasCamcorderData(task.input));
}

/** AVCHD cameras write their model, the date and the place into the H.264 stream itself, under this identifier. */
async function hasCamcorderData(path: string): Promise<boolean> {
  await using file = await openBytes(path);
  return (await file.read(0, 2 ** 20)).includes('17ee8c60f84d11d98cd60800200c9a66', 0, 'hex');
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
    // The tag tells WebM's muxer that the track has transparency.
    video.tags.alpha_mode ? ['-metadata:s:0', `alpha_mode=${copiesVideo ? 1 : ''}`] : [],
  ].flat();
  return { before: copiesVideo ? [] : picture.decoderArgs(video), secondInput: apart?.path, after };
}

function copiedVideoArgs({ target, video }: Film): string[] {
  // Apple's players know HEVC only under this tag.
  const tag = video.codec_name === 'hevc' && target !== 'mkv' ? ['-tag:0', 'hvc1'] : [];
  return ['-map', `0:${video.index}`, '-c:0', 'copy', ...tag];
}

function encodedVideoArgs(film: Film): string[] {
  const { task, span, target, video } = film;
  // A steady rate gives a cut the frame that was showing at its start, and a GIF's last frame its whole delay.
  const needsRate = isTrimmed(span) || video.codec_name === 'gif';
  const rate = task.params.fps ?? (needsRate ? picture.steadyRate(video) : undefined);
  const filters = [
    picture.frameFilters(video),
    rate === undefined ? [] : picture.rateFilter(Number(rate)),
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
  return encoderArgs(sound, [...spanFilters('atrim', film.span), ...sound.filters, 'aresample=async=1'], position);
}
