/** Read, write, copy the metadata, confirm. Each reader and writer is imported when a file first needs it. */
import type { FormatName } from '../../core/catalog/formats.ts';
import type { Task } from '../engine.ts';
import { confirmOutput } from './confirm.ts';
import type { Source, Stills } from './picture.ts';
import { readSettings, type Settings } from './settings.ts';

type Reader = () => Promise<{ read(task: Task): Promise<Source> }>;
type Writer = () => Promise<{ write(task: Task, source: Stills, settings: Settings): Promise<void> }>;

const raster: Reader = () => import('./read/raster.ts');
const READERS: Partial<Record<FormatName, Reader>> = {
  png: () => import('./read/png.ts'),
  apng: () => import('./read/png.ts'),
  gif: () => import('./read/gif.ts'),
  tiff: () => import('./read/tiff.ts'),
  avif: () => import('./read/avif.ts'),
  heic: () => import('./read/heif.ts'),
  heif: () => import('./read/heif.ts'),
  svg: () => import('./read/svg.ts'),
  bmp: () => import('./read/bmp.ts'),
  ico: () => import('./read/ico.ts'),
  psd: () => import('./read/psd.ts'),
};

const still: Writer = () => import('./write/still.ts');
const WRITERS: Partial<Record<FormatName, Writer>> = {
  tiff: () => import('./write/tiff.ts'),
  ico: () => import('./write/ico.ts'),
  pdf: () => import('./write/pdf.ts'),
};

export async function loadEverything(): Promise<void> {
  const loaders = [raster, still, ...Object.values(READERS), ...Object.values(WRITERS)];
  const others = [import('./read/apng.ts'), import('./write/animation.ts'), import('./metadata.ts')];
  await Promise.all([...loaders.map((load) => load()), ...others]);
}

export async function convert(task: Task): Promise<void> {
  const settings = readSettings(task);
  const source = await (await (READERS[task.source] ?? raster)()).read(task);
  await write(task, source, settings).catch(async (error: unknown) => {
    const mended = task.source === 'jpg' && (await (await import('./read/unended-jpeg.ts')).mend(task, error));
    if (!mended) throw error;
    await write(task, mended, settings);
  });
  if (task.preserveMetadata) await (await import('./metadata.ts')).copyMetadata(task, source, settings);
  await confirmOutput(task, source);
}

async function write(task: Task, source: Source, settings: Settings): Promise<void> {
  task.signal.throwIfAborted();
  if ('frames' in source) return (await import('./write/animation.ts')).write(task, source, settings);
  return (await (WRITERS[task.target] ?? still)()).write(task, source, settings);
}
