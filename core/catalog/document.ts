import { PDFA, pdfaConflict, STAMPS, thumbnail } from './finishing.ts';
import type { FormatName } from './formats.ts';
import { parsePageRange } from './page-range.ts';
import { INPUT_PASSWORD, PASSWORD } from './passwords.ts';
import type { Option, Pair, Params, Preset } from './types.ts';

export const DEFAULT_PAGE_DPI = 150;
export const DEFAULT_JPEG_QUALITY = 82;
export const SEPARATORS = { comma: ',', semicolon: ';', tab: '\t', pipe: '|' };

/** The targets that show one page. */
export const PICTURES: FormatName[] = ['png', 'jpg', 'webp'];

const PROSE: FormatName[] = ['docx', 'doc', 'odt', 'rtf', 'txt', 'md', 'html', 'epub'];
const WORKBOOKS: FormatName[] = ['xlsx', 'xls', 'ods'];
const DELIMITED: FormatName[] = ['csv', 'tsv'];
const SLIDES: FormatName[] = ['pptx', 'ppt', 'odp'];
const PLAIN: FormatName[] = ['txt', 'md', 'html', ...DELIMITED];
const PROTECTABLE: FormatName[] = ['pdf', 'docx', 'doc', 'odt', 'pptx', 'odp', ...WORKBOOKS];

const FAMILIES: [sources: FormatName[], targets: FormatName[]][] = [
  [PROSE, ['pdf', 'docx', 'odt', 'rtf', 'txt', 'md', 'html', 'epub', 'zip', ...PICTURES]],
  [['html'], ['csv', 'xlsx', 'ods']],
  [WORKBOOKS.concat(DELIMITED), ['pdf', 'xlsx', 'ods', 'csv', 'html', 'md', 'zip', ...PICTURES]],
  [SLIDES, ['pdf', 'pptx', 'odp', 'md', 'zip', ...PICTURES]],
  [['pdf'], ['pdf', 'txt', 'md', 'docx', 'png', 'jpg', 'zip', 'webp']],
];

const STANDARD: Preset = { id: 'standard', label: 'Standard', params: {} };
const LINEARIZE: Preset = { id: 'linearize', label: 'Fast web view', params: { linearize: true } };
const COMPRESS: Preset = { id: 'compress', label: 'Smaller file', params: { compress: true } };
const SPLIT: Preset = { id: 'split', label: 'A PDF for each page', params: { split: true } };

const PAGE_RANGE = {
  key: 'page_range',
  type: 'string',
  label: 'Pages',
  group: 'Pages',
  help: 'The pages to keep, like 1-3,7,10-. All of them if absent.',
  expects: 'pages counted from 1, like 1-3,7,10-',
  accepts: (value: string): boolean => parsePageRange(value) !== undefined,
} satisfies Option;

const ONE_PAGE: Option = {
  ...PAGE_RANGE,
  label: 'Page',
  help: 'The page to draw. For several, convert to zip.',
  default: '1',
  expects: 'one page, counted from 1 (for several, convert to zip)',
  accepts(value: string): boolean {
    const [span, ...others] = parsePageRange(value) ?? [];
    return span !== undefined && span.first === span.last && others.length === 0;
  },
};

const DPI: Option = {
  key: 'dpi',
  type: 'integer',
  min: 10,
  max: 1200,
  default: DEFAULT_PAGE_DPI,
  label: 'Resolution',
  group: 'Pages',
  help: 'Pixels for each inch of the page.',
};

const QUALITY: Option = {
  key: 'quality',
  type: 'integer',
  min: 1,
  max: 100,
  label: 'Quality',
  group: 'Pages',
  help: 'Higher is sharper and larger.',
};

const IMAGE_FORMAT: Option = {
  key: 'image_format',
  type: 'enum',
  values: ['png', 'jpg', 'jpeg'],
  default: 'png',
  label: 'Image format',
  group: 'Pages',
  help: 'The format of the images in the zip. jpg and jpeg are the same.',
};

const JPEG_QUALITY: Option = {
  key: 'jpeg_quality',
  type: 'integer',
  min: 1,
  max: 100,
  default: DEFAULT_JPEG_QUALITY,
  label: 'JPEG quality',
  group: 'Pages',
  help: 'Higher is sharper and larger. It has no effect unless image_format is jpg or jpeg.',
};

const GRAYSCALE: Option = {
  key: 'grayscale',
  type: 'boolean',
  default: false,
  label: 'Grayscale',
  group: 'Pages',
  help: 'Draws the pages in shades of gray.',
};

const SHEET: Option = {
  key: 'sheet',
  type: 'string',
  label: 'Sheet',
  group: 'Spreadsheet',
  help: 'One sheet, or one table of a web page, by name or by number from 1. If absent, csv takes the first visible sheet and other targets all.',
  expects: "a sheet's name, or its number counted from 1",
  accepts: (value: string): boolean => /^\P{Cc}{1,255}$/u.test(value) && value.isWellFormed(),
};

const LANDSCAPE: Option = {
  key: 'landscape',
  type: 'boolean',
  label: 'Landscape',
  group: 'Spreadsheet',
  help: 'Turns the pages sideways, or upright if false. If absent, each sheet keeps its own page setup.',
};

