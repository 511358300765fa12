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
  apng: { mime: 'image/apng' },
  jpg: { mime: 'image/jpeg', aliases: ['image/jpg', 'image/pjpeg'], extensions: ['jpeg', 'jpe', 'jfif'] },
  webp: { mime: 'image/webp' },
  gif: { mime: 'image/gif' },
  tiff: { mime: 'image/tiff', extensions: ['tif'] },
  avif: { mime: 'image/avif' },
  heic: { mime: 'image/heic' },
  heif: { mime: 'image/heif', extensions: ['hif'] },
  svg: { mime: 'image/svg+xml' },
  bmp: { mime: 'image/bmp' },
  ico: { mime: 'image/x-icon' },
  psd: { mime: 'image/vnd.adobe.photoshop' },

  mp3: { mime: 'audio/mpeg' },
  wav: { mime: 'audio/wav' },
  ogg: { mime: 'audio/ogg', extensions: ['oga'] },
  opus: { mime: 'audio/opus' },
  flac: { mime: 'audio/flac' },
  aac: { mime: 'audio/aac' },
  m4a: { mime: 'audio/mp4', extensions: ['m4b'] },
  aiff: { mime: 'audio/aiff', extensions: ['aif', 'aifc'] },
  wma: { mime: 'audio/x-ms-wma' },
  amr: { mime: 'audio/amr' },
  caf: { mime: 'audio/x-caf' },
  ac3: { mime: 'audio/ac3' },

  mp4: { mime: 'video/mp4', extensions: ['m4v'] },
  mov: { mime: 'video/quicktime' },
  mkv: { mime: 'video/x-matroska' },
  webm: { mime: 'video/webm' },
  avi: { mime: 'video/x-msvideo' },
  mpeg: { mime: 'video/mpeg', extensions: ['mpg', 'vob'] },
  ts: { mime: 'video/mp2t', extensions: ['mts', 'm2ts'] },
  wmv: { mime: 'video/x-ms-wmv' },
  flv: { mime: 'video/x-flv' },
  '3gp': { mime: 'video/3gpp', extensions: ['3g2'] },

  pdf: { mime: 'application/pdf' },
  docx: { mime: `${OOXML}.wordprocessingml.document` },
  doc: { mime: 'application/msword' },
  odt: { mime: `${ODF}.text` },
  rtf: { mime: 'application/rtf' },
  txt: { mime: 'text/plain' },
  md: { mime: 'text/markdown', extensions: ['markdown'] },
  html: { mime: 'text/html', extensions: ['htm'] },
  epub: { mime: 'application/epub+zip' },
  xlsx: { mime: `${OOXML}.spreadsheetml.sheet` },
  xls: { mime: 'application/vnd.ms-excel' },
  ods: { mime: `${ODF}.spreadsheet` },
  csv: { mime: 'text/csv' },
  tsv: { mime: 'text/tab-separated-values' },
  pptx: { mime: `${OOXML}.presentationml.presentation` },
  ppt: { mime: 'application/vnd.ms-powerpoint' },
  odp: { mime: `${ODF}.presentation` },

  zip: { mime: 'application/zip' },
  '7z': { mime: 'application/x-7z-compressed' },
  tar: { mime: 'application/x-tar' },
  'tar.gz': { mime: 'application/gzip', extensions: ['tgz'] },
  'tar.bz2': { mime: 'application/x-bzip2', extensions: ['tbz2', 'tbz'] },
  'tar.xz': { mime: 'application/x-xz', extensions: ['txz'] },
  'tar.zst': { mime: 'application/zstd', extensions: ['tzst'] },
  rar: { mime: 'application/vnd.rar' },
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

/** The name of a conversion's output: the original's, with the target's extension. */
export function outputName(original: string, target: FormatName): string {
  return `${splitFilename(original).stem || 'output'}.${target}`;
}
