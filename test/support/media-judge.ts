/** Judges audio and video outputs by decoding them. */
import { readFile } from 'node:fs/promises';
import { exec } from './media-inputs.ts';

export async function ffprobe(path, ...more) {
  const args = ['-v', 'error', '-show_streams', '-show_format', '-show_chapters', ...more, '-of', 'json', path];
  const report = JSON.parse((await exec('ffprobe', args)).stdout);
  const first = (type) => report.streams.find((stream) => stream.codec_type === type);
  return { ...report, audio: first('audio'), video: first('video'), seconds: Number(report.format.duration) };
}

/**
 * Decodes files in one run of FFmpeg, as a player would. `want` gives 'a', 'v' or 'av' for each path.
 * Sound comes back as `{ rate, channels, seconds, hertz(), level() }` and pictures as `{ width, height, frames, at() }`.
 */
export async function play(paths, want) {
  const kinds = paths.map((path, index) => (typeof want === 'string' ? want : want(path, index)));
  const outputs = paths.flatMap((path, index) => [
    ...(kinds[index].includes('a') ? ['-map', `${index}:a:0`, '-c', 'pcm_f32le', `${path}.heard.wav`] : []),
    ...(kinds[index].includes('v')
      ? [
          '-map',
          `${index}:v:0`,
          '-fps_mode',
          'passthrough',
          '-c',
          'ppm',
          '-pix_fmt',
          'rgb24',
          '-f',
          'image2pipe',
          `${path}.seen`,
        ]
      : []),
  ]);
  await exec('ffmpeg', ['-v', 'error', '-y', ...paths.flatMap((path) => ['-i', path]), ...outputs]);
  return Promise.all(
    paths.map(async (path, index) => ({
      ...(kinds[index].includes('a') && sound(await readFile(`${path}.heard.wav`))),
      ...(kinds[index].includes('v') && pictures(await readFile(`${path}.seen`))),
    })),
  );
}

function sound(wav) {
  const [channels, rate] = [wav.readUInt16LE(22), wav.readUInt32LE(24)];
  const data = wav.subarray(wav.indexOf('data') + 8);
  const length = data.length / 4 / channels;
  const samples = (from, to, channel) =>
    Array.from({ length: Math.min(length, Math.floor(to * rate)) - Math.ceil(from * rate) }, (_, at) =>
      data.readFloatLE(((Math.ceil(from * rate) + at) * channels + channel) * 4),
    );
  return {
    rate,
    channels,
    seconds: length / rate,
    hertz(from = 0.2, to = 0.8, channel = 0) {
      const part = samples(from, to, channel);
      return part.filter((value, at) => value >= 0 && part[at - 1] < 0).length / (part.length / rate);
    },
    /** The root mean square, in dB. */
    level(from = 0.2, to = 0.8, channel = 0) {
      const part = samples(from, to, channel);
      return 10 * Math.log10(part.reduce((sum, value) => sum + value * value, 0) / part.length);
    },
    peak: () => samples(0, Infinity, 0).reduce((most, value) => Math.max(most, Math.abs(value)), 0),
  };
}

function pictures(ppms) {
  const [header, width, height] = /^P6\n(\d+) (\d+)\n255\n/.exec(ppms.toString('latin1', 0, 32));
  const frameLength = header.length + width * height * 3;
  const frames = ppms.length / frameLength;
  /** The colour at a fraction of the width and height. A negative frame counts from the end. */
  const at = (x, y, frame = 0) => {
    const pixel = Math.floor(y * height) * width + Math.floor(x * width);
    const start = ((frame + frames) % frames) * frameLength + header.length + pixel * 3;
    return [...ppms.subarray(start, start + 3)];
  };
  return { width: Number(width), height: Number(height), frames, at };
}

export function near(t, actual, expected, tolerance, message) {
  const wanted = [expected].flat();
  const close = [actual].flat().every((value, at) => Math.abs(value - wanted[at]) <= tolerance);
  t.ok(close, message, { actual, expected, tolerance });
}

/** Where the blue quarter of `flag` is. */
export function blueCorner({ at }) {
  const corners = {
    'top left': [0.2, 0.2],
    'top right': [0.8, 0.2],
    'bottom left': [0.2, 0.8],
    'bottom right': [0.8, 0.8],
  };
  return Object.keys(corners)
    .filter((name) => at(...corners[name])[2] > 150)
    .join();
}

/** Converts one after another, as calls to an engine never overlap. Each job is the arguments of `convert`. */
export async function convertAll(convert, jobs) {
  const outputs = [];
  for (const job of jobs) outputs.push(await convert(...job));
  return outputs;
}
