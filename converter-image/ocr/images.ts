/** Has the image engine make the pages, so that every format that it reads can be a scan. */
import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Params } from '../../core/catalog/types.ts';
import type { Engine, Task } from '../engine.ts';

/** The other options are for the finished PDF. */
const LOOK = 'width height fit enlarge rotate flip flop grayscale background quality dpi keep_jpegs'.split(' ');
const MAX_GROWTH = 1.3;
const QUALITY = 82;

/** The pixels are kept exactly, unless that makes a pdf much larger than an input that was compressed with loss. */
export async function imageAsPdf(task: Task, images: Engine): Promise<string> {
  const exact = await write(task, images, 'exact.pdf', { lossless: true });
  const inputBytes = (task.inputs ?? [{ path: task.input }]).reduce((sum, { path }) => sum + statSync(path).size, 0);
  if (task.target !== 'pdf' || exact.size <= MAX_GROWTH * inputBytes) return exact.path;
  const lossy = await write(task, images, 'lossy.pdf', { quality: QUALITY });
  return (lossy.size < exact.size ? lossy : exact).path;
}

async function write(
  task: Task,
  images: Engine,
  name: string,
  coding: Params,
): Promise<{ path: string; size: number }> {
  const output = join(task.directory, name);
  const params = {
    ...coding,
    ...Object.fromEntries(Object.entries(task.params).filter(([key]) => LOOK.includes(key))),
  };
  await images.convert({ ...task, target: 'pdf', output, params, progress() {}, describeOutput() {} });
  return { path: output, size: statSync(output).size };
}
