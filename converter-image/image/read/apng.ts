/** Each frame of an APNG is a PNG of its own, drawn onto a canvas. FFmpeg blends palette and 16-bit frames wrongly. */
import { readFile } from 'node:fs/promises';
import type { Task } from '../../engine.ts';
import { damaged } from '../failures.ts';
import { bytesOf } from '../../bytes.ts';
import { type Chunk, readChunks, writeChunks } from '../formats/png.ts';
import { sameSize } from '../geometry.ts';
import { admit } from '../limits.ts';
import { describe, open, type Size, type Source } from '../picture.ts';
import { holdsAnimation } from '../settings.ts';

const SHARED_CHUNKS = ['IHDR', 'PLTE', 'tRNS', 'iCCP'];
const [CLEAR, RESTORE] = [1, 2];

interface Frame extends Size {
  left: number;
  top: number;
  delay: number;
  /** What becomes of its area before the next frame. */
  disposal: number;
  blends: boolean;
  data: Buffer[];
}

export async function read(task: Task): Promise<Source> {
  const file = await readFile(task.input);
  const chunks = readChunks(bytesOf(file));
  const poster = await describe(task.input);
  const { width, height } = poster.header;
  const control = chunks.find(({ type }) => type === 'acTL')?.data;
  const frames = collectFrames(chunks);
  const fits = (frame: Frame): boolean => frame.left + frame.width <= width && frame.top + frame.height <= height;
  const [first] = frames;
  // A program that writes to a pipe cannot go back to state the number of frames.
  const whole = frames.length === control?.readUInt32BE(0) || file.subarray(-8).includes('IEND');
  if (!control || !first || !whole || !frames.every(fits)) throw damaged(task);
  admit(task, width * height * frames.length);
  if (frames.length > 1) task.describeInput({ frames: frames.length });
  const shared = chunks.filter(({ type }) => SHARED_CHUNKS.includes(type));
  if (frames.length === 1 || !holdsAnimation(task.target)) {
    // The image that plain viewers show need not be a frame at all, and then the first frame need not fill the canvas.
    const still = sameSize(first, poster.header) ? await describe(asPng(shared, first)) : poster;
    return { pages: [{ ...still, density: poster.density }] };
  }
  return {
    width,
    height,
    delays: frames.map(({ delay }) => delay),
    loop: control.readUInt32BE(4),
    frames: () => drawFrames({ width, height }, shared, frames),
  };
}

function collectFrames(chunks: Chunk[]): Frame[] {
  const frames: Frame[] = [];
  for (const { type, data } of chunks) {
    if (type === 'IDAT') frames.at(-1)?.data.push(data);
    if (type === 'fdAT') frames.at(-1)?.data.push(data.subarray(4));
    if (type !== 'fcTL') continue;
    frames.push({
      width: data.readUInt32BE(4),
      height: data.readUInt32BE(8),
      left: data.readUInt32BE(12),
      top: data.readUInt32BE(16),
      delay: (1000 * data.readUInt16BE(20)) / (data.readUInt16BE(22) || 100),
      disposal: data.readUInt8(24),
      blends: data.readUInt8(25) === 1,
      data: [],
    });
  }
  return frames;
}

function asPng(shared: Chunk[], frame: Frame): Buffer {
  const size = Buffer.alloc(8);
  size.writeUInt32BE(frame.width, 0);
  size.writeUInt32BE(frame.height, 4);
  return writeChunks([
    ...shared.map(({ type, data }) => ({
      type,
      data: type === 'IHDR' ? Buffer.concat([size, data.subarray(8)]) : data,
    })),
    ...frame.data.map((data) => ({ type: 'IDAT', data })),
  ]);
}

async function* drawFrames(size: Size, shared: Chunk[], frames: Frame[]): AsyncGenerator<Buffer> {
  let canvas = Buffer.alloc(size.width * size.height * 4);
  for (const frame of frames) {
    const pixels = await open({ input: asPng(shared, frame), options: {} })
      .ensureAlpha()
      .raw()
      .toBuffer();
    const before = frame.disposal === RESTORE ? Buffer.from(canvas) : canvas;
    const rows = Array.from({ length: frame.height }, (_, row) => {
      const start = ((frame.top + row) * size.width + frame.left) * 4;
      return canvas.subarray(start, start + frame.width * 4);
    });
    for (const [index, row] of rows.entries()) {
      const over = pixels.subarray(index * row.length, (index + 1) * row.length);
      if (frame.blends) blend(row, over);
      else row.set(over);
    }
    yield canvas;
    if (frame.disposal === CLEAR) for (const row of rows) row.fill(0);
    canvas = before;
  }
}

function blend(under: Buffer, over: Buffer): void {
  for (let at = 0; at < over.length; at += 4) {
    const cover = over[at + 3] ?? 0;
    if (cover === 0) continue;
    const showing = ((under[at + 3] ?? 0) * (255 - cover)) / 255;
    for (let colour = at; colour < at + 3; colour++) {
      under[colour] = Math.round(((over[colour] ?? 0) * cover + (under[colour] ?? 0) * showing) / (cover + showing));
    }
    under[at + 3] = Math.round(cover + showing);
  }
}
