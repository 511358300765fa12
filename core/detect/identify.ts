import { fileTypeFromBuffer } from 'file-type';
import { canonicalMime, FORMATS, type FormatName, formatOfMime, UNKNOWN_MIME } from '../catalog/formats.ts';
import { identifyBoxes, startsWithBox } from './boxes.ts';
import { type Bytes, has } from './bytes.ts';
import { COMPOUND_SIGNATURE, identifyCompoundFile } from './compound-file.ts';
import { type Fit, fit, mimesOf } from './fit.ts';
import { findFrames, skipId3 } from './frames.ts';
import { identifyText, readText, TEXT_TYPES } from './text.ts';
import { identifyZip } from './zip.ts';

const ASF_HEADER = Buffer.from('3026b2758e66cf11a6d900aa0062ce6c', 'hex').toString('latin1');
const ASF_VIDEO_STREAM = Buffer.from('c0ef19bc4d5bcf11a8fd00805f5c442b', 'hex');

const TWINS: Partial<Record<FormatName, FormatName>> = {
  png: 'apng',
  apng: 'png',
  webm: 'mkv',
  mkv: 'webm',
  opus: 'ogg',
};

/** What file-type does not know, or gives up on when a file is cut short or has very long headers. */
const SIGNATURES: [FormatName, string[]][] = [
  ['png', ['\x89PNG\r\n\x1a\n']],
  ['tiff', ['II*\0', 'MM\0*', 'II+\0', 'MM\0+']],
  ['mkv', ['\x1a\x45\xdf\xa3']],
  ['wav', ['RF64', 'BW64', 'RIFX']],
  // Excel before version 5, which many programs still export.
  ['xls', ['\x09\0\x04\0', '\x09\x02\x06\0', '\x09\x04\x06\0', '\x09\x08\x08\0', '\x09\x08\x10\0']],
  // pzstd starts with a skippable frame.
  ['tar.zst', ['\x50\x2a\x4d\x18']],
];

/** Plain text comes before signatures, as a note may well start with `MZ` or `GIF`. */
export async function identify(bytes: Bytes): Promise<Fit> {
  const { head } = bytes;
  if (isTarHeader(head)) return fit('tar');
  const text = readText(head);
  // Silence in AMR is a run of one printable byte.
  const isAmr = has(head, '#!AMR\n') || has(head, '#!AMR-WB\n');
  const pdfAt = head.subarray(0, 1024).indexOf('%PDF-');
  const isPdf = pdfAt >= 0 && /\d\s+obj\b/.test(head.toString('latin1', pdfAt));
  if (isPdf && pdfAt === 0) return fit('pdf');
  const signed = text?.certain && !isAmr ? undefined : await identifyBinary(bytes);
  if (signed) return signed;
  if (text && isPdf) return { mime: FORMATS.pdf.mime, others: TEXT_TYPES };
  if (text) return identifyText(text.content);
  if (pdfAt >= 0) return fit('pdf');
  const isEmptyTar = bytes.size % 512 === 0 && head.every((byte) => byte === 0);
  return (
    findFrames(head) ?? (await identifyZip(bytes)) ?? { mime: UNKNOWN_MIME, others: isEmptyTar ? mimesOf('tar') : [] }
  );
}

async function identifyBinary(bytes: Bytes): Promise<Fit | undefined> {
  const { head } = bytes;
  if (has(head, COMPOUND_SIGNATURE)) return identifyCompoundFile(bytes);
  if (has(head, 'PK\x03\x04')) return (await identifyZip(bytes)) ?? identifyBrokenZip(head);
  if (has(head, ASF_HEADER)) return head.includes(ASF_VIDEO_STREAM) ? fit('wmv') : fit('wma', 'wmv');
  // Whether it holds a tar or a single file is the engine's business, so nothing is inflated here.
  if (has(head, '\x1f\x8b\x08')) return fit('tar.gz');
  if (startsWithBox(head)) return identifyBoxes(bytes);
  if (!has(head, 'ID3')) return identifySignature(head);
  const audio = await skipId3(bytes);
  const signed = await identifySignature(audio);
  return signed && /^(audio|video)\//.test(signed.mime) ? signed : (findFrames(audio) ?? fit('mp3', 'aac', 'flac'));
}

async function identifySignature(head: Buffer): Promise<Fit | undefined> {
  const mime = await askFileType(head);
  const known = SIGNATURES.find(([, signatures]) => signatures.some((signature) => has(head, signature)))?.[0];
  const format = mime ? formatOfMime(mime) : known;
  // A camera's raw file is a TIFF, and file-type takes some plain ones for raw.
  if (!format) return mime ? { mime, others: known ? mimesOf(known) : [] } : undefined;
  const twin = TWINS[format];
  return twin ? fit(format, twin) : fit(format);
}

/** A cut-off package keeps its declared type, so that its conversion can say that it is damaged. */
async function identifyBrokenZip(head: Buffer): Promise<Fit> {
  const others = mimesOf('zip', 'docx', 'xlsx', 'pptx', 'odt', 'ods', 'odp', 'epub');
  return { mime: (await askFileType(head)) ?? FORMATS.zip.mime, others, byName: true };
}

async function askFileType(head: Buffer): Promise<string | undefined> {
  // It throws when a header points past the bytes that it was given.
  const found = await fileTypeFromBuffer(head).catch(() => undefined);
  return found && (found.ext === 'opus' ? FORMATS.opus.mime : canonicalMime(found.mime));
}

/** A tar starts with a file's name, which may look like any signature. */
function isTarHeader(head: Buffer): boolean {
  if (head.length < 512) return false;
  const sum = (part: Buffer): number => part.reduce((total, byte) => total + byte, 0);
  const checksum = sum(head.subarray(0, 148)) + 8 * 0x20 + sum(head.subarray(156, 512));
  return head.subarray(0, 512).includes(0) && Number.parseInt(head.toString('latin1', 148, 156), 8) === checksum;
}
