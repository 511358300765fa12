import type { Task } from '../../engine.ts';
import { type Bytes, withBytes } from '../formats/bytes.ts';
import { walkChunks } from '../formats/png.ts';
import type { Source } from '../picture.ts';
import { read as readRaster } from './raster.ts';

/** An animated PNG is usually named and declared as a plain one, so only its chunks tell. */
export async function read(task: Task): Promise<Source> {
  return withBytes(task.input, isAnimated) ? (await import('./apng.ts')).read(task) : readRaster(task);
}

function isAnimated(bytes: Bytes): boolean {
  for (const { type } of walkChunks(bytes)) {
    if (type === 'acTL' || type === 'IDAT') return type === 'acTL';
  }
  return false;
}
