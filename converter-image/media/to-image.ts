/** Video to an animated GIF, or to one frame. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Task } from '../engine.ts';
import { ffmpeg, type Source, spanFilters } from './ffmpeg.ts';
import { inMilliseconds, warnIfFlattened } from './findings.ts';
import { inspect } from './inspect.ts';
import { findFirstPicture, GLIMPSE_FILTERS, readLooks } from './moment.ts';
import { confirm, confirmComplete, write } from './output.ts';
import { decoderArgs, frameFilters, hasAlpha, outputSize, pictureFilters, rateFilter, steadyRate } from './picture.ts';
import type { Track } from './probe.ts';

const PALETTE_SHARE = 0.3;

/** Takes two passes: in one, every frame would wait in memory for the palette. */
export async function toGif(task: Task): Promise<void> {
  const [source, video] = await inspect(task, 'video');
  const rate = Number(task.params.fps ?? Math.min(steadyRate(video), Number(task.params.max_fps)));
  const filters = [
    ...frameFilters(video),
    rateFilter(rate),
    ...spanFilters('trim', source.span),
    ...pictureFilters(source, video, hasAlpha(video) ? 'rgba' : 'rgb24'),
  ];
  const frames = `[0:${video.index}]${filters.join(',')}`;
  const palette = join(task.directory, 'palette.png');
  const before = decoderArgs(video);
  let outcome = await ffmpeg(source, {
    before,
    after: [
      ['-filter_complex', `${frames},split[seen][counted];[counted]palettegen[palette]`],
      // The palette comes only at the end, so the frames also go to an output that shows the progress.
      ['-map', '[seen]', '-f', 'null', '-', '-map', '[palette]', '-update', '1', palette],
    ].flat(),
    share: [0, PALETTE_SHARE],
  });
  if (outcome.succeeded && existsSync(palette)) {
    outcome = await write(source, {
      before,
      secondInput: palette,
      after: ['-filter_complex', `${frames}[frames];[frames][1:v]paletteuse=diff_mode=rectangle`, '-an', '-sn'],
      share: [PALETTE_SHARE, 1],
    });
  }
  confirmComplete(source, video, outcome);
  confirm(source, video, outcome);
  const { frames: count } = outcome;
  task.describeOutput({
    ...outputSize(source, video, 1),
    frames: count,
    durationSeconds: inMilliseconds(count / rate),
  });
  await warnIfFlattened(source, video);
}

export async function toStill(task: Task): Promise<void> {
  const [source, video] = await inspect(task, 'video');
  const glimpse = await writeStill(source, video);
  if (task.params.trim_start === undefined && (await readLooks(glimpse))[0]?.isBlank) {
    const start = await findFirstPicture(source, video);
    if (start > 0) await writeStill({ ...source, span: { start } }, video);
  }
  task.describeOutput(outputSize(source, video, 1));
  await warnIfFlattened(source, video);
}

/** Gives the path of a glimpse of the same frame. */
async function writeStill(source: Source, video: Track): Promise<string> {
  const { task } = source;
  const channels = task.target !== 'jpg' && hasAlpha(video) ? 4 : 3;
  const deep = task.params.keep_depth && /(1[0246]|48|64)[lb]e$/.test(video.pix_fmt);
  const format = channels === 4 ? (deep ? 'rgba64be' : 'rgba') : deep ? 'rgb48be' : 'rgb24';
  const frame = [...frameFilters(video), rateFilter(1000), 'trim=end_frame=1'];
  const encoder = encoderOf(task);
  const filters = [...pictureFilters(source, video, format), ...encoder.filters];
  const glimpse = join(task.directory, 'glimpse');
  const graph = [
    `[0:${video.index}]${frame.join(',')},split[whole][small]`,
    `[whole]${filters.join(',')}[still]`,
    `[small]${GLIMPSE_FILTERS}[glimpse]`,
  ];
  const after = [
    ['-filter_complex', graph.join(';'), '-map', '[still]', '-frames:v', '1', '-flags', '+bitexact'],
    encoder.args,
  ].flat();
  const beside = ['-map', '[glimpse]', '-frames:v', '1', '-f', 'rawvideo', glimpse];
  confirm(source, video, await write(source, { before: decoderArgs(video), after }, beside));
  return glimpse;
}

function encoderOf({ target, params }: Task): { filters: string[]; args: string[] } {
  if (target === 'png') return { filters: [], args: ['-c:v', 'png', '-pred', 'mixed'] };
  const quality = Number(params.quality);
  if (target === 'webp') {
    const loss = quality ? ['-quality', String(quality)] : ['-lossless', '1'];
    // Given RGB, libwebp chooses the matrix that its decoder expects.
    return { filters: ['format=bgra'], args: ['-c:v', 'libwebp', ...loss] };
  }
  return {
    // JPEG is always full-range BT.601, whatever the video was.
    filters: ['scale=out_color_matrix=bt601:out_range=pc', `format=yuvj${quality > 90 ? 444 : 420}p`],
    args: ['-c:v', 'mjpeg', '-qmin', '1', '-q:v', String(quantizer(quality))],
  };
}

/** FFmpeg's scale of 1 (finest) to 31, from the quality scale of libjpeg that the image targets use. */
function quantizer(quality: number): number {
  const percent = quality < 50 ? 5000 / quality : 200 - 2 * quality;
  return Math.min(31, 1 + Math.round(percent / 12));
}
