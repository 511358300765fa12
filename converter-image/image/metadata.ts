/** Encoders write no metadata. With `preserve_metadata`, ExifTool copies it, between any two formats that hold it. */
import { open } from 'node:fs/promises';
import { ConversionFailure, type Task } from '../engine.ts';
import { run } from '../run.ts';
import { headOf } from '../bytes.ts';
import { layOut } from './geometry.ts';
import { DEFAULT_DENSITY, type Picture } from './picture.ts';
import type { Settings } from './settings.ts';

const WITHOUT_METADATA = ['bmp', 'ico'];
/** The same bit in the flags of a WebP's header and in those of its lossless data. */
const ALPHA_BIT = 0x10;

/** Tags about the source's pixels, which would turn, tint or misdescribe the output's. */
const STALE = [
  ['Orientation', 'Rotation', '*ImageWidth', '*ImageHeight', 'XResolution', 'YResolution', 'ResolutionUnit'],
  ['ColorSpace', 'InteropIFD:all', 'Gamma', 'WhitePoint', 'PrimaryChromaticities', 'TransferFunction'],
  ['YCbCr*', 'ReferenceBlackWhite', 'BitsPerSample', 'Compression', 'PhotometricInterpretation', 'SamplesPerPixel'],
  ['ICCProfileName', 'ColorMode', 'Format', 'IFD1:all', 'Thumbnail*', 'PreviewImage', 'XMP-GCamera:all'],
]
  .flat()
  .map((tag) => `--${tag}`);

const PNG_TEXT = ['Title', 'Author', 'Description', 'Copyright'];
/** Later copies win, so a tag that the source holds in XMP keeps its value. */
const INTO_XMP = ['-XMP:all<IPTC:all', '-XMP-dc:Creator<IPTC:By-line', '-XMP-dc:Subject<IPTC:Keywords'];
const EXIF_INTO_XMP = ['-XMP:all<EXIF:all', '-XMP:all<Composite:GPS*', '-XMP-dc:Creator<EXIF:Artist'];

function copiesFor(target: string): string[] {
  const text = PNG_TEXT.map((tag) => (target === 'png' ? `-PNG:${tag}` : `-XMP:${tag}<PNG:${tag}`));
  const allAsXmp = [...text, ...INTO_XMP, ...EXIF_INTO_XMP, '-XMP:all'];
  if (target === 'pdf') return [...allAsXmp, '-PDF:Author<Artist', '-PDF:Title<Title'];
  if (target === 'gif') return [...allAsXmp, '-Comment'];
  const iptc = target === 'jpg' || target === 'tiff' ? ['-IPTC:all'] : INTO_XMP;
  return [...text, ...iptc, '-EXIF:all', '-XMP:all', '-Comment'];
}

export async function copyMetadata(task: Task, picture: Picture | undefined, settings: Settings): Promise<void> {
  if (WITHOUT_METADATA.includes(task.source) || WITHOUT_METADATA.includes(task.target)) return;
  const copy = ['-tagsFromFile', task.input, ...copiesFor(task.target), ...STALE];
  const facts = picture ? exifFacts(picture, settings) : [];
  const quietly = ['-config', '', '-ignoreMinorErrors', '-quiet', '-quiet', '-overwrite_original'];
  const { exitCode } = await run(task, 'exiftool', [...quietly, ...copy, ...facts, task.output]);
  if (exitCode !== 0) {
    const message = 'The metadata of this image could not be copied. Convert it without preserve_metadata.';
    throw new ConversionFailure('invalid_input', message);
  }
  if (task.target === 'webp') await declareAlpha(task.output);
}

/** New EXIF would state 72 dpi and an unknown colour space, and some readers prefer that to the format's own fields. */
function exifFacts(picture: Picture, settings: Settings): string[] {
  if (settings.target !== 'jpg' && settings.target !== 'png') return [];
  const { x, y } = layOut(picture, settings).density ?? DEFAULT_DENSITY;
  const colour = settings.lossless && picture.profile ? [] : ['-ExifIFD:ColorSpace=sRGB'];
  return [`-IFD0:XResolution=${x}`, `-IFD0:YResolution=${y}`, '-IFD0:ResolutionUnit=inches', ...colour];
}

/** ExifTool adds a header that says "no alpha" to a lossless WebP, and browsers believe it. */
async function declareAlpha(webp: string): Promise<void> {
  const head = headOf(webp, 43);
  const isLossless = head.toString('latin1', 12, 16) === 'VP8X' && head.toString('latin1', 30, 34) === 'VP8L';
  if (!isLossless || !(head.readUInt8(42) & ALPHA_BIT)) return;
  await using file = await open(webp, 'r+');
  await file.write(Buffer.of(head.readUInt8(20) | ALPHA_BIT), 0, 1, 20);
}
