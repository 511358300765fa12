/** Second opinions on an image, from ImageMagick, Poppler and ExifTool. */
import { execFileSync } from 'node:child_process';

export function tool(program, args, input) {
  const env = { ...process.env, MAGICK_THREAD_LIMIT: '1' };
  return execFileSync(program, args, { input, env, maxBuffer: 1e9, stdio: 'pipe' });
}

/** Every frame or page as `{ width, height, data }`, in RGBA and with no colour management. */
export function framesOf(path, { depth = 8, dpi = 72 } = {}) {
  if (path.endsWith('.pdf')) return readNetpbm(tool('pdftoppm', ['-r', `${dpi}`, path]));
  // ImageMagick 6 reads an AVIF as YCbCr, and without its alpha.
  if (path.endsWith('.avif')) {
    tool('heif-convert', [path, `${path}.png`]);
    return framesOf(`${path}.png`, { depth });
  }
  const whole = /\.(gif|webp)$/.test(path) ? ['-coalesce'] : [];
  const rgba = ['-strip', '-colorspace', 'sRGB', '-type', 'TrueColorAlpha', '-depth', `${depth}`];
  return readNetpbm(tool('convert', [path, ...whole, ...rgba, 'pam:-']));
}

function readNetpbm(stream) {
  const frames = [];
  const ppm = /^P6\n(\d+) (\d+)\n(255)\n/;
  const pam = /^P7\nWIDTH (\d+)\nHEIGHT (\d+)\nDEPTH 4\nMAXVAL (\d+)\n[^]*?ENDHDR\n/;
  for (let rest = stream; rest.length > 0;) {
    const text = rest.toString('latin1', 0, 200);
    const [header, ...numbers] = ppm.exec(text) ?? pam.exec(text);
    const [width, height, top] = numbers.map(Number);
    const [channels, bytes] = [text.startsWith('P6') ? 3 : 4, top > 255 ? 2 : 1];
    const body = rest.subarray(header.length);
    const data = Array.from({ length: width * height * 4 }, (_, at) =>
      at % 4 < channels ? body.readUIntBE(((at >> 2) * channels + (at % 4)) * bytes, bytes) : top,
    );
    frames.push({ width, height, data });
    rest = body.subarray(width * height * channels * bytes);
  }
  return frames;
}

/** The RGBA at a point, given as fractions of the width and the height. */
export function pixelAt({ width, height, data }, x = 0.5, y = 0.5) {
  const at = 4 * (Math.floor(y * height) * width + Math.floor(x * width));
  return data.slice(at, at + 4);
}

export function distance(pixel, wanted) {
  return Math.max(...wanted.map((value, channel) => Math.abs(value - pixel[channel])));
}

const LETTERS = {
  R: [255, 0, 0],
  G: [0, 255, 0],
  B: [0, 0, 255],
  Y: [255, 255, 0],
  M: [255, 0, 255],
  W: [255, 255, 255],
  K: [0, 0, 0],
};

/** A pixel as the letter of its colour: `.` is transparent, and `?` is anything else. */
export function letter(pixel) {
  if (pixel[3] < 8) return '.';
  return Object.keys(LETTERS).find((name) => distance(pixel, [...LETTERS[name], 255]) < 40) ?? '?';
}

/** A frame as its size and the colours of its quarters, in reading order: `48x32 RGBY`. */
export function sketch(frame) {
  const quarters = [0.2, 0.8].flatMap((y) => [0.2, 0.8].map((x) => letter(pixelAt(frame, x, y))));
  return `${frame.width}x${frame.height} ${quarters.join('')}`;
}

export function sketches(path, options) {
  return framesOf(path, options).map(sketch);
}

/** One line for each frame. */
export function identify(path, format) {
  return tool('identify', ['-format', `${format}\n`, path])
    .toString()
    .trim()
    .split('\n');
}

/** The tags of each file, with numbers as numbers. */
export function tagsOf(...paths) {
  return JSON.parse(tool('exiftool', ['-json', '-n', ...paths]));
}
