/** Adding two channels up silences whatever they hold in opposite phase, as a miswired microphone or cable gives. */
import { ffmpeg, type Source, undecodable } from './ffmpeg.ts';
import type { Track } from './probe.ts';
import { LIMITER } from './sound.ts';

const STEREO = 'aresample=rematrix_maxval=1,aformat=channel_layouts=stereo';
const AUDIBLE_DB = -60;
/** In ordinary stereo, the channels' difference stays below their sum by more than this nearly all the time. */
const MARGIN_DB = 3;
const MIN_SHARE = 0.1;

/** A quarter of a cycle apart, the channels add up to the same level whether they were in phase or opposed. */
const QUADRATURE_MIX =
  `${STEREO},asplit[left][right];` +
  '[left]pan=mono|c0=0.707*c0,aphaseshift=shift=0[kept];' +
  '[right]pan=mono|c0=0.707*c1,aphaseshift=shift=0.5[shifted];' +
  `[kept][shifted]amix=normalize=0,${LIMITER}`;

/** Filters that mix the track to mono, if the plain sum would lose some of it. `filters` cut it to the span. */
export async function monoFilters(source: Source, track: Track, filters: string[]): Promise<string[]> {
  // A multitrack recording has no left and right.
  if (source.task.params.channels !== 'mono' || track.channels < 2 || track.channels > 8) return [];
  const meter = [
    ...filters,
    STEREO,
    'aformat=sample_fmts=fltp',
    'pan=stereo|c0=0.5*c0+0.5*c1|c1=0.5*c0-0.5*c1',
    `asetnsamples=${Math.ceil(track.sample_rate / 2)}`,
    'astats=metadata=1:reset=1:measure_perchannel=RMS_level:measure_overall=none',
    'ametadata=print',
  ];
  let [sum, audible, opposed] = [0, 0, 0];
  const { succeeded } = await ffmpeg(
    { ...source, task: { ...source.task, log() {} } },
    {
      after: ['-map', `0:${track.index}`, '-filter:a', meter.join(','), '-f', 'null', '-'],
      share: [0, 0],
      onNotice(line) {
        const [, channel, text] = /lavfi\.astats\.([12])\.RMS_level=(\S+)$/.exec(line) ?? [];
        const level = Number(text?.replace('inf', 'Infinity'));
        if (channel === '1') sum = level;
        if (channel !== '2' || Math.max(sum, level) < AUDIBLE_DB) return;
        audible++;
        if (level > sum - MARGIN_DB) opposed++;
      },
    },
  );
  if (!succeeded) throw undecodable();
  return opposed > audible * MIN_SHARE ? [QUADRATURE_MIX] : [];
}
