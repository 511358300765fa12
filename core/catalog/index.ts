import { ARCHIVE_PAIRS } from './archive.ts';
import { AUDIO_PAIRS } from './audio.ts';
import { BROWSER_PAIRS } from './browser.ts';
import { DOCUMENT_PAIRS } from './document.ts';
import { FORMATS } from './formats.ts';
import { IMAGE_PAIRS } from './image.ts';
import { MAIL_PAIRS } from './mail.ts';
import { OCR_PAIRS, ocrPresets } from './ocr.ts';
import type { OwnFormat } from './own-formats.ts';
import { BUILT_IN_CLASSES, type Offer, type Option, type Pair, type Preset, WORKER_TYPES } from './types.ts';
import { VIDEO_PAIRS } from './video.ts';

/**
 * What this version's leader can do that an older one would get wrong. The leader publishes the list, and the API
 * accepts work that needs an ability only once it finds that in the catalog.
 */
export const ABILITIES: readonly string[] = ['classes', 'inputs', 'links', 'pipelines'];

/** A class that is present and valid. Only one of the operator's own has pairs. */
export interface OfferedClass {
  name: string;
  pairs?: Offer[];
}

/** What one installation converts. */
export interface Catalog {
  pairs: Offer[];
  /** Those that the operator's classes bring. */
  formats: OwnFormat[];
  /** The leader's `ABILITIES`. There are none until a leader that has any has led. */
  abilities: readonly string[];
}

const BUILT_IN_PAIRS: Pair[] = [
  ...IMAGE_PAIRS,
  ...AUDIO_PAIRS,
  ...VIDEO_PAIRS,
  ...DOCUMENT_PAIRS,
  ...MAIL_PAIRS,
  ...ARCHIVE_PAIRS,
  ...BROWSER_PAIRS,
  ...OCR_PAIRS,
].map((pair) => ({ ...pair, presets: [...pair.presets, ...ocrPresets(pair)] }));

const FREE_TARGETS = new Set('png jpg webp mp3 wav ogg mp4 webm pdf docx odt txt html md zip tar tar.gz'.split(' '));

/** The five worker types are always on offer: work for one whose class is missing waits for it. */
export function buildCatalog(classes: OfferedClass[], abilities: readonly string[] = []): Catalog {
  const present = new Set([...WORKER_TYPES, ...classes.map(({ name }) => name)]);
  const pairs = new Map<string, Offer>();
  for (const pair of BUILT_IN_PAIRS) {
    const presets = pair.presets.filter((preset) => present.has(classOf(pair, preset)));
    if (presets.length === 0 || !present.has(pair.className ?? pair.worker)) continue;
    const key = `${pair.source} ${pair.target}`;
    if (pairs.has(key) && !pair.className) continue;
    pairs.set(key, { ...pair, presets, sourceMime: FORMATS[pair.source].mime, targetMime: FORMATS[pair.target].mime });
  }
  const own = classes.flatMap((offered) => offered.pairs ?? []);
  const formats = new Map(own.flatMap(({ program }) => program?.formats ?? []).map((format) => [format.name, format]));
  return { pairs: [...pairs.values(), ...own], formats: [...formats.values()], abilities };
}

/** What every installation converts, whatever its classes. */
export const BASE_CATALOG = buildCatalog([]);

/** What an installation converts that has every built-in class. */
export const FULL_CATALOG = buildCatalog(
  BUILT_IN_CLASSES.map((name) => ({ name })),
  ABILITIES,
);

export const SECRET_KEYS = new Set(
  FULL_CATALOG.pairs.flatMap(optionsOf).flatMap(({ key, secret }) => (secret ? [key] : [])),
);

/** The class whose Jobs do the work. */
export function classOf(pair: Pick<Offer, 'className' | 'worker'>, preset: Preset): string {
  return preset.className ?? pair.className ?? pair.worker;
}

/** Every option that the pair takes with one preset or another. */
export function optionsOf({ options, presets }: Pick<Pair, 'options' | 'presets'>): Option[] {
  const all = [...options, ...presets.flatMap((preset) => preset.options ?? [])];
  return all.filter((option, index) => all.findIndex(({ key }) => key === option.key) === index);
}

export function isFreeAllowed(pair: Pick<Offer, 'target'>): boolean {
  return FREE_TARGETS.has(pair.target);
}
