/** A PSD's merged image. FFmpeg drops its profile, takes saved selections for transparency, and leaves a white fringe. */
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { ConversionFailure, type Task } from '../../engine.ts';
import { damaged } from '../failures.ts';
import { withBytes } from '../../bytes.ts';
import { type Psd, readChannel, readPsd, RESOURCE } from '../formats/psd.ts';
import { admit } from '../limits.ts';
import { describe, type Picture, type Source } from '../picture.ts';
import { type Decoded, type Samples, saveDecoded } from './decoded.ts';
import { toSrgb } from './nclx.ts';

const [BITMAP, INDEXED] = [0, 2];
/** By colour mode. A duotone is stored as its grey original. */
const MODELS: Partial<Record<number, Picture['model']>> = {
  [BITMAP]: 'grey',
  1: 'grey',
  [INDEXED]: 'rgb',
  3: 'rgb',
  4: 'cmyk',
  8: 'grey',
  9: 'lab',
};
const COLOUR_CHANNELS = { grey: 1, rgb: 3, lab: 3, cmyk: 4 };

type Pixels = Pick<Decoded, 'samples' | 'model' | 'alpha'>;

export async function read(task: Task): Promise<Source> {
  const psd = withBytes(task.input, readPsd);
  const model = MODELS[psd.mode];
  if (!model || !(psd.mode === BITMAP ? [1] : [8, 16, 32]).includes(psd.bits)) throw damaged(task);
  if (psd.resources.get(RESOURCE.version)?.[4] === 0) {
    const message = 'The PSD holds layers but no merged image. Save it again with "Maximize Compatibility" on.';
    throw new ConversionFailure('invalid_input', message);
  }
  admit(task, psd.width * psd.height);
  const pixels = await readPixels(task, psd, model);
  const dpi = (psd.resources.get(RESOURCE.resolution)?.readUInt32BE() ?? 0) / 65_536;
  const path = join(task.directory, 'decoded.tiff');
  await saveDecoded(path, {
    ...pixels,
    width: psd.width,
    height: psd.height,
    profile: psd.bits === 32 || model === 'lab' ? undefined : psd.resources.get(RESOURCE.profile),
    density: dpi >= 1 ? { x: dpi, y: dpi } : undefined,
  });
  return { pages: [await describe(path)] };
}

async function readPixels(task: Task, psd: Psd, model: Picture['model']): Promise<Pixels> {
  const channel = (index: number): Buffer => withBytes(task.input, (bytes) => readChannel(bytes, psd, index));
  if (psd.mode === BITMAP) return { model, samples: expandBits(channel(0), psd) };
  if (psd.mode === INDEXED) return { model, samples: expandPalette(channel(0), psd), alpha: 'straight' };
  const colours = COLOUR_CHANNELS[model];
  if (psd.channels < colours) throw damaged(task);
  const transparent = psd.channels > colours && firstExtraIsTransparency(psd);
  const channels = colours + Number(transparent);
  const samples = new (psd.bits === 8 ? Uint8Array : Uint16Array)(psd.width * psd.height * channels);
  for (let index = 0; index < channels; index++) {
    const sample = sampleReader(channel(index), psd.bits, index < colours);
    for (let pixel = 0; pixel * channels < samples.length; pixel++) samples[pixel * channels + index] = sample(pixel);
    await setImmediate(undefined, { signal: task.signal });
  }
  if (transparent && model !== 'lab' && liesOnWhite(samples, channels)) removeWhiteMatte(samples, channels);
  toTiffConvention(samples, channels, model);
  return { model, samples, alpha: transparent ? 'straight' : undefined };
}

/** Otherwise it is a saved selection or a spot colour. Photoshop numbers those from 1, and transparency 0. */
function firstExtraIsTransparency({ layerCount, resources }: Psd): boolean {
  if (layerCount !== 0) return layerCount < 0;
  const ids = resources.get(RESOURCE.alphaIds);
  return !ids?.length || ids.readUInt32BE() === 0;
}

function sampleReader(plane: Buffer, bits: number, isColour: boolean): (pixel: number) => number {
  if (bits === 8) return (pixel) => plane[pixel] ?? 0;
  if (bits === 16) return (pixel) => plane.readUInt16BE(pixel * 2);
  return (pixel) => {
    const light = Math.min(Math.max(plane.readFloatBE(pixel * 4), 0), 1);
    return Math.round(65_535 * (isColour ? toSrgb(light) : light));
  };
}

function topOf(samples: Samples): number {
  return 2 ** (8 * samples.BYTES_PER_ELEMENT) - 1;
}

/** Photoshop stores the merged image as if it lay on white. Where another program did not, some sample is too dark for that. */
function liesOnWhite(samples: Samples, channels: number): boolean {
  const least = 0.98 * topOf(samples);
  for (let at = 0; at < samples.length; at++) {
    const alpha = samples[at - (at % channels) + channels - 1] ?? 0;
    if (at % channels < channels - 1 && (samples[at] ?? 0) + alpha < least) return false;
  }
  return true;
}

function removeWhiteMatte(samples: Samples, channels: number): void {
  const top = topOf(samples);
  for (let last = channels - 1; last < samples.length; last += channels) {
    const alpha = samples[last] ?? 0;
    if (alpha === 0 || alpha === top) continue;
    for (let at = last - channels + 1; at < last; at++) {
      samples[at] = Math.max(0, Math.round(top - ((top - (samples[at] ?? 0)) * top) / alpha));
    }
  }
}

/** Photoshop stores the lack of ink, and Lab's a and b without a sign. */
function toTiffConvention(samples: Samples, channels: number, model: Picture['model']): void {
  const [top, sign] = [topOf(samples), (topOf(samples) + 1) / 2];
  const flips = model === 'cmyk' ? [top, top, top, top] : model === 'lab' ? [0, sign, sign] : [];
  for (const [channel, flip] of flips.entries()) {
    for (let at = channel; at < samples.length; at += channels) samples[at] = (samples[at] ?? 0) ^ flip;
  }
}

function expandBits(plane: Buffer, { width, height }: Psd): Uint8Array {
  const rowLength = Math.ceil(width / 8);
  return new Uint8Array(width * height).map((_, pixel) => {
    const x = pixel % width;
    return (plane[Math.floor(pixel / width) * rowLength + (x >> 3)] ?? 0) & (0x80 >> (x & 7)) ? 0 : 255;
  });
}

/** The palette is 256 reds, then the greens, then the blues. */
function expandPalette(plane: Buffer, { palette, resources }: Psd): Uint8Array {
  const transparent = resources.get(RESOURCE.transparentIndex)?.readUInt16BE();
  return new Uint8Array(plane.length * 4).map((_, at) => {
    const [index, channel] = [plane[at >> 2] ?? 0, at & 3];
    return channel < 3 ? palette.readUInt8(256 * channel + index) : index === transparent ? 0 : 255;
  });
}
