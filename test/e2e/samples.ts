/** For each built-in class: an input, a target, and what a second tool must find in the output. */
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import sharp from 'sharp';
import { scratch } from '../support/engine.ts';

const output = async (program, args) =>
  Buffer.from((await execa(program, args, { encoding: 'buffer', stripFinalNewline: false })).stdout);

export const generate = (source, ...args) =>
  output('ffmpeg', ['-v', 'error', '-f', 'lavfi', '-i', source, ...args, '-']);

export const png = async (source) => ({
  mime: 'image/png',
  bytes: await generate(source, '-frames:v', '1', '-c:v', 'png', '-f', 'image2'),
});

export const film = async (source) => ({
  mime: 'video/x-matroska',
  bytes: await generate(source, '-c:v', 'mjpeg', '-f', 'matroska'),
});

const probe = (entries) => (file) => ['ffprobe', '-v', 'error', '-show_entries', entries, '-of', 'csv=p=0', file];

export const SAMPLES = {
  image: {
    input: () => png('testsrc2=s=640x480'),
    target: 'webp',
    judge: probe('stream=codec_name,width,height'),
    expected: /^webp,640,480/,
  },
  audio: {
    input: async () => ({ mime: 'audio/flac', bytes: await generate('sine=d=2', '-f', 'flac') }),
    target: 'mp3',
    judge: probe('stream=codec_name,duration'),
    expected: /^mp3,2\.0/,
  },
  video: {
    input: () => film('testsrc2=s=320x240:d=2'),
    target: 'mp4',
    judge: probe('stream=codec_name,width,height,nb_frames'),
    expected: /^h264,320,240,50/,
  },
  document: {
    input: async () => ({ mime: 'application/rtf', bytes: Buffer.from(String.raw`{\rtf1\ansi Dear reader,\par}`) }),
    target: 'pdf',
    judge: (file) => ['pdftotext', file, '-'],
    expected: /^Dear reader,/,
  },
  archive: {
    input: async () => ({
      mime: 'application/x-tar',
      bytes: await output('bsdtar', ['-cf', '-', '-C', join(import.meta.dirname, '../..'), 'LICENSE']),
    }),
    target: '7z',
    judge: (file) => ['bsdtar', '-xOf', file, 'LICENSE'],
    expected: /^MIT License/,
  },
  browser: {
    worker: 'document',
    // LibreOffice prints no generated content.
    input: async () => ({
      mime: 'text/html',
      bytes: Buffer.from('<style>p::before { content: "Dear " }</style><p>reader,'),
    }),
    target: 'pdf',
    judge: (file) => ['pdftotext', file, '-'],
    expected: /^Dear reader,/,
  },
  ocr: {
    worker: 'document',
    async input() {
      const words = sharp({ text: { text: 'Dear reader, this was scanned.', font: 'sans 14', dpi: 300, rgba: true } });
      const page = words
        .flatten({ background: 'white' })
        .extend({ top: 99, bottom: 99, left: 99, right: 99, background: 'white' });
      return { mime: 'image/png', bytes: await page.png().toBuffer() };
    },
    target: 'txt',
    judge: (file) => ['cat', file],
    expected: /Dear reader, this was scanned/,
  },
};

export async function assertOutput(t, type, bytes) {
  const { target, judge, expected } = SAMPLES[type];
  const file = join(await scratch(t), `output.${target}`);
  await writeFile(file, bytes);
  const [program, ...args] = judge(file);
  t.match((await execa(program, args)).stdout, expected, `the ${target} file holds the input`);
}
