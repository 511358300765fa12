import { IMAGE_PAIRS } from './image.ts';
import type { Option, Pair, Preset } from './types.ts';

export const DEFAULT_LANGUAGE = 'eng';

/** Only the worker knows which languages its image holds. */
const LANGUAGE: Option = {
  key: 'language',
  type: 'string',
  default: DEFAULT_LANGUAGE,
  label: 'Language',
  group: 'Input',
  help: 'The languages of the scan, joined by +: eng, deu, fra, spa, jpn, chi_sim, and those that the operator has added.',
  expects: "up to eight of Tesseract's language codes, like eng or eng+deu",
  accepts: (value) => /^\w{1,30}(\+\w{1,30}){0,7}$/.test(value),
};

const OCR: Preset = {
  id: 'ocr',
  label: 'Read scans (OCR)',
  params: { ocr: true },
  className: 'ocr',
  options: [LANGUAGE],
};

const IMAGES = [...new Set(IMAGE_PAIRS.map(({ source }) => source))];

/** The pairs that reading a scan adds. Their one preset is appended like any other. */
export const OCR_PAIRS: Pair[] = IMAGES.flatMap((source) =>
  (['txt', 'md'] as const).map((target) => ({ source, target, worker: 'document', presets: [], options: [] })),
);

/** What is appended to the presets of any built-in pair. A preset's own `options` come and go with it. */
export function ocrPresets({ source, target }: Pair): Preset[] {
  return (source === 'pdf' || IMAGES.includes(source)) && ['pdf', 'txt', 'md'].includes(target) ? [OCR] : [];
}
