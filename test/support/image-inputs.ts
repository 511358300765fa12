/** Makes images for tests. Most show the card, whose quarters are red, green, blue and yellow. */
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { tool } from './image-judges.ts';

export const CARD = '48x32 RGBY';

/** ImageMagick's arguments for a 48×32 image with these quarters. */
export function card(...colours) {
  const [a, b, c, d] = (colours.length > 0 ? colours : ['red', 'lime', 'blue', 'yellow']).map((name) => `xc:${name}`);
  return ['(', '-size', '24x16', '(', a, b, '+append', ')', '(', c, d, '+append', ')', '-append', '+repage', ')'];
}

/** Runs a program that needs real files. It gets the input's path and the output's. */
export function viaFiles(input, [from, to], write) {
  const directory = mkdtempSync(join(tmpdir(), 'remold-test-'));
  try {
    writeFileSync(join(directory, `in.${from}`), input);
    write(join(directory, `in.${from}`), join(directory, `out.${to}`));
    return readFileSync(join(directory, `out.${to}`));
  } finally {
    rmSync(directory, { recursive: true });
  }
}

/** In 8 bits, unless the format or an argument says otherwise. */
export function magick(format, ...args) {
  const all = args.flat();
  return tool('convert', [...all, ...(all.includes('-depth') ? [] : ['-depth', '8']), `${format}:-`]);
}

export function heif(png, ...args) {
  return viaFiles(png, ['png', 'heic'], (from, to) =>
    tool('heif-enc', [
      '-q',
      '90',
      '-p',
      args.includes('--avif') ? 'speed=9' : 'preset=ultrafast',
      ...args,
      '-o',
      to,
      from,
    ]),
  );
}

export function ffmpeg(input, [from, to], ...args) {
  return viaFiles(input, [from, to], (source, output) =>
    tool('ffmpeg', ['-v', 'error', '-i', source, ...args, output]),
  );
}

export function tagged(file, ...assignments) {
  return tool('exiftool', ['-q', '-n', ...assignments, '-o', '-', '-'], file);
}

export function svg(body, attributes = 'width="48" height="32"') {
  const spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xi="http://www.w3.org/2001/XInclude"';
  return Buffer.from(`<svg ${spaces} ${attributes}>${body}</svg>`);
}

export const SVG_CARD = ['red', 'lime', 'blue', 'yellow']
  .map(
    (fill, index) => `<rect x="${24 * (index % 2)}" y="${16 * (index >> 1)}" width="24" height="16" fill="${fill}"/>`,
  )
  .join('');

/** The card in a source format. */
export function cardAs(format) {
  if (format === 'svg') return svg(SVG_CARD);
  if (format === 'heic' || format === 'heif') return heif(cardAs('png'));
  if (format === 'avif') return heif(cardAs('png'), '--avif');
  if (format === 'apng') return ffmpeg(magick('gif', card(), card()), ['gif', 'apng']);
  return magick(format === 'png' ? 'png24' : format, card(), '-type', 'TrueColor');
}

/** A photograph, for tests of compression. */
export function photo(format = 'png24') {
  return magick(format, 'rose:');
}

/** A flat 2×1 Photoshop document. `planes` holds each channel's bytes, and `resources` each resource's by its id. */
export function psd({ mode, planes, bits = 8, palette = [], resources = {} }) {
  const number = (value, size) => Buffer.from(value.toString(16).padStart(2 * size, '0'), 'hex');
  const sized = (bytes) => Buffer.concat([number(bytes.length, 4), Buffer.from(bytes)]);
  const blocks = Object.entries(resources).flatMap(([id, bytes]) => [
    Buffer.from('8BIM'),
    number(Number(id), 2),
    number(0, 2),
    sized(bytes),
    Buffer.alloc(bytes.length % 2),
  ]);
  return Buffer.concat([
    Buffer.from('8BPS\0\x01\0\0\0\0\0\0'),
    ...[planes.length, 0, 1, 0, 2, bits, mode].map((value) => number(value, 2)),
    sized(palette),
    sized(Buffer.concat(blocks)),
    sized([]),
    number(0, 2),
    Buffer.from(planes.flat()),
  ]);
}
