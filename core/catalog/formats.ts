import type { OwnFormat } from './own-formats.ts';

export interface Format {
  /** The spelling that keys the matrix. */
  mime: string;
  /** Spellings that browsers, `file`, Python and Windows give for the same thing. */
  aliases?: string[];
  /** File name endings other than the format's own name. */
  extensions?: string[];
}

const OOXML = 'application/vnd.openxmlformats-officedocument';
const ODF = 'application/vnd.oasis.opendocument';

/** Every format that is a source or a target, by the name that `target_format` and file names use. */
export const FORMATS = {
  png: { mime: 'image/png', aliases: ['image/x-png'] },
  apng: { mime: 'image/apng', aliases: ['image/vnd.mozilla.apng'] },
  jpg: {
    mime: 'image/jpeg',
    aliases: ['image/jpg', 'image/pjpeg', 'image/jfif', 'image/mpo'],
    extensions: ['jpeg', 'jpe', 'jfif'],
  },
  webp: { mime: 'image/webp', aliases: ['image/x-webp'] },
  gif: { mime: 'image/gif' },
  tiff: { mime: 'image/tiff', aliases: ['image/tif', 'image/x-tiff'], extensions: ['tif'] },
  avif: { mime: 'image/avif', aliases: ['image/avif-sequence'] },
  heic: { mime: 'image/heic', aliases: ['image/heic-sequence', 'image/x-heic'] },
  heif: { mime: 'image/heif', aliases: ['image/heif-sequence'], extensions: ['hif'] },
  svg: { mime: 'image/svg+xml', aliases: ['image/svg'] },
  bmp: { mime: 'image/bmp', aliases: ['image/x-bmp', 'image/x-ms-bmp', 'image/x-windows-bmp'], extensions: ['dib'] },
  ico: { mime: 'image/x-icon', aliases: ['image/vnd.microsoft.icon', 'image/ico', 'image/icon', 'image/x-ico'] },
  psd: {
    mime: 'image/vnd.adobe.photoshop',
    aliases: ['image/psd', 'image/x-psd', 'image/x-photoshop', 'application/photoshop', 'application/x-photoshop'],
  },

  mp3: {
    mime: 'audio/mpeg',
    aliases: ['audio/mp3', 'audio/x-mp3', 'audio/mpeg3', 'audio/x-mpeg', 'audio/x-mpeg-3', 'audio/mpg'],
  },
  wav: { mime: 'audio/wav', aliases: ['audio/x-wav', 'audio/wave', 'audio/vnd.wave', 'audio/x-pn-wav'] },
  ogg: {
    mime: 'audio/ogg',
    aliases: ['audio/x-ogg', 'audio/vorbis', 'audio/x-vorbis+ogg', 'audio/x-flac+ogg'],
    extensions: ['oga'],
  },
  opus: { mime: 'audio/opus', aliases: ['audio/x-opus', 'audio/x-opus+ogg'] },
  flac: { mime: 'audio/flac', aliases: ['audio/x-flac', 'application/x-flac'] },
  aac: { mime: 'audio/aac', aliases: ['audio/x-aac', 'audio/aacp', 'audio/x-hx-aac-adts', 'audio/vnd.dlna.adts'] },
  m4a: {
    mime: 'audio/mp4',
    aliases: ['audio/m4a', 'audio/x-m4a', 'audio/x-m4b', 'audio/x-m4r', 'audio/x-mp4', 'audio/mp4a-latm'],
    extensions: ['m4b', 'm4r'],
  },
  aiff: { mime: 'audio/aiff', aliases: ['audio/x-aiff', 'audio/x-aifc'], extensions: ['aif', 'aifc'] },
  wma: { mime: 'audio/x-ms-wma', aliases: ['audio/wma'] },
  amr: { mime: 'audio/amr', aliases: ['audio/amr-wb', 'audio/amr-nb', 'audio/x-amr'] },
  caf: { mime: 'audio/x-caf', aliases: ['audio/caf'] },
  ac3: { mime: 'audio/ac3', aliases: ['audio/x-ac3', 'audio/vnd.dolby.dd-raw'] },

  mp4: { mime: 'video/mp4', aliases: ['video/x-m4v', 'video/m4v', 'application/mp4'], extensions: ['m4v'] },
  mov: { mime: 'video/quicktime', aliases: ['video/mov', 'video/x-quicktime'], extensions: ['qt'] },
  mkv: {
    mime: 'video/x-matroska',
    aliases: ['video/matroska', 'video/mkv', 'audio/matroska', 'audio/x-matroska', 'application/x-matroska'],
    extensions: ['mka'],
  },
  webm: { mime: 'video/webm', aliases: ['audio/webm'], extensions: ['weba'] },
  avi: { mime: 'video/x-msvideo', aliases: ['video/avi', 'video/msvideo', 'video/vnd.avi'] },
  mpeg: {
    mime: 'video/mpeg',
    aliases: ['video/mpg', 'video/x-mpeg', 'video/mpeg2', 'video/mp1s', 'video/mp2p', 'video/dvd'],
    extensions: ['mpg', 'vob'],
  },
  ts: {
    mime: 'video/mp2t',
    aliases: ['video/vnd.dlna.mpeg-tts', 'video/m2ts', 'model/vnd.mts'],
    extensions: ['mts', 'm2ts'],
  },
  wmv: { mime: 'video/x-ms-wmv', aliases: ['video/wmv'], extensions: ['asf'] },
  flv: { mime: 'video/x-flv', aliases: ['video/flv', 'application/x-flash-video'] },
  '3gp': {
    mime: 'video/3gpp',
    aliases: ['video/3gp', 'video/3gpp2', 'audio/3gpp', 'audio/3gpp2'],
    extensions: ['3g2', '3gpp'],
  },

  pdf: { mime: 'application/pdf', aliases: ['application/x-pdf', 'application/acrobat'] },
  docx: { mime: `${OOXML}.wordprocessingml.document` },
  doc: { mime: 'application/msword', aliases: ['application/vnd.ms-word', 'application/x-msword'] },
  odt: { mime: `${ODF}.text` },
  rtf: { mime: 'application/rtf', aliases: ['text/rtf', 'application/x-rtf'] },
  txt: { mime: 'text/plain', extensions: ['text'] },
  md: { mime: 'text/markdown', aliases: ['text/x-markdown', 'text/md'], extensions: ['markdown'] },
  html: { mime: 'text/html', aliases: ['application/xhtml+xml'], extensions: ['htm', 'xhtml', 'mht', 'mhtml'] },
  epub: { mime: 'application/epub+zip', aliases: ['application/epub'] },
  eml: { mime: 'message/rfc822' },
  msg: { mime: 'application/vnd.ms-outlook', aliases: ['application/x-msg', 'application/msoutlook'] },
  xlsx: { mime: `${OOXML}.spreadsheetml.sheet` },
  xls: {
    mime: 'application/vnd.ms-excel',
    aliases: ['application/msexcel', 'application/x-msexcel', 'application/x-excel', 'application/excel'],
  },
  ods: { mime: `${ODF}.spreadsheet` },
  csv: {
    mime: 'text/csv',
    aliases: [
      'application/csv',
      'application/x-csv',
      'text/x-csv',
      'text/comma-separated-values',
      'text/x-comma-separated-values',
    ],
  },
  tsv: { mime: 'text/tab-separated-values', aliases: ['text/tsv'] },
  pptx: { mime: `${OOXML}.presentationml.presentation` },
  ppt: { mime: 'application/vnd.ms-powerpoint', aliases: ['application/mspowerpoint', 'application/powerpoint'] },
  odp: { mime: `${ODF}.presentation` },

  zip: { mime: 'application/zip', aliases: ['application/x-zip-compressed', 'application/x-zip', 'multipart/x-zip'] },
  '7z': { mime: 'application/x-7z-compressed', aliases: ['application/x-7z'] },
  tar: { mime: 'application/x-tar', aliases: ['application/tar', 'application/x-gtar', 'application/x-ustar'] },
  'tar.gz': {
    mime: 'application/gzip',
    aliases: [
      'application/x-gzip',
      'application/x-compressed-tar',
      'application/x-gtar-compressed',
      'application/x-tgz',
      'application/tar+gzip',
    ],
    extensions: ['tgz', 'gz'],
  },
  'tar.bz2': {
    mime: 'application/x-bzip2',
    aliases: [
      'application/bzip2',
      'application/x-bzip',
      'application/x-bzip-compressed-tar',
      'application/x-bzip2-compressed-tar',
    ],
    extensions: ['tbz2', 'tbz', 'bz2'],
  },
  'tar.xz': {
    mime: 'application/x-xz',
    aliases: ['application/xz', 'application/x-xz-compressed-tar'],
    extensions: ['txz', 'xz'],
  },
  'tar.zst': {
    mime: 'application/zstd',
    aliases: ['application/x-zstd', 'application/x-zstd-compressed-tar'],
    extensions: ['tzst', 'zst'],
  },
  rar: {
    mime: 'application/vnd.rar',
    aliases: ['application/x-rar-compressed', 'application/x-rar', 'application/rar'],
  },
} satisfies Record<string, Format>;

