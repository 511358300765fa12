/** Cover art is metadata, so it stays only with `preserve_metadata`. Each family of containers holds it its own way. */
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ffmpeg, type Source } from './ffmpeg.ts';
import type { Track } from './probe.ts';

const FRONT_COVER = 3;

interface Cover {
  track: Track;
  path: string;
  type: 'jpeg' | 'png';
}

/** What a pass must add to keep the covers. */
export interface CoverArgs {
  inputs: string[];
  /** They go after those of the other tracks and of the tags. */
  after: string[];
}

/** How many inputs and output tracks the pass has without the covers. */
interface Taken {
  inputs: number;
  tracks: number;
}

export async function prepareCovers(source: Source, taken: Taken): Promise<CoverArgs> {
  const { task, media } = source;
  const tracks = task.preserveMetadata ? media.tracks.filter((track) => track.disposition.attached_pic) : [];
  const isOgg = task.target === 'ogg' || task.target === 'opus';
  const room = ['mp3', 'flac', 'm4a', 'mp4', 'mkv'].includes(task.target) ? Infinity : Number(isOgg);
  const covers: Cover[] = [];
  for (const track of tracks.toSorted((a, b) => Number(isFront(b)) - Number(isFront(a))).slice(0, room)) {
    covers.push(...(await extract(source, track)));
  }
  if (covers.length < tracks.length) {
    const what = covers.length > 0 ? 'Some of the cover art' : 'The cover art';
    task.warn('content_omitted', `${what} is left out. mp3, m4a, flac, mp4 and mkv keep every cover that can be read.`);
  }
  const [first] = covers;
  if (!first) return { inputs: [], after: [] };
  if (isOgg) return asComment(first, taken);
  return task.target === 'mkv' ? asAttachments(covers, taken) : asTracks(covers, taken);
}

function isFront({ tags }: Track): boolean {
  return tags.comment === 'Cover (front)';
}

/** Read from the source itself, a cover would be cut away by a trim. Nothing if it is damaged. */
async function extract(source: Source, track: Track): Promise<Cover[]> {
  const type = track.codec_name === 'mjpeg' ? 'jpeg' : 'png';
  const path = join(source.task.directory, `cover-${track.index}.${type}`);
  const codec = type === 'jpeg' || track.codec_name === 'png' ? 'copy' : 'png';
  const after = ['-map', `0:${track.index}`, '-c', codec, '-frames:v', '1', '-f', 'image2', '-update', '1', path];
  const { succeeded, frames } = await ffmpeg({ ...source, span: { start: 0 } }, { after, share: [0, 0] });
  return succeeded && frames > 0 ? [{ track, path, type }] : [];
}

function asTracks(covers: Cover[], taken: Taken): CoverArgs {
  const after = covers.flatMap(({ track }, at) => {
    const position = taken.tracks + at;
    return [
      ['-map', `${taken.inputs + at}:0`, `-c:${position}`, 'copy', `-disposition:${position}`, 'attached_pic'],
      [`-map_metadata:s:${position}`, `0:s:${track.index}`],
    ].flat();
  });
  return { inputs: covers.map(({ path }) => path), after };
}

/** Players look for the name `cover`. */
function asAttachments(covers: Cover[], taken: Taken): CoverArgs {
  const after = covers.flatMap(({ path, type }, at) => {
    const scope = `-metadata:s:${taken.tracks + at}`;
    const name = `cover${at === 0 ? '' : `-${at + 1}`}.${type === 'png' ? 'png' : 'jpg'}`;
    return ['-attach', path, scope, `mimetype=image/${type}`, scope, `filename=${name}`];
  });
  return { inputs: [], after };
}

/** Ogg holds FLAC's picture block as a tag, which FFmpeg does not write itself. It is too long for an argument. */
async function asComment({ track, path, type }: Cover, taken: Taken): Promise<CoverArgs> {
  const [picture, mime] = [await readFile(path), Buffer.from(`image/${type}`)];
  const numbers = (...values: number[]): Buffer => Buffer.from(Uint32Array.from(values).buffer).swap32();
  const sizes = numbers(0, track.width, track.height, 24, 0, picture.length);
  const block = Buffer.concat([numbers(FRONT_COVER, mime.length), mime, sizes, picture]);
  const tags = `${path}.txt`;
  await writeFile(tags, `;FFMETADATA1\nMETADATA_BLOCK_PICTURE=${block.toString('base64').replaceAll('=', '\\=')}\n`);
  return { inputs: [tags], after: ['-map_metadata:g', `${taken.inputs}:g`] };
}
