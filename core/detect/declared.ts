/** Declared types that are no alias of one format, and yet no lie. */
import { supportedMimeTypes } from 'file-type';
import { FORMATS, type FormatName, formatOfMime, UNKNOWN_MIME } from '../catalog/formats.ts';
import { isTextType } from './text.ts';

const UNKNOWN = new Set([
  '',
  UNKNOWN_MIME,
  'binary/octet-stream',
  'application/binary',
  'application/unknown',
  'application/force-download',
  'application/x-download',
]);

const COMPRESSED_TARS: FormatName[] = ['tar.gz', 'tar.bz2', 'tar.xz', 'tar.zst'];
const COMPOUND_FILES: FormatName[] = ['doc', 'xls', 'ppt', 'docx', 'xlsx', 'pptx', 'msg'];

/** What each spelling is also used for. The bytes say which is meant. */
const LOOSE = new Map<string, FormatName[]>([
  // Python names the inner type, and the compression apart.
  [FORMATS.tar.mime, COMPRESSED_TARS],
  ['application/x-compressed', [...COMPRESSED_TARS, 'zip', '7z', 'rar', 'tar']],
  // Windows gives Word's type to .rtf, and many programs export a web page as .doc or .xls.
  [FORMATS.doc.mime, ['rtf', 'html']],
  [FORMATS.xls.mime, ['html', 'csv', 'tsv']],
  ['application/x-cfb', COMPOUND_FILES],
  ['application/cdfv2', COMPOUND_FILES],
  ['application/x-ole-storage', COMPOUND_FILES],
  ['application/vnd.ms-office', COMPOUND_FILES],
  ['application/encrypted', COMPOUND_FILES],
  ['application/xml', ['svg', 'html', 'xls']],
  ['text/xml', ['svg', 'html', 'xls']],
  // A web archive. Windows and Python give it the type of an e-mail.
  [FORMATS.eml.mime, ['html']],
  ['multipart/related', ['html']],
  ['application/x-mimearchive', ['html']],
  // Other mail programs save their own format as .msg too.
  [FORMATS.msg.mime, ['eml']],
  [FORMATS.heif.mime, ['avif']],
  [FORMATS.aac.mime, ['m4a']],
  [FORMATS.m4a.mime, ['aac']],
  [FORMATS['3gp'].mime, ['amr']],
  [FORMATS.mpeg.mime, ['ts']],
  ['application/ogg', ['ogg', 'opus']],
  ['video/ogg', ['ogg', 'opus']],
  ['video/x-ms-asf', ['wma', 'wmv']],
  ['audio/x-ms-asf', ['wma']],
  ['application/vnd.ms-asf', ['wma', 'wmv']],
  // Linux knows .ts as a Qt translation.
  ['text/vnd.trolltech.linguist', ['ts']],
  ['text/vnd.qt.linguist', ['ts']],
]);

export function meansUnknown(declared: string): boolean {
  return UNKNOWN.has(declared);
}

export function isLooseSpelling(declared: string, actual: string): boolean {
  return LOOSE.get(declared)?.some((format) => FORMATS[format].mime === actual) ?? false;
}

/** A well-formed type that we would not recognise in any bytes, so that none can contradict it. */
export function isUnheardOf(declared: string): boolean {
  const isKnown =
    formatOfMime(declared) || LOOSE.has(declared) || supportedMimeTypes.has(declared) || isTextType(declared);
  return !isKnown && /^[\w.+-]{1,127}\/[\w.+-]{1,127}$/.test(declared);
}
