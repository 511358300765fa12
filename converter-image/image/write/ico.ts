import { writeFile } from 'node:fs/promises';
import type { Task } from '../../engine.ts';
import { admitOutput } from '../limits.ts';
import type { Stills } from '../picture.ts';
import { render } from '../render.ts';
import type { Settings } from '../settings.ts';

const [HEADER_SIZE, ENTRY_SIZE] = [6, 16];

/** Every entry is a PNG, which Windows reads only as 8-bit RGBA. */
export async function write(task: Task, { pages: [picture] }: Stills, settings: Settings): Promise<void> {
  const { sizes } = settings;
  const directory = Buffer.alloc(HEADER_SIZE + ENTRY_SIZE * sizes.length);
  directory.writeUInt16LE(1, 2);
  directory.writeUInt16LE(sizes.length, 4);
  const entries: Buffer[] = [];
  let offset = directory.length;
  for (const [index, side] of sizes.entries()) {
    task.signal.throwIfAborted();
    const rendering = render(picture, { ...settings, width: side, height: side });
    admitOutput(task, settings, [rendering]);
    const png = await rendering.image
      .greyscale(settings.grayscale)
      .toColourspace('srgb')
      .ensureAlpha()
      .png()
      .toBuffer();
    const at = HEADER_SIZE + ENTRY_SIZE * index;
    directory.fill(side % 256, at, at + 2);
    directory.writeUInt16LE(1, at + 4);
    directory.writeUInt16LE(32, at + 6);
    directory.writeUInt32LE(png.length, at + 8);
    directory.writeUInt32LE(offset, at + 12);
    offset += png.length;
    task.progress(entries.push(png) / sizes.length);
  }
  await writeFile(task.output, [directory, ...entries]);
}
