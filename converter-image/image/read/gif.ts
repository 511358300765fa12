import { readFile } from 'node:fs/promises';
import type { Task } from '../../engine.ts';
import { damaged } from '../failures.ts';
import type { Source } from '../picture.ts';
import { read as readRaster } from './raster.ts';

const [EXTENSION, FRAME] = [0x21, 0x2c];

/** Given a GIF that is cut short, sharp gives the frames that it finds, and says nothing. */
export async function read(task: Task): Promise<Source> {
  if (endsInsideBlock(await readFile(task.input))) throw damaged(task);
  return readRaster(task);
}

/** A missing trailer alone loses nothing, and is no fault. */
function endsInsideBlock(gif: Buffer): boolean {
  const paletteSize = (flags = 0): number => (flags & 0x80 ? 6 << (flags & 7) : 0);
  let at = 13 + paletteSize(gif[10]);
  while (gif[at] === EXTENSION || gif[at] === FRAME) {
    at += gif[at] === EXTENSION ? 2 : 11 + paletteSize(gif[at + 9]);
    for (let length = gif[at]; length; length = gif[at]) at += length + 1;
    if (at++ > gif.length) return true;
  }
  return false;
}
