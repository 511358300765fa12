import { readFile } from 'node:fs/promises';
import type { Task } from '../../engine.ts';
import { JPEG_END, readSegments, writeSegments } from '../formats/jpeg.ts';
import { describe, open, type Stills } from '../picture.ts';

/** Some cameras leave out the end marker. The decoder takes that for a cut, although every pixel is there. */
export async function mend(task: Task, failure: unknown): Promise<Stills | undefined> {
  if (!/premature end/i.test(String(failure))) return undefined;
  const file = await readFile(task.input);
  return (await isWhole(file)) ? { pages: [await describe(Buffer.concat([file, JPEG_END]))] } : undefined;
}

/** The decoder warns of a cut anywhere but in the last rows. There, it shows in that bytes added at the end get decoded. */
async function isWhole(file: Buffer): Promise<boolean> {
  const ended = writeSegments(readSegments(file), undefined);
  const extended = Buffer.concat([ended.subarray(0, -JPEG_END.length), Buffer.alloc(64, 0x5a), JPEG_END]);
  const pixels = await open({ input: ended, options: { failOn: 'warning' } })
    .raw()
    .toBuffer();
  return pixels.equals(await open({ input: extended, options: {} }).raw().toBuffer());
}