const FIT_TO_WIDTH: Option = {
  key: 'fit_to_width',
  type: 'boolean',
  default: false,
  label: 'Fit to width',
  group: 'Spreadsheet',
  help: 'Shrinks each sheet until all its columns fit across one page.',
};

const INPUT_ENCODING: Option = {
  key: 'input_encoding',
  type: 'enum',
  values: [
    ['utf-8', 'utf-16le', 'utf-16be'],
    [874, 1250, 1251, 1252, 1253, 1254, 1255, 1256, 1257, 1258].map((page) => `windows-${page}`),
    ['iso-8859-2', 'iso-8859-15', 'koi8-r', 'cp437', 'cp850', 'cp866', 'macintosh'],
    ['shift_jis', 'euc-jp', 'euc-kr', 'gb18030', 'big5'],
  ].flat(),
  label: 'Input encoding',
  group: 'Input',
  help: 'The encoding of the input. Detected if absent.',
};

const INPUT_SEPARATOR: Option = {
  key: 'input_separator',
  type: 'enum',
  values: Object.keys(SEPARATORS),
  label: 'Input separator',
  group: 'Input',
  help: 'What stands between the cells of the input. Detected if absent.',
};

const FETCH_LINKS: Option = {
  key: 'fetch_links',
  type: 'boolean',
  default: false,
  label: 'Fetch links',
  group: 'Web page',
  help: 'Loads the pictures, stylesheets and other files that the page links to at public addresses.',
};

/** Cells show nothing that is linked, and Markdown that stays text needs nothing. */
function showsLinked(source: FormatName, target: FormatName): boolean {
  if (source === 'md') return target !== 'md' && target !== 'txt';
  return source === 'html' && !WORKBOOKS.includes(target) && !DELIMITED.includes(target);
}

function presetsOf(source: FormatName, target: FormatName): Preset[] {
  if (target === 'pdf') return [STANDARD, LINEARIZE, PDFA, ...(source === 'pdf' ? [COMPRESS] : [])];
  if (target === 'zip' && source === 'pdf') return [STANDARD, SPLIT];
  return PICTURES.includes(target) ? picturePresets(target) : [STANDARD];
}

function picturePresets(target: FormatName): Preset[] {
  const exact: Params = target === 'webp' ? { lossless: true } : { quality: 100 };
  return [
    { id: 'web', label: 'Web', params: { quality: 82, dpi: DEFAULT_PAGE_DPI } },
    { id: 'high', label: 'High', params: { quality: 92, dpi: 300 } },
    { id: 'lossless', label: 'Lossless', params: { ...exact, dpi: 300 } },
    thumbnail({ quality: 82 }),
  ];
}

function optionsOf(source: FormatName, target: FormatName): Option[] {
  const paged = target === 'pdf' || target === 'zip';
  const onePage = PICTURES.includes(target);
  const printedSheet = (paged || onePage) && (WORKBOOKS.includes(source) || DELIMITED.includes(source));
  const offers: [Option, boolean][] = [
    [PAGE_RANGE, paged || (source === 'pdf' && ['txt', 'md', 'docx'].includes(target))],
    [ONE_PAGE, onePage],
    [DPI, onePage || target === 'zip'],
    [QUALITY, target === 'jpg' || target === 'webp'],
    [IMAGE_FORMAT, target === 'zip'],
    [JPEG_QUALITY, target === 'zip'],
    [GRAYSCALE, target === 'zip'],
    [SHEET, WORKBOOKS.includes(source) ? !WORKBOOKS.includes(target) : source === 'html' && target === 'csv'],
    [LANDSCAPE, printedSheet],
    [FIT_TO_WIDTH, printedSheet],
    [FETCH_LINKS, showsLinked(source, target)],
    [INPUT_ENCODING, PLAIN.includes(source)],
    [INPUT_SEPARATOR, DELIMITED.includes(source)],
    ...STAMPS.map((option): [Option, boolean] => [option, target === 'pdf']),
    [PASSWORD, target === 'pdf'],
    [INPUT_PASSWORD, PROTECTABLE.includes(source)],
  ];
  return offers.filter(([, applies]) => applies).map(([option]) => option);
}

function conflict(params: Params): string | undefined {
  // A form may send every default, whatever the preset.
  const isSet = (option: Option): boolean => option.key in params && params[option.key] !== option.default;
  const forImages = [DPI, IMAGE_FORMAT, JPEG_QUALITY, GRAYSCALE].find(isSet);
  if (params.split && forImages) return `split gives PDFs and draws no images: leave out ${forImages.key}.`;
  if (params.longest_side && isSet(DPI))
    return 'A thumbnail has a fixed size: leave out dpi, or choose another preset.';
  if (params.image_format === 'png' && params.jpeg_quality !== undefined) {
    return 'A png has no JPEG quality: leave out jpeg_quality, or set image_format to jpg.';
  }
  return pdfaConflict(params);
}

/** Other engines that end in a PDF derive their pairs from this, and so take the same presets and options. */
export function documentPair(source: FormatName, target: FormatName): Pair {
  const [presets, options] = [presetsOf(source, target), optionsOf(source, target)];
  return { source, target, worker: 'document', presets, options, conflict };
}

export const DOCUMENT_PAIRS: Pair[] = FAMILIES.flatMap(([sources, targets]) =>
  sources.flatMap((source) => targets.map((target) => documentPair(source, target))),
);
