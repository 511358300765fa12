import { once } from 'node:events';
import { extname, join } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { Task } from '../../engine.ts';
import { warnOfOtherImages } from '../failures.ts';
import { headOf } from '../../bytes.ts';
import { admit } from '../limits.ts';
import { describe, type Size, type Source } from '../picture.ts';

const THREAD = new URL(`heif-thread${extname(import.meta.url)}`, import.meta.url);

export async function read(task: Task): Promise<Source> {
  const head = headOf(task.input, 65_536);
  // HEIF is only a container, and libheif-js cannot decode the AV1 that some hold.
  if (head.includes('av1C') && !head.includes('hvcC')) return (await import('./avif.ts')).read(task);
  const decoded = join(task.directory, 'decoded.tiff');
  await using thread = new Worker(THREAD, { execArgv: [] });
  const ask = (path: string): Promise<unknown[]> => {
    thread.postMessage(path);
    return once(thread, 'message', { signal: task.signal });
  };
  const [{ width, height, images }] = (await ask(task.input)) as [Size & { images: number }];
  admit(task, width * height);
  warnOfOtherImages(task, images);
  await ask(decoded);
  return { pages: [{ ...(await describe(decoded)), wantsSrgb: true }] };
}
