/** Read, write, copy the metadata, confirm. Each reader and writer is imported when a file first needs it. */
import { isStamped } from '../../core/catalog/finishing.ts';
import type { FormatName } from '../../core/catalog/formats.ts';
import type { Task } from '../engine.ts';
import { confirmOutput } from './confirm.ts';
import type { Source, Stills } from './picture.ts';
import { BITMAP_READERS, type Reader } from './read/bitmaps.ts';
import { readSettings, type Settings } from './settings.ts';

type Writer = () => Promise<{ write(task: Task, source: Stills, settings: Settings): Promise<void> }>;

const drawing: Reader = () => import('./read/svg.ts');

const still: Writer = () => import('./write/still.ts');
const WRITERS: Partial<Record<FormatName, Writer>> = {
  tiff: () => import('./write/tiff.ts'),
  ico: () => import('./write/ico.ts'),
  pdf: () => import('./write/pdf.ts'),
};

export async function loadEverything(): Promise<void> {
  const loaders = [drawing, still, ...Object.values(BITMAP_READERS), ...Object.values(WRITERS)];
  const others = [import('./read/apng.ts'), import('./write/animation.ts'), import('./metadata.ts')];
  await Promise.all([...loaders.map((load) => load()), ...others]);
}

export async function convert(task: Task): Promise<void> {
  const settings = readSettings(task);
  const source = await readSource(task);
  const { width, height } = 'pages' in source ? source.pages[0] : source;
  task.describeInput({ width, height });
  await withMending(task, source, (whole) => write(task, whole, settings));
  const picture = 'pages' in source ? source.pages[0] : undefined;
  if (task.preserveMetadata) await (await import('./metadata.ts')).copyMetadata(task, picture, settings);
  await finishOutput(task);
  await confirmOutput(task, source, settings);
}

export async function readSource(task: Task): Promise<Source> {
  return (await (BITMAP_READERS[task.source] ?? drawing)()).read(task);
}

/** A JPEG that lacks only its end shows that when it is decoded, and is then written once more. */
export async function withMending<Read extends Source, Written>(
  task: Task,
  source: Read,
  writeOut: (source: Read | Stills) => Promise<Written>,
): Promise<Written> {
  return writeOut(source).catch(async (error: unknown) => {
    const mended = task.source === 'jpg' && (await (await import('./read/unended-jpeg.ts')).mend(task, error));
    if (!mended) throw error;
    return writeOut(mended);
  });
}

export async function finishOutput(task: Task): Promise<void> {
  const { linearize, password, pdfa } = task.params;
  if (linearize || password || pdfa || isStamped(task.params)) await (await import('./write/pdf.ts')).finish(task);
}

async function write(task: Task, source: Source, settings: Settings): Promise<void> {
  task.signal.throwIfAborted();
  if ('frames' in source) return (await import('./write/animation.ts')).write(task, source, settings);
  return (await (WRITERS[task.target] ?? still)()).write(task, source, settings);
}
