import { ConversionFailure, type Task } from '../engine.ts';
import { withBytes } from './formats/bytes.ts';
import { describe, type Source } from './picture.ts';

const SHARP_NAMES: Partial<Record<string, string>> = { jpg: 'jpeg', avif: 'heif' };

/** Reads the output's header back. */
export async function confirmOutput(task: Task, source: Source): Promise<void> {
  const sound = await isSound(task, source).catch((error: unknown) => task.log(String(error)));
  if (!sound) throw new ConversionFailure('internal_error', `The converter did not produce a valid ${task.target}.`);
}

async function isSound({ output, target }: Task, source: Source): Promise<boolean> {
  if (target === 'pdf') {
    return withBytes(
      output,
      (bytes) => bytes.read(0, 5).includes('%PDF-') && bytes.read(bytes.size - 8, 8).includes('%%EOF'),
    );
  }
  if (target === 'ico') {
    const first = withBytes(output, (bytes) =>
      bytes.read(bytes.read(18, 4).readUInt32LE(), bytes.read(14, 4).readUInt32LE()),
    );
    return (await describe(first)).format === 'png';
  }
  const { format, header } = await describe(output);
  // WebP joins equal frames into one longer frame, so it may hold fewer.
  const complete =
    target === 'webp' || (header.pages ?? 1) === ('pages' in source ? source.pages : source.delays).length;
  return complete && format === (SHARP_NAMES[target] ?? target);
}
