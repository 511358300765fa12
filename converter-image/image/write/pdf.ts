/** One page for each picture, of the size at which it prints. */
import { open, rename } from 'node:fs/promises';
import { join } from 'node:path';
import type { Task } from '../../engine.ts';
import { Editor } from '../../pdf/editor.ts';
import { finishPdf } from '../../pdf/index.ts';
import { bytesOf } from '../../bytes.ts';
import { PAGE_TREE, PdfWriter } from '../formats/pdf.ts';
import { readChunks } from '../formats/png.ts';
import { type Layout, layOut, scale } from '../geometry.ts';
import { admitOutput, pixelsOf } from '../limits.ts';
import { DEFAULT_DENSITY, type Picture, type Size, type Stills } from '../picture.ts';
import { arrange, render } from '../render.ts';
import { resizes, type Settings } from '../settings.ts';
import { asJpeg, asPng } from './encoders.ts';
import { faxDataOf } from './fax.ts';
import { untouchedJpeg } from './untouched-jpeg.ts';

/** The sides that viewers accept, in points. */
const [SHORTEST_SIDE, LONGEST_SIDE] = [3, 14_400];
const [A4, LETTER_WIDTH] = [{ short: 595.28, long: 841.89 }, 612];
/** What programs write where they know of no size on paper. */
const SCREEN_DPIS = [72, 96];
const LONGEST_JPEG_SIDE = 65_500;
/** A drawing is drawn finely enough to print, as long as that takes no more pixels than this. */
const [PRINT_DPI, PRINT_PIXELS] = [300, 16e6];

/** By EXIF orientation, the matrix that shows a stored image upright in the unit square. */
const UPRIGHT = [
  ['1 0 0 1 0 0', '-1 0 0 1 1 0', '-1 0 0 -1 1 1', '1 0 0 -1 0 1'],
  ['0 -1 -1 0 1 1', '0 -1 1 0 0 1', '0 1 1 0 0 0', '0 1 -1 0 1 0'],
].flat();

interface Coded extends Size {
  /** The entries that say how to decode `data`. */
  coding: string;
  data: Buffer;
  grey: boolean;
  profile?: Buffer;
  mask?: Coded;
  orientation?: number;
}

export async function write(task: Task, source: Stills, settings: Settings): Promise<void> {
  await using file = await open(task.output, 'w');
  const pdf = new PdfWriter(file);
  await pdf.start();
  await pdf.finish(await addPages(task, pdf, source, settings));
}

export async function addPages(task: Task, pdf: PdfWriter, { pages }: Stills, settings: Settings): Promise<string[]> {
  admitOutput(
    task,
    settings,
    pages.map((picture) => layOut(picture, settings)),
  );
  const added: string[] = [];
  for (const picture of pages) {
    task.signal.throwIfAborted();
    const layout = layOut(picture, settings);
    const image = await encode(picture, picture.format === 'svg' ? forPrint(task, layout, settings) : settings);
    const size = pageSize(layout, settings.dpi !== undefined || knowsItsSize(picture));
    task.progress(added.push(await addPage(pdf, image, size)) / pages.length);
  }
  return added;
}

/** It comes last, as copying metadata would undo linearization and PDF/A, and fail on encryption. */
export async function finish(task: Task): Promise<void> {
  const inputFile = join(task.directory, 'unfinished.pdf');
  await rename(task.output, inputFile);
  await finishPdf(task, await Editor.open(task, inputFile));
}

function knowsItsSize({ format, density, fromCamera }: Picture): boolean {
  return format === 'svg' || (density !== undefined && !fromCamera && !SCREEN_DPIS.includes(Math.round(density.x)));
}

function forPrint(task: Task, { output, density = DEFAULT_DENSITY }: Layout, settings: Settings): Settings {
  const room = Math.sqrt(Math.min(PRINT_PIXELS, task.limits.pixels) / pixelsOf([output]));
  const zoom = Math.min(PRINT_DPI / density.x, room);
  return resizes(settings) || zoom <= 1
    ? settings
    : { ...settings, ...scale(output, zoom), fit: 'fill', enlarge: true };
}