export type FormatName = keyof typeof FORMATS;

export const UNKNOWN_MIME = 'application/octet-stream';

const entries = Object.entries(FORMATS) as [FormatName, Format][];
const byMime = new Map(
  entries.flatMap(([name, { mime, aliases = [] }]) => [mime, ...aliases].map((spelling) => [spelling, name] as const)),
);
const byEnding = entries
  .flatMap(([name, { extensions = [] }]) => [name, ...extensions].map((ending) => [`.${ending}`, name] as const))
  .sort(([a], [b]) => b.length - a.length);

function bare(mime: string): string {
  return (mime.split(';')[0] ?? '').trim().toLowerCase();
}

export function formatOfMime(mime: string): FormatName | undefined {
  return byMime.get(bare(mime));
}

export function knownMimeOf(name: string): string | undefined {
  return entries.find(([known]) => known === name)?.[1].mime;
}

export function endingsOf({ name, extensions }: OwnFormat): string[] {
  return [...new Set([name, ...extensions])];
}

/** The spelling that keys the matrix; an unknown type only loses its case and parameters. */
export function canonicalMime(mime: string): string {
  const name = formatOfMime(mime);
  return name ? FORMATS[name].mime : bare(mime);
}

/** Splits `photos.TAR.gz` into `photos` and `tar.gz`. An ending that is no format's stays in the stem. */
export function splitFilename(filename: string): { stem: string; format?: FormatName } {
  const found = byEnding.find(([ending]) => filename.slice(-ending.length).toLowerCase() === ending);
  return found ? { stem: filename.slice(0, -found[0].length), format: found[1] } : { stem: filename };
}

/** As `splitFilename`, and also knows the formats that an operator's classes bring. */
export function splitOwnFilename(filename: string, own: OwnFormat[]): { stem: string; format?: string } {
  for (const format of own) {
    const ending = endingsOf(format).find((each) => filename.slice(-each.length - 1).toLowerCase() === `.${each}`);
    if (ending) return { stem: filename.slice(0, -ending.length - 1), format: format.name };
  }
  return splitFilename(filename);
}

/** The name of a conversion's output: the original's, with the target's extension. */
export function outputName(original: string, target: string, own: OwnFormat[] = []): string {
  return `${splitOwnFilename(original, own).stem || 'output'}.${target}`;
}
