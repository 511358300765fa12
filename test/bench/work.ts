/** The work that is timed: its input, the bare engine on it, and a check of Remold's output by a second tool. */
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import sharp from 'sharp';
import { docxOf } from '../support/document-files.ts';

const SENTENCE = 'The quick brown fox jumps over the lazy dog, and five boxing wizards jump quickly after it. ';

/** Without these, Chromium would not run as root, and would call its maker at every start. */
const COLD_CHROMIUM = [
  '--headless',
  '--no-sandbox',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--host-resolver-rules=MAP * ~NOTFOUND',
];

function tableOf(count) {
  const style = 'table { width: 100%; border-collapse: collapse; font-family: sans-serif } td { border: 1px solid }';
  const rows = Array.from({ length: count }, (_, index) => `<tr><td>Order ${index + 1}<td>Glazed bowls<td>12<td>84.50`);
  return `<!DOCTYPE html><style>${style}</style><h1>Orders</h1><table>${rows.join('')}</table>`;
}

function pagesOfText(count) {
  const paragraph = (text, style = '') => `<w:p><w:pPr>${style}</w:pPr><w:r><w:t>${text}</w:t></w:r></w:p>`;
  const page = (number) =>
    paragraph(`Page ${number}`, '<w:pageBreakBefore/>') + paragraph(SENTENCE.repeat(5)).repeat(6);
  return docxOf(Array.from({ length: count }, (_, index) => page(index + 1)).join(''));
}

/** `make(scale)` writes an input of `scale` times the usual size, and gives its path. */
export function workIn(folder) {
  const at = (name) => join(folder, name);
  const run = async (program, ...args) => (await promisify(execFile)(program, args, { cwd: folder })).stdout;
  const ffmpeg = async (words, name) =>
    run('ffmpeg', '-v', 'error', '-y', ...words.split(' '), name).then(() => at(name));
  const soffice = (path) =>
    run(
      'soffice',
      `-env:UserInstallation=${pathToFileURL(at('profile')).href}`,
      '--headless',
      '--convert-to',
      'pdf',
      path,
    );
  const docx = async (pages) =>
    writeFile(at(`${pages}.docx`), await pagesOfText(pages)).then(() => at(`${pages}.docx`));
  const streams = (path) =>
    run('ffprobe', '-v', 'error', '-show_entries', 'stream=codec_name:format=duration', '-of', 'csv=p=0', path);

  const picture = (format, width, height) => ({
    type: 'image',
    target: 'webp',
    preset: 'web',
    make(scale) {
      const size = [width, height].map((side) => Math.round((side * Math.sqrt(scale)) / 2) * 2).join('x');
      // The fractal cannot be drawn at 120 megapixels, so a larger picture is scaled up before it gets its noise.
      const scaling = scale === 1 ? '' : `,scale=${size}`;
      return ffmpeg(
        `-f lavfi -i mandelbrot=s=${width}x${height}${scaling},noise=alls=25 -frames:v 1`,
        `${size}.${format}`,
      );
    },
    bare: async (path) =>
      sharp(await readFile(path))
        .webp({ quality: 82 })
        .toBuffer(),
    check: async (path) => assert.equal(await run('identify', '-format', '%m %wx%h', path), `WEBP ${width}x${height}`),
  });

  return {
    photo: { name: '12 MP JPEG to WebP', most: 1.35, rounds: 15, ...picture('jpg', 4000, 3000) },
    thumbnail: { name: '640x480 PNG to WebP', most: 3.8, rounds: 21, ...picture('png', 640, 480) },
    letter: {
      name: '5-page DOCX to PDF',
      most: 0.5,
      rounds: 7,
      type: 'document',
      target: 'pdf',
      preset: 'standard',
      make: (scale) => docx(5 * scale),
      bare: soffice,
      check: async (path) => assert.match(await run('pdftotext', '-f', '5', path, '-'), /^Page 5\n/),
    },
    table: {
      name: '100-row HTML table to PDF',
      most: 0.5,
      rounds: 11,
      type: 'browser',
      target: 'pdf',
      preset: 'standard',
      make: (scale) => writeFile(at(`table-${scale}.html`), tableOf(100 * scale)).then(() => at(`table-${scale}.html`)),
      bare: (path) =>
        run('chromium', ...COLD_CHROMIUM, `--user-data-dir=${at('chromium')}`, '--print-to-pdf=bare.pdf', path),
      check: async (path) => assert.equal((await run('pdftotext', path, '-')).match(/Order \d+/g).length, 100),
    },
    song: {
      name: '5-minute WAV to MP3',
      most: 2,
      rounds: 11,
      type: 'audio',
      target: 'mp3',
      preset: 'web',
      make: (scale) => ffmpeg(`-f lavfi -i sine=440:d=${300 * scale}:r=44100 -ac 2`, `song-${scale}.wav`),
      bare: (path) => run('ffmpeg', '-v', 'error', '-y', '-i', path, '-b:a', '160k', 'bare.mp3'),
      check: async (path) => assert.match(await streams(path), /^mp3\b[^]*\n300\./),
    },
    film: {
      name: '10 s of 720p MKV to MP4',
      most: 0.2,
      rounds: 5,
      type: 'video',
      target: 'mp4',
      preset: 'web',
      async make(scale) {
        const clip = await ffmpeg(
          '-f lavfi -i testsrc2=s=1280x720:r=30:d=10 -f lavfi -i sine=440:d=10 -c:v libx264 -c:a aac',
          'film.mkv',
        );
        return scale === 1 ? clip : ffmpeg(`-stream_loop ${scale - 1} -i film.mkv -c copy`, 'long.mkv');
      },
      bare: (path) => run('ffmpeg', '-v', 'error', '-y', '-i', path, 'bare.mp4'),
      check: async (path) => assert.match(await streams(path), /^h264\naac\n10\./),
    },
    pages: {
      name: '50-page PDF to a zip of pages',
      most: 0.8,
      rounds: 3,
      type: 'document',
      target: 'zip',
      preset: 'standard',
      make: async (scale) => soffice(await docx(50 * scale)).then(() => at(`${50 * scale}.pdf`)),
      bare: (path) => run('pdftoppm', '-png', '-r', '150', path, 'page'),
      check: async (path) => assert.equal((await run('bsdtar', '-tf', path)).match(/\.png$/gm).length, 50),
    },
  };
}