function pageSize({ output, density = DEFAULT_DENSITY }: Layout, isStated: boolean): Size {
  const [width, height] = [(72 * output.width) / density.x, (72 * output.height) / density.y];
  const [short, long] = [Math.min(width, height), Math.max(width, height)];
  const fitsPaper = short <= LETTER_WIDTH && long <= Math.ceil(A4.long);
  const wanted = isStated || fitsPaper ? 1 : Math.min(A4.short / short, A4.long / long);
  const zoom = Math.min(Math.max(wanted, SHORTEST_SIDE / short), LONGEST_SIDE / long);
  return { width: width * zoom, height: height * zoom };
}

async function encode(picture: Picture, settings: Settings): Promise<Coded> {
  const untouched = await untouchedJpeg(picture, settings);
  if (untouched) {
    const { width, height, orientation, profile } = picture;
    const stored = orientation > 4 ? { width: height, height: width } : { width, height };
    return { ...fromJpeg(untouched, stored, picture.model === 'grey'), profile, orientation };
  }
  const rendering = render(picture, settings);
  const { image, output, grey, profile, bilevel } = rendering;
  image.removeAlpha();
  const exact = settings.lossless || bilevel || Math.max(output.width, output.height) > LONGEST_JPEG_SIDE;
  const coded = exact
    ? fromPng(await asPng(rendering).toBuffer())
    : fromJpeg(await asJpeg(image, settings).toBuffer(), output, grey);
  const fax = bilevel && coded.grey ? await faxDataOf(image) : undefined;
  if (fax && fax.length < coded.data.length) return { ...fromFax(fax, output), profile };
  if (!rendering.hasAlpha) return { ...coded, profile };
  const alpha = arrange(picture, settings, rendering).extractChannel('alpha');
  return { ...coded, profile, mask: fromPng(await alpha.png().toBuffer()) };
}

function fromJpeg(data: Buffer, size: Size, grey: boolean): Coded {
  return { ...size, data, grey, coding: '/BitsPerComponent 8 /Filter /DCTDecode' };
}

function fromFax(data: Buffer, size: Size): Coded {
  const parameters = `/K -1 /Columns ${size.width} /Rows ${size.height}`;
  return {
    ...size,
    data,
    grey: true,
    coding: `/BitsPerComponent 1 /Filter /CCITTFaxDecode /DecodeParms << ${parameters} >>`,
  };
}

/** PDF reads a PNG's compressed rows as they are. */
function fromPng(png: Buffer): Coded {
  const [width, height, bits, grey] = [png.readUInt32BE(16), png.readUInt32BE(20), png[24], png[25] === 0];
  const rows = readChunks(bytesOf(png)).filter(({ type }) => type === 'IDAT');
  const predictor = `/Predictor 15 /Colors ${grey ? 1 : 3} /BitsPerComponent ${bits} /Columns ${width}`;
  const coding = `/BitsPerComponent ${bits} /Filter /FlateDecode /DecodeParms << ${predictor} >>`;
  return { width, height, grey, coding, data: Buffer.concat(rows.map(({ data }) => data)) };
}

async function addPage(pdf: PdfWriter, image: Coded, page: Size): Promise<string> {
  const [width, height] = [page.width, page.height].map((side) => Number(side.toFixed(4)));
  const drawing = `${width} 0 0 ${height} 0 0 cm ${UPRIGHT[(image.orientation ?? 1) - 1]} cm /Image Do`;
  const resources = `/Resources << /XObject << /Image ${await addImage(pdf, image)} >> >>`;
  const contents = await pdf.add('', Buffer.from(drawing));
  return pdf.add(
    `/Type /Page /Parent ${PAGE_TREE} /MediaBox [0 0 ${width} ${height}] ${resources} /Contents ${contents}`,
  );
}

async function addImage(pdf: PdfWriter, { width, height, coding, data, grey, profile, mask }: Coded): Promise<string> {
  const device = grey ? '/DeviceGray' : '/DeviceRGB';
  const described = profile?.toString('latin1', 16, 20) === (grey ? 'GRAY' : 'RGB ');
  const space = described ? `[/ICCBased ${await pdf.add(`/N ${grey ? 1 : 3} /Alternate ${device}`, profile)}]` : device;
  const masked = mask ? ` /SMask ${await addImage(pdf, mask)}` : '';
  return pdf.add(
    `/Type /XObject /Subtype /Image /Width ${width} /Height ${height} /ColorSpace ${space} ${coding}${masked}`,
    data,
  );
}
