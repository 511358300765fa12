/** The preset `compress`: images are scaled to their size on the page, and all else is only packed more tightly. */
import { copyFile, mkdtempDisposable, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import sharp from 'sharp';
import { ConversionFailure, type Task } from '../../engine.ts';
import type { Dictionary, Editor } from '../../pdf/editor.ts';
import { finishPdf } from '../../pdf/index.ts';
import { run } from '../../run.ts';
import { findObjects } from './objects.ts';

const [DPI, QUALITY] = [150, 80];
/** An image that would keep more of its width or of its bytes than this is not worth a loss. */
const WORTHWHILE = 0.85;
/** A chart or a screenshot stays exact, as long as that takes no more than this many times a JPEG's bytes. */
const EXACT_ALLOWANCE = 2;
const FEWEST_PIXELS = 10_000;
const PACKING = { objectStreams: 'generate', recompressFlate: '', compressionLevel: '9' };

sharp.cache(false);

/** An image or a mask, each time that a page draws it. */
interface Use {
  page: number;
  type: string;
  width: number;
  height: number;
  bits: number;
  isLossless: boolean;
  /** Of the image, also for its mask. */
  reference: string;
  dpi: number;
}

export async function compress(task: Task, editor: Editor): Promise<void> {
  const uses = await listImages(task, editor);
  // An image that is drawn several times must stay sharp where it is largest.
  const coarsest = new Map(uses.toSorted((a, b) => b.dpi - a.dpi).map((use) => [use.type + use.reference, use]));
  const chosen = new Set(coarsest.values().filter((use) => mayShrink(editor, use)));
  for (const [page, onPage] of Map.groupBy(uses, (use) => use.page)) {
    if (onPage.some((use) => chosen.has(use))) await shrinkImages(task, editor, onPage, chosen);
    task.progress((0.9 * page) / editor.pages.length);
  }
  await finishPdf(task, editor, PACKING);
  await avoidGrowth(task, editor);
}

async function listImages(task: Task, editor: Editor): Promise<Use[]> {
  const uses: Use[] = [];
  const onLine = (line: string): void => {
    const columns = line.replace('[inline]', '0 0').replace('[none]', '0 0').trim().split(/ +/);
    const [page = 0, , , width = 0, height = 0, , , bits = 0, , , number, generation, x = 0, y = 0] =
      columns.map(Number);
    if (!page) return;
    const dpi = Math.min(x, y) / Number(editor.get(editor.pages[page - 1]?.['/UserUnit']) ?? 1);
    const [type = '', isLossless] = [columns[2], columns[8] === 'image'];
    uses.push({ page, type, width, height, bits, isLossless, reference: `${number} ${generation} R`, dpi });
  };
  await run(task, 'pdfimages', ['-list', editor.path], { onLine });
  return uses;
}

/** Black and white is small as it is, and the three kinds of mask named here depend on the exact samples. */
function mayShrink(editor: Editor, use: Use): boolean {
  const image = editor.dictionary(use.reference);
  const isTied =
    editor.list(image['/Mask']).length > 0 || image['/SMaskInData'] || editor.dictionary(image['/SMask'])['/Matte'];
  if (image['/Subtype'] !== '/Image' || isTied || use.bits === 1 || use.width * use.height < FEWEST_PIXELS)
    return false;
  return use.type === 'image' ? use.isLossless || scaleOf(use) < 1 : use.type === 'smask' && scaleOf(use) < 1;
}

function scaleOf({ dpi }: Use): number {
  return DPI / dpi < WORTHWHILE ? DPI / dpi : 1;
}

/** Poppler decodes every coding and colour space, but only a whole page's images at once. */
async function shrinkImages(task: Task, editor: Editor, onPage: Use[], chosen: Set<Use>): Promise<void> {
  const page = String(onPage[0]?.page);
  const pixels = Math.max(...onPage.map(({ width, height }) => width * height));
  if (pixels > task.limits.pixels) {
    const message = `An image on page ${page} has ${pixels} pixels, and the limit is ${task.limits.pixels}.`;
    throw new ConversionFailure('limit_exceeded', message);
  }
  await using folder = await mkdtempDisposable(join(task.directory, 'images-'));
  const args = ['-tiff', '-f', page, '-l', page, editor.path, join(folder.path, 'image')];
  if ((await run(task, 'pdfimages', args)).exitCode !== 0) return;
  for (const [index, use] of onPage.entries()) {
    task.signal.throwIfAborted();
    if (chosen.has(use)) await shrink(editor, use, join(folder.path, `image-${String(index).padStart(3, '0')}.tif`));
  }
}

async function shrink(editor: Editor, use: Use, path: string): Promise<void> {
  const image = editor.dictionary(use.reference);
  const old = use.type === 'smask' ? editor.dictionary(image['/SMask']) : image;
  const { entries, data } = await encode(use, path);
  if (!(data.length < WORTHWHILE * Number(editor.get(old['/Length'])))) return;
  const { '/Decode': _decode, '/DecodeParms': _parameters, ...kept } = old;
  // Images of different sizes may share a mask, so each gets its own.
  if (use.type === 'smask') image['/SMask'] = editor.addStream({ ...kept, ...entries }, data);
  else editor.setStream(use.reference, { ...kept, ...entries }, data);
}

async function encode(use: Use, path: string): Promise<{ entries: Dictionary; data: Buffer }> {
  const decoded = sharp(path, { limitInputPixels: false });
  const isGrey = use.type === 'smask' || (await decoded.metadata()).channels === 1;
  const space = isGrey ? 'b-w' : 'srgb';
  const side = (pixels: number): number => Math.ceil(pixels * scaleOf(use));
  decoded.resize(side(use.width), side(use.height), { fit: 'fill' }).toColourspace(space);
  const { data: samples, info } = await decoded.raw().toBuffer({ resolveWithObject: true });
  const [width, height, channels] = [info.width, info.height, info.channels];
  const exact = deflateSync(samples);
  const jpeg = await sharp(samples, { raw: { width, height, channels }, limitInputPixels: false })
    .toColourspace(space)
    .jpeg({ quality: QUALITY })
    .toBuffer();
  const isExact = use.type === 'smask' || (use.isLossless && exact.length < EXACT_ALLOWANCE * jpeg.length);
  const entries = {
    '/Width': width,
    '/Height': height,
    '/BitsPerComponent': 8,
    '/ColorSpace': isGrey ? '/DeviceGray' : '/DeviceRGB',
    '/Filter': isExact ? '/FlateDecode' : '/DCTDecode',
  };
  return { entries, data: isExact ? exact : jpeg };
}

/** A tiny or well packed file may grow by a few bytes. Unless an option changes it, it has two more chances. */
async function avoidGrowth(task: Task, editor: Editor): Promise<void> {
  const exceeds = async (path: string): Promise<boolean> => (await stat(task.output)).size > (await stat(path)).size;
  if (Object.keys(task.params).length > 1 || !(await exceeds(task.input))) return;
  const plain = join(task.directory, 'plain.pdf');
  await editor.save(plain, { ...PACKING, objectStreams: 'disable' });
  if (await exceeds(plain)) await copyFile(plain, task.output);
  const mayServe = task.preserveMetadata || !(await holdsMetadata(task));
  if (mayServe && (await exceeds(task.input))) await copyFile(task.input, task.output);
}

async function holdsMetadata(task: Task): Promise<boolean> {
  const keys = ['/Metadata', '/PieceInfo', '/Author', '/Creator', '/Producer', '/Subject', '/Keywords', '/Title'];
  return (await findObjects(task, task.input, keys)).size > 0;
}
