/** Inputs of all five types. No two are alike, and each comes with a check that only its own output passes. */
import assert from 'node:assert/strict';
import { randomBytes, randomUUID } from 'node:crypto';
import { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } from '@zip.js/zip.js';
import { execa } from 'execa';
import sharp from 'sharp';

const WAV_HEADER_BYTES = 44;
const FFMPEG = ['-v', 'error', '-threads', '1'];

async function filter(program, args, input) {
  return Buffer.from((await execa(program, args, { input, encoding: 'buffer', stripFinalNewline: false })).stdout);
}

const decode = (container, bytes, ...args) =>
  filter('ffmpeg', [...FFMPEG, '-f', container, '-i', '-', ...args, '-'], bytes);
const order = (target_format, id, options) => ({ target_format, preset: { id }, options });

/** For 16-bit stereo at 48 kHz. */
export function wavHeader(fileBytes) {
  const header = Buffer.alloc(WAV_HEADER_BYTES);
  header.write('RIFF....WAVEfmt ');
  header.write('data', 36);
  const words = { 4: fileBytes - 8, 16: 16, 20: 0x2_0001, 24: 48_000, 28: 192_000, 32: 0x10_0004 };
  for (const [offset, word] of Object.entries(words)) header.writeUInt32LE(word, Number(offset));
  header.writeUInt32LE(fileBytes - WAV_HEADER_BYTES, 40);
  return header;
}

async function image() {
  const pixels = randomBytes(64 * 48 * 3);
  const raw = { width: 64, height: 48, channels: 3 };
  return {
    upload: [await sharp(pixels, { raw }).png().toBuffer(), 'image/png', 'noise.png'],
    order: order('webp', 'lossless'),
    check: async (output) =>
      assert.ok(pixels.equals(await decode('webp_pipe', output, '-f', 'rawvideo', '-pix_fmt', 'rgb24'))),
  };
}

export function audio() {
  const samples = randomBytes(48_000);
  return {
    upload: [Buffer.concat([wavHeader(samples.length + WAV_HEADER_BYTES), samples]), 'audio/wav', 'noise.wav'],
    order: order('flac', 'standard'),
    check: async (output) => assert.ok(samples.equals(await decode('flac', output, '-f', 's16le'))),
  };
}

/** A board of 64 black and white squares, which outlasts a lossy codec. */
async function video() {
  const board = randomBytes(64).map((byte) => (byte < 128 ? 0 : 255));
  const source = ['-f', 'rawvideo', '-pix_fmt', 'gray', '-s', '8x8', '-i', '-'];
  const film = ['-vf', 'loop=4:1,scale=128:128:flags=neighbor,format=yuv420p', '-movflags', 'frag_keyframe+empty_moov'];
  return {
    upload: [
      await filter('ffmpeg', [...FFMPEG, ...source, ...film, '-f', 'mp4', '-'], board),
      'video/mp4',
      'board.mp4',
    ],
    order: order('webm', 'web'),
    async check(output) {
      const shrink = ['-frames:v', '1', '-vf', 'scale=8:8:flags=area', '-f', 'rawvideo', '-pix_fmt', 'gray'];
      assert.ok(board.equals((await decode('webm', output, ...shrink)).map((byte) => (byte < 128 ? 0 : 255))));
    },
  };
}

function prose() {
  const word = randomUUID();
  return {
    upload: [Buffer.from(`# Notes\n\nThe word is **${word}**.\n`), 'text/markdown', 'notes.md'],
    order: order('html', 'standard'),
    check: (output) => assert.ok(output.toString().includes(`<strong>${word}</strong>`)),
  };
}

function lockedPdf() {
  const [word, password] = [randomUUID(), randomBytes(8).toString('hex')];
  return {
    upload: [Buffer.from(`The word is ${word}.\n`), 'text/plain', 'notes.txt'],
    order: order('pdf', 'standard', { password }),
    async check(output) {
      await assert.rejects(filter('pdftotext', ['-', '-'], output));
      assert.ok((await filter('pdftotext', ['-upw', password, '-', '-'], output)).includes(word));
    },
  };
}

async function archive() {
  const content = randomBytes(4096);
  const zip = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false });
  await zip.add('noise.bin', new Uint8ArrayReader(content));
  return {
    upload: [Buffer.from(await zip.close()), 'application/zip', 'noise.zip'],
    order: order('tar', 'standard'),
    check: async (output) => assert.ok(content.equals(await filter('tar', ['-xOf', '-', 'noise.bin'], output))),
  };
}

const MIX = [image, audio, archive, image, prose, video, image, audio, archive, image, lockedPdf, video];

export async function sampleFor(index) {
  return MIX[index % MIX.length]();
}
