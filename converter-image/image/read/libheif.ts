/** libheif's C interface, through WebAssembly: its JavaScript wrapper gives no profile, depth or errors. */
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Size } from '../picture.ts';
import type { Decoded } from './decoded.ts';
import { coloursOfNclx, convertToSrgb, type Nclx } from './nclx.ts';

type Module = { HEAPU8: Buffer } & Record<`_${string}`, ((...args: number[]) => number) | undefined>;

const [COLOURSPACE_RGB, CHANNEL_INTERLEAVED] = [1, 10];
const CHROMA = { rgb: 10, rgba: 11, deepRgb: 14, deepRgba: 15 };
/** Invalid input, and a decoder's error. libheif only warns of them in a tile, and leaves that tile blank. */
const LOST_PIXELS = [2, 7];
/** The subcode for a container that names other colours than its video stream. It wins, and no pixel is lost. */
const COLOURS_DISAGREE = 152;
const ERROR_SIZE = 12;

const require = createRequire(import.meta.url);
const instantiate = require('libheif-js/libheif-wasm/libheif.js') as (options: { wasmBinary: Buffer }) => Module;
const wasm = instantiate({ wasmBinary: readFileSync(require.resolve('libheif-js/libheif-wasm/libheif.wasm')) });

function call(name: string, ...args: number[]): number {
  const exported = wasm[`_${name}`];
  if (!exported) throw new TypeError(`libheif has no function ${name}`);
  return exported(...args);
}

/** Nothing is ever freed: the memory goes with the thread that loaded this module. */
function allocate(size: number): number {
  const pointer = call('malloc', size);
  if (pointer === 0) throw new Error('libheif is out of memory');
  return pointer >>> 0;
}

/** Valid until the next call, which may move the heap. */
function view(pointer: number, length: number): Buffer {
  return Buffer.from(wasm.HEAPU8.buffer, pointer >>> 0, length);
}

function word(pointer: number): number {
  return view(pointer, 4).readUInt32LE();
}

function errorAt(pointer: number): Error {
  const text = wasm.HEAPU8.subarray(word(pointer + 8));
  return new Error(`libheif: ${new TextDecoder().decode(text.subarray(0, text.indexOf(0)))}`);
}

/** A function that returns a `heif_error` takes the place for it as its first argument. */
function check(name: string, ...args: number[]): void {
  const error = allocate(ERROR_SIZE);
  call(name, error, ...args);
  if (word(error) !== 0) throw errorAt(error);
}

/** Reads the container. The size is that of the primary image, cropped and turned as the file says. */
export function openPrimary(file: Buffer): Size & { images: number; decode: () => Decoded } {
  const [context, memory, result] = [call('heif_context_alloc'), allocate(file.length), allocate(4)];
  view(memory, file.length).set(file);
  call('heif_context_set_max_decoding_threads', context, 0);
  check('heif_context_read_from_memory_without_copy', context, memory, file.length, 0);
  check('heif_context_get_primary_image_handle', context, result);
  const handle = word(result);
  const [width, height] = [call('heif_image_handle_get_width', handle), call('heif_image_handle_get_height', handle)];
  const images = call('heif_context_get_number_of_top_level_images', context);
  return { width, height, images, decode: () => decode(handle) };
}

function decode(handle: number): Decoded {
  const hasAlpha = call('heif_image_handle_has_alpha_channel', handle) !== 0;
  const deep = call('heif_image_handle_get_luma_bits_per_pixel', handle) > 8;
  const chroma = deep ? (hasAlpha ? CHROMA.deepRgba : CHROMA.deepRgb) : hasAlpha ? CHROMA.rgba : CHROMA.rgb;
  const result = allocate(4);
  check('heif_decode_image', handle, result, COLOURSPACE_RGB, chroma, 0);
  const image = word(result);
  refuseLostPixels(image);
  const channels = hasAlpha ? 4 : 3;
  const pixels = pixelsOf(image, channels, deep);
  const [profile, nclx] = [profileOf(handle), nclxOf(handle)];
  const colours = !profile && nclx && coloursOfNclx(nclx);
  if (colours) convertToSrgb(pixels.samples, channels, colours);
  const alpha = call('heif_image_handle_is_premultiplied_alpha', handle) ? 'premultiplied' : 'straight';
  return { ...pixels, model: 'rgb', profile, alpha: hasAlpha ? alpha : undefined };
}

function refuseLostPixels(image: number): void {
  const warning = allocate(ERROR_SIZE);
  for (let index = 0; call('heif_image_get_decoding_warnings', image, index, warning, 1) > 0; index++) {
    if (LOST_PIXELS.includes(word(warning)) && word(warning + 4) !== COLOURS_DISAGREE) throw errorAt(warning);
  }
}

function pixelsOf(image: number, channels: number, deep: boolean): Size & { samples: Uint8Array | Uint16Array } {
  const width = call('heif_image_get_width', image, CHANNEL_INTERLEAVED);
  const height = call('heif_image_get_height', image, CHANNEL_INTERLEAVED);
  const bits = call('heif_image_get_bits_per_pixel_range', image, CHANNEL_INTERLEAVED);
  const stride = allocate(4);
  const plane = call('heif_image_get_plane_readonly', image, CHANNEL_INTERLEAVED, stride) >>> 0;
  const rowLength = width * channels * (deep ? 2 : 1);
  const packed = new Uint8Array(rowLength * height);
  for (let row = 0; row < height; row++) packed.set(view(plane + row * word(stride), rowLength), row * rowLength);
  if (!deep) return { width, height, samples: packed };
  const samples = new Uint16Array(packed.buffer);
  const stretch = 65_535 / (2 ** bits - 1);
  for (let at = 0; at < samples.length; at++) samples[at] = Math.round((samples[at] ?? 0) * stretch);
  return { width, height, samples };
}

function profileOf(handle: number): Uint8Array | undefined {
  const size = call('heif_image_handle_get_raw_color_profile_size', handle);
  if (size === 0) return undefined;
  const profile = allocate(size);
  check('heif_image_handle_get_raw_color_profile', handle, profile);
  return Uint8Array.from(view(profile, size));
}

function nclxOf(handle: number): Nclx | undefined {
  const [error, result] = [allocate(ERROR_SIZE), allocate(4)];
  call('heif_image_handle_get_nclx_color_profile', error, handle, result);
  return word(error) === 0 ? { primaries: word(word(result) + 4), transfer: word(word(result) + 8) } : undefined;
}
