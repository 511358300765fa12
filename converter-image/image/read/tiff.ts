import { join } from 'node:path';
import { ConversionFailure, type Task } from '../../engine.ts';
import { run } from '../../run.ts';
import { damaged } from '../failures.ts';
import { withBytes } from '../../bytes.ts';
import { type Directory, readDirectories, TAG } from '../formats/tiff.ts';
import { admit, pixelsOf } from '../limits.ts';
import { describe, type Picture, type Stills } from '../picture.ts';
import { holdsPages } from '../settings.ts';

const CODING = [TAG.compression, TAG.planes, TAG.tileWidth];
const WANTED = [TAG.subfileType, TAG.width, TAG.height, TAG.xResolution, TAG.yResolution, ...CODING];
/** Compressions that sharp lacks. Many scanners write the old kind of JPEG. */
const [OLD_JPEG, JBIG, LZMA, ZSTD] = [6, 34_661, 34_925, 50_000];
const SEPARATE_PLANES = 2;
/** The flags of a directory that is a thumbnail or a mask of a page, and not a page. */
const NOT_A_PAGE = 0b101;

export async function read(task: Task): Promise<Stills> {
  const { pages: count = 1 } = (await describe(task.input)).header;
  const directories = withBytes(task.input, (bytes) => readDirectories(bytes, WANTED).take(count).toArray());
  const input = await makeReadable(task, directories);
  const all = Array.from({ length: count }, (_, index) => index);
  const real = all.filter((index) => (valueOf(directories[index], TAG.subfileType) & NOT_A_PAGE) === 0);
  const [first = 0, ...others] = real.length > 0 ? real : all;
  const pages: Stills['pages'] = [await describePage(input, first, directories[first])];
  task.describeInput({ pages: others.length + 1 });
  if (!holdsPages(task.target)) {
    const loss = `Only the first of the ${others.length + 1} pages is converted.`;
    if (others.length > 0) task.warn('content_omitted', `${loss} The targets pdf and tiff hold them all.`);
  } else if (others.length >= task.limits.pages) {
    const message = `The TIFF has ${others.length + 1} pages, and the limit is ${task.limits.pages}.`;
    throw new ConversionFailure('limit_exceeded', message);
  } else {
    for (const index of others) {
      task.signal.throwIfAborted();
      pages.push(await describePage(input, index, directories[index]));
    }
  }
  admit(task, Math.max(pixelsOf(pages), statedPixels(real.map((index) => directories[index]))));
  for (const [index, page] of pages.entries()) {
    if (page.model !== 'grey' || page.bitsPerSample < 32) continue;
    const { stretchToGrey } = await import('./measurements.ts');
    pages[index] = await stretchToGrey(page, join(task.directory, `page-${index}.tiff`));
  }
  return { pages };
}

/** The path of the input, or of an uncompressed copy where sharp cannot read its coding. */
async function makeReadable(task: Task, directories: Directory[]): Promise<string> {
  const uses = (compression: number): boolean =>
    directories.some((page) => valueOf(page, TAG.compression) === compression);
  const tiledPlanes = directories.some(
    (page) => page.has(TAG.tileWidth) && valueOf(page, TAG.planes) === SEPARATE_PLANES,
  );
  if (!tiledPlanes && ![OLD_JPEG, JBIG, LZMA, ZSTD].some(uses)) return task.input;
  admit(task, statedPixels(directories));
  const copy = join(task.directory, 'plain.tiff');
  // tiffcp keeps depth and profile, but cannot copy subsampled colour.
  const { exitCode } = await (uses(OLD_JPEG)
    ? run(task, 'tiff2rgba', ['-n', '-c', 'none', task.input, copy])
    : run(task, 'tiffcp', ['-s', '-c', 'none', task.input, copy]));
  if (exitCode !== 0) throw damaged(task);
  return copy;
}

function statedPixels(directories: (Directory | undefined)[]): number {
  return directories.reduce((sum, page) => sum + valueOf(page, TAG.width) * valueOf(page, TAG.height), 0);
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
