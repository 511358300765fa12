/** Draws one page of a PDF, or a part of it, into memory. */
import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import type { Task } from '../../engine.ts';
import { run } from '../../run.ts';

/** A byte for each pixel. */
export interface Drawing {
  pixels: Buffer;
  width: number;
  height: number;
}

/** Gives an image file of the kind that `args` ask for. */
export async function pdftoppm(task: Task, path: string, page: number, args: string[]): Promise<Buffer> {
  let image = Buffer.alloc(0);
  const consume = async (stdout: Readable): Promise<void> => void (image = await buffer(stdout));
  await run(task, 'pdftoppm', [...args, '-cropbox', '-f', `${page}`, '-l', `${page}`, path], { consume });
  return image;
}

/** Gives nothing for a page that cannot be drawn. */
export async function drawInGrey(task: Task, path: string, page: number, args: string[]): Promise<Drawing | undefined> {
  const image = await pdftoppm(task, path, page, ['-gray', ...args]);
  const [header, width, height] = /^P5\s(\d+) (\d+)\s255\s/.exec(image.toString('latin1', 0, 30)) ?? [];
  return header ? { pixels: image.subarray(header.length), width: Number(width), height: Number(height) } : undefined;
}
