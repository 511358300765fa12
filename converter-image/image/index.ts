import { addAbortListener } from 'node:events';
import sharp from 'sharp';
import type { StartEngine, Task } from '../engine.ts';
import { convert, loadEverything } from './convert.ts';
import { explain } from './failures.ts';
import { prime } from './prime.ts';

/** libvips picks a loader by content. SVG is missing from the files: read from a path, it would open its neighbours. */
const LOADERS = [
  ...['Jpeg', 'Png', 'Webp', 'Nsgif', 'Tiff', 'Heif'].flatMap((format) => [`${format}File`, `${format}Buffer`]),
  'SvgBuffer',
].map((loader) => `VipsForeignLoad${loader}`);

export const startEngine: StartEngine = async (setup) => {
  // The cache would keep one conversion's pixels and open files for the next.
  sharp.cache(false);
  sharp.concurrency(setup.threads);
  sharp.block({ operation: ['VipsForeignLoad'] });
  sharp.unblock({ operation: LOADERS });
  if (setup.warm) await Promise.all([loadEverything(), prime(setup)]);
  return { convert: convertUntilAborted };
};

async function join(task: Task): Promise<void> {
  return (await import('./join.ts')).joinImages(task);
}

/** sharp cannot be interrupted, so a cancelled conversion is abandoned, and stops when its current step ends. */
async function convertUntilAborted(task: Task): Promise<void> {
  task.signal.throwIfAborted();
  const { promise: aborted, reject } = Promise.withResolvers<never>();
  using _listener = addAbortListener(task.signal, () => reject(task.signal.reason));
  try {
    await Promise.race([aborted, task.inputs ? join(task) : convert(task)]);
  } catch (error) {
    throw explain(task, error);
  }
}
