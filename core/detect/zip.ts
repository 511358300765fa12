/** Tells office files and books from other zips by the central directory, so the order of entries does not matter. */
import { constants, inflateRawSync } from 'node:zlib';
import { canonicalMime, FORMATS } from '../catalog/formats.ts';
import { type Bytes, has } from './bytes.ts';
import { type Fit, mimesOf } from './fit.ts';

const END_SEARCH_BYTES = 65_557;
const MAX_DIRECTORY_BYTES = 2e6;
const MAX_PACKED_BYTES = 64_000;
const MAX_UNPACKED_BYTES = 8e6;
const MAIN_PART =
  /application\/vnd\.(?:openxmlformats-officedocument|ms-(?:word|excel|powerpoint))\.[\w.]{1,60}?(?=\.main(\+xml)?["'])/i;

interface Entry {
  deflated: boolean;
  packedSize: number;
  offset: number;
}

/** Nothing, if the file does not end in a zip's directory. */
export async function identifyZip(bytes: Bytes): Promise<Fit | undefined> {
  const entries = await readDirectory(bytes);
  if (!entries) return undefined;
  return { mime: (await packageType(bytes, entries)) ?? FORMATS.zip.mime, others: mimesOf('zip') };
}

async function packageType(bytes: Bytes, entries: Map<string, Entry>): Promise<string | undefined> {
  const stated = (await readEntry(bytes, entries.get('mimetype'))).trim();
  if (/^(application|image)\/[\w.+-]{1,100}$/.test(stated) && /opendocument|epub|sun\.xml|openraster/.test(stated)) {
    return canonicalMime(stated);
  }
  if (entries.has('[content_types].xml')) {
    const main = MAIN_PART.exec(await readEntry(bytes, entries.get('[content_types].xml')))?.[0].toLowerCase();
    if (main) return main.endsWith('macroenabled') ? `${main}.12` : main;
    if (entries.has('word/document.xml')) return FORMATS.docx.mime;
    if (entries.has('xl/workbook.xml')) return FORMATS.xlsx.mime;
    if (entries.has('ppt/presentation.xml')) return FORMATS.pptx.mime;
  }
  if (entries.has('meta-inf/container.xml')) return FORMATS.epub.mime;
  if (entries.has('content.xml')) {
    const manifest = await readEntry(bytes, entries.get('meta-inf/manifest.xml'));
    return /application\/vnd\.oasis\.opendocument\.[a-z-]{1,30}/.exec(manifest)?.[0];
  }
  if (entries.has('androidmanifest.xml') && entries.has('classes.dex'))
    return 'application/vnd.android.package-archive';
  return entries.has('meta-inf/manifest.mf') ? 'application/java-archive' : undefined;
}

async function readDirectory(bytes: Bytes): Promise<Map<string, Entry> | undefined> {
  const place = await locateDirectory(bytes);
  if (!place) return undefined;
  const directory = await bytes.at(place.start, Math.min(place.size, MAX_DIRECTORY_BYTES));
  if (place.size > 0 && !has(directory, 'PK\x01\x02')) return undefined;
  const entries = new Map<string, Entry>();
  for (let at = 0; at + 46 <= directory.length && has(directory, 'PK\x01\x02', at);) {
    const nameEnd = at + 46 + directory.readUInt16LE(at + 28);
    const name = directory.toString('latin1', at + 46, nameEnd);
    entries.set(name.replaceAll('\\', '/').toLowerCase(), {
      deflated: directory.readUInt16LE(at + 10) === 8,
      packedSize: directory.readUInt32LE(at + 20),
      offset: directory.readUInt32LE(at + 42),
    });
    at = nameEnd + directory.readUInt16LE(at + 30) + directory.readUInt16LE(at + 32);
  }
  return entries;
}

/** Counts back from the end record, as the stated offset is wrong in a zip that has something before it. */
async function locateDirectory(bytes: Bytes): Promise<{ start: number; size: number } | undefined> {
  const tailStart = Math.max(0, bytes.size - END_SEARCH_BYTES - 76);
  const tail = await bytes.at(tailStart, bytes.size - tailStart);
  const end = tail.lastIndexOf('PK\x05\x06', -22, 'latin1');
  if (end < 0) return undefined;
  const isZip64 = end >= 76 && has(tail, 'PK\x06\x06', end - 76);
  const size = isZip64 ? Number(tail.readBigUInt64LE(end - 36)) : tail.readUInt32LE(end + 12);
  return { start: tailStart + end - (isZip64 ? 76 : 0) - size, size };
}

/** The start of an entry's content, or nothing if it is missing or damaged. */
async function readEntry(bytes: Bytes, entry: Entry | undefined): Promise<string> {
  const header = entry && (await bytes.at(entry.offset, 30));
  if (!entry || header?.length !== 30) return '';
  const start = entry.offset + 30 + header.readUInt16LE(26) + header.readUInt16LE(28);
  const packed = await bytes.at(start, Math.min(entry.packedSize, MAX_PACKED_BYTES));
  try {
    const options = { finishFlush: constants.Z_SYNC_FLUSH, maxOutputLength: MAX_UNPACKED_BYTES };
    return (entry.deflated ? inflateRawSync(packed, options) : packed).toString('latin1');
  } catch {
    return '';
  }
}
