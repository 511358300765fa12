import { join } from 'node:path';
import { ConversionFailure, type Task } from '../../engine.ts';
import { withBytes } from '../formats/bytes.ts';
import { type Directory, readDirectories, TAG } from '../formats/tiff.ts';
import { admit, pixelsOf } from '../limits.ts';
import { describe, type Picture, type Stills } from '../picture.ts';
import { holdsPages } from '../settings.ts';

const WANTED = [TAG.subfileType, TAG.width, TAG.height, TAG.xResolution, TAG.yResolution];
/** The flags of a directory that is a thumbnail or a mask of a page, and not a page. */
const NOT_A_PAGE = 0b101;

export async function read(task: Task): Promise<Stills> {
  const { pages: count = 1 } = (await describe(task.input)).header;
  const directories = withBytes(task.input, (bytes) => readDirectories(bytes, WANTED).take(count).toArray());
  const all = Array.from({ length: count }, (_, index) => index);
  const real = all.filter((index) => (valueOf(directories[index], TAG.subfileType) & NOT_A_PAGE) === 0);
  const [first = 0, ...others] = real.length > 0 ? real : all;
  const pages: Stills['pages'] = [await describePage(task.input, first, directories[first])];
  if (!holdsPages(task.target)) {
    if (others.length > 0) task.log(`${task.target} holds only the first of ${others.length + 1} pages`);
  } else if (others.length >= task.limits.pages) {
    const message = `The TIFF has ${others.length + 1} pages, and the limit is ${task.limits.pages}.`;
    throw new ConversionFailure('limit_exceeded', message);
  } else {
    for (const index of others) {
      task.signal.throwIfAborted();
      pages.push(await describePage(task.input, index, directories[index]));
    }
  }
  const stated = real.map((index) => valueOf(directories[index], TAG.width) * valueOf(directories[index], TAG.height));
  admit(
    task,
    Math.max(
      pixelsOf(pages),
      stated.reduce((sum, pixels) => sum + pixels, 0),
    ),
  );
  for (const [index, page] of pages.entries()) {
    if (page.model !== 'grey' || page.bitsPerSample < 32) continue;
    const { stretchToGrey } = await import('./measurements.ts');
    pages[index] = await stretchToGrey(page, join(task.directory, `page-${index}.tiff`));
  }
  return { pages };
}

function valueOf(directory: Directory | undefined, tag: number): number {
  const [numerator = 0, denominator = 1] = directory?.get(tag)?.values ?? [];
  return numerator / denominator;
}

/** sharp reports only the horizontal resolution, and a fax has another one down the page. */
async function describePage(input: string, page: number, directory: Directory | undefined): Promise<Picture> {
  const picture = await describe(input, { page });
  const ratio = valueOf(directory, TAG.yResolution) / valueOf(directory, TAG.xResolution);
  const oblong = ratio >= 0.2 && ratio <= 5 && Math.abs(ratio - 1) > 0.02;
  if (!picture.density || !oblong) return picture;
  const [x, y] = [picture.density.x, picture.density.x * ratio];
  return { ...picture, density: picture.orientation > 4 ? { x: y, y: x } : { x, y } };
}
