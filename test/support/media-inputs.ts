/** Makes tiny audio and video files whose content a test can recognise after any conversion. */
import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { scratch } from './engine.ts';

export const exec = promisify(execFile);

export const RED = [200, 30, 30];
export const GREEN = [30, 200, 30];
export const BLUE = [30, 30, 200];
export const WHITE = [255, 255, 255];

export const tone = (seconds = 1, hertz = 440, rate = 44_100) => `-f lavfi -i sine=${hertz}:d=${seconds}:r=${rate}`;
export const noise = (seconds = 1) => `-f lavfi -i anoisesrc=d=${seconds}:r=44100:a=0.3:seed=1`;
export const pattern = (seconds = 1, size = '64x48') => `-f lavfi -i testsrc2=s=${size}:r=10:d=${seconds}`;

/** One second each of 300, 600 and 900 Hz, and so on. */
export const scale = (seconds = 3) => `-f lavfi -i aevalsrc=0.3*sin(2*PI*300*(1+floor(t))*t):d=${seconds}`;

/** A red picture with a blue top left quarter, which shows any turn or mirroring. */
export const flag = (seconds = 1, size = '64x48', rate = 10) =>
  `-f lavfi -i color=0xc81e1e:s=${size}:r=${rate}:d=${seconds},format=rgb24,` +
  'split[a][b];[b]crop=iw/2:ih/2,lutrgb=30:30:200[c];[a][c]overlay=format=rgb,format=rgb24';

/** Red until `first` seconds, then green for one second, then blue for one. */
export const lights = (first = 1) =>
  `-f lavfi -i color=0xc81e1e:s=64x48:r=10:d=${first}[a];color=0x1ec81e:s=64x48:r=10:d=1[b];` +
  'color=0x1e1ec8:s=64x48:r=10:d=1[c];[a][b][c]concat=3';

/**
 * Runs FFmpeg once, as starting it costs more than these files do. `inputs` and each value of `outputs` are arguments
 * split at spaces; the keys are file names. Gives the path of each file by its name.
 */
export async function makeMedia(t, inputs, outputs, directory?) {
  const cwd = directory ?? (await scratch(t));
  const words = (text) => text.split(/\s+/).filter(Boolean);
  const each = Object.entries(outputs).flatMap(([name, args]) => [...words(args), name]);
  await exec('ffmpeg', ['-v', 'error', '-nostdin', ...words(inputs), ...each], { cwd });
  return Object.fromEntries(Object.keys(outputs).map((name) => [name, join(cwd, name)]));
}

/** An MP4's bytes, marked as a phone marks a portrait film. FFmpeg 5 and 7 have no option for that in common. */
export function markedPortrait(path) {
  return altered(path, (bytes) => {
    const matrix = bytes.indexOf('tkhd') + 44;
    for (const [at, value] of [0, 1, 0, -1, 0].entries()) bytes.writeInt32BE(value * 65_536, matrix + at * 4);
  });
}

/** An MP4's bytes, marked as a 360° film in the way of the first cameras. Its index must come last, with one track. */
export function markedSpherical(path) {
  const tags = { Spherical: true, Stitched: true, StitchingSoftware: 'none', ProjectionType: 'equirectangular' };
  const xml = Object.entries(tags).map(([name, value]) => `<GSpherical:${name}>${value}</GSpherical:${name}>`);
  const head = Buffer.from('0000000075756964ffcc8263f8554a938814587a02521fdd', 'hex');
  const box = Buffer.concat([head, Buffer.from(xml.join(''))]);
  box.writeUInt32BE(box.length);
  return altered(path, (bytes) => {
    const [moov, trak] = ['moov', 'trak'].map((name) => bytes.lastIndexOf(name) - 4);
    const end = trak + bytes.readUInt32BE(trak);
    for (const at of [moov, trak]) bytes.writeUInt32BE(bytes.readUInt32BE(at) + box.length, at);
    return Buffer.concat([bytes.subarray(0, end), box, bytes.subarray(end)]);
  });
}

/** Debian's FFmpeg cannot encode AMR, but any 31 bytes make a valid 12.2 kbit/s frame. This is a second of noise. */
export function amrNoise() {
  const frame = (n) => Buffer.from([0x3c, ...Array.from({ length: 31 }, (_, at) => (n * 89 + at * 157) % 251)]);
  return Buffer.concat([Buffer.from('#!AMR\n'), ...Array.from({ length: 50 }, (_, n) => frame(n))]);
}

/** The file's bytes, after `change` has edited them in place or returned others. */
export async function altered(path, change) {
  const bytes = await readFile(path);
  const result = change(bytes);
  return Buffer.isBuffer(result) ? result : bytes;
}

export const cutShort = (path) => altered(path, (bytes) => bytes.subarray(0, Math.floor(bytes.length * 0.7)));
