import type { Facts } from '../../core/worker-protocol.ts';
import { ConversionFailure, type Task } from '../engine.ts';
import { type Bytes, withBytes } from '../bytes.ts';
import { describe, type Source } from './picture.ts';
import type { Settings } from './settings.ts';

const SHARP_NAMES: Partial<Record<string, string>> = { jpg: 'jpeg', avif: 'heif' };

/** Reads the output's header back, and reports what it says. */
export async function confirmOutput(task: Task, source: Source, settings: Settings): Promise<void> {
  const facts = await factsIfSound(task, source, settings).catch((error: unknown) => task.log(String(error)));
  if (!facts) throw new ConversionFailure('internal_error', `The converter did not produce a valid ${task.target}.`);
  task.describeOutput(facts);
}

async function factsIfSound({ output, target }: Task, source: Source, { sizes }: Settings): Promise<Facts | undefined> {
  const expected = ('pages' in source ? source.pages : source.delays).length;
  if (target === 'pdf') return withBytes(output, isWholePdf) ? { pages: expected } : undefined;
  if (target === 'ico') {
    const { format } = await describe(withBytes(output, firstIconEntry));
    return format === 'png' ? { width: sizes.at(-1), height: sizes.at(-1) } : undefined;
  }
  const { format, width, height, header } = await describe(output);
  const count = header.pages ?? 1;
  // WebP joins equal frames into one longer frame, so it may hold fewer.
  if ((target !== 'webp' && count !== expected) || format !== (SHARP_NAMES[target] ?? target)) return undefined;
  return { width, height, ...(target === 'tiff' ? { pages: count } : count > 1 && { frames: count }) };
}

function isWholePdf(pdf: Bytes): boolean {
  return pdf.read(0, 5).includes('%PDF-') && pdf.read(pdf.size - 8, 8).includes('%%EOF');
}

function firstIconEntry(icon: Bytes): Buffer {
  const place = icon.read(14, 8);
  return icon.read(place.readUInt32LE(4), place.readUInt32LE(0));
}
