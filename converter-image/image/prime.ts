import { mkdtempDisposable } from 'node:fs/promises';
import { join } from 'node:path';
import sharp from 'sharp';
import { FORMATS } from '../../core/catalog/formats.ts';
import { planConversion } from '../../core/catalog/plan.ts';
import { DEFAULT_LIMITS } from '../../core/worker-protocol.ts';
import { collectFindings } from '../findings.ts';
import { convert } from './convert.ts';

const PAIRS = [
  ['png', 'webp'],
  ['jpg', 'png'],
] as const;
const SAMPLE = { width: 128, height: 128, channels: 3, background: 'white', noise: { type: 'gaussian' } } as const;

/** Converts two small images, as libvips starts its threads and codecs, and V8 compiles our code, at their first use. */
export async function prime(home: string, threads: number): Promise<void> {
  await using scratch = await mkdtempDisposable(join(home, 'primer-'));
  const directory = scratch.path;
  const context = {
    directory,
    threads,
    signal: new AbortController().signal,
    ...collectFindings().reporter,
    progress(): void {},
    log(): void {},
  };
  for (const [source, target] of PAIRS) {
    const paths = { input: join(directory, `input.${source}`), output: join(directory, `output.${target}`) };
    const { params } = planConversion({ sourceMime: FORMATS[source].mime, target });
    await sharp({ create: SAMPLE }).toFile(paths.input);
    await convert({ ...context, ...paths, source, target, params, preserveMetadata: false, limits: DEFAULT_LIMITS });
  }
}
