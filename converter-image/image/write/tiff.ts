/** sharp writes only pages of one size, so each is encoded alone and its strips are moved into one file. */
import type { Task } from '../../engine.ts';
import { bytesOf } from '../../bytes.ts';
import { readDirectories, setResolution, TAG, type TiffPage, writeTiff } from '../formats/tiff.ts';
import { layOut } from '../geometry.ts';
import { admitOutput } from '../limits.ts';
import { DEFAULT_DENSITY, type Picture, type Stills } from '../picture.ts';
import { render } from '../render.ts';
import type { Settings } from '../settings.ts';
import { AS_FAX } from './fax.ts';

/** Under every preset: sharp's default is JPEG, which loses detail and transparency. */
const AS_PHOTO = { compression: 'deflate', predictor: 'horizontal' } as const;

export async function write(task: Task, { pages }: Stills, settings: Settings): Promise<void> {
  admitOutput(
    task,
    settings,
    pages.map((picture) => layOut(picture, settings)),
  );
  await writeTiff(task.output, encodePages(task, pages, settings));
}

async function* encodePages(task: Task, pages: Picture[], settings: Settings): AsyncGenerator<TiffPage> {
  for (const [index, picture] of pages.entries()) {
    task.signal.throwIfAborted();
    const { image, bilevel, density = DEFAULT_DENSITY } = render(picture, settings);
    const bytes = bytesOf(await image.tiff(bilevel ? AS_FAX : AS_PHOTO).toBuffer());
    for (const directory of readDirectories(bytes).take(1)) {
      const offsets = directory.get(TAG.stripOffsets)?.values ?? [];
      const lengths = directory.get(TAG.stripByteCounts)?.values ?? [];
      setResolution(directory, density);
      yield { directory, strips: offsets.map((offset, strip) => bytes.read(offset, lengths[strip] ?? 0)) };
    }
    task.progress((index + 1) / pages.length);
  }
}
