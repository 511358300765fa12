import { ConversionFailure, type Task } from '../engine.ts';
import { type Bytes, withBytes } from './formats/bytes.ts';
import { describe, type Source } from './picture.ts';

const SHARP_NAMES: Partial<Record<string, string>> = { jpg: 'jpeg', avif: 'heif' };

/** Reads the output's header back. */
export async function confirmOutput(task: Task, source: Source): Promise<void> {
  const sound = await isSound(task, source).catch((error: unknown) => task.log(String(error)));
  if (!sound) throw new ConversionFailure('internal_error', `The converter did not produce a valid ${task.target}.`);
}

async function isSound({ output, target }: Task, source: Source): Promise<boolean> {
  if (target === 'pdf') return withBytes(output, isWholePdf);
  if (target === 'ico') return (await describe(withBytes(output, firstIconEntry))).format === 'png';
  const { format, header } = await describe(output);
  const expected = 'pages' in source ? source.pages : source.delays;
  // WebP joins equal frames into one longer frame, so it may hold fewer.
  const complete = target === 'webp' || (header.pages ?? 1) === expected.length;
  return complete && format === (SHARP_NAMES[target] ?? target);
}

function isWholePdf(pdf: Bytes): boolean {
  return pdf.read(0, 5).includes('%PDF-') && pdf.read(pdf.size - 8, 8).includes('%%EOF');
}

function firstIconEntry(icon: Bytes): Buffer {
  const place = icon.read(14, 8);
  return icon.read(place.readUInt32LE(4), place.readUInt32LE(0));
}
