import type { FormatName } from './formats.ts';
import { INPUT_PASSWORD, PASSWORD } from './passwords.ts';
import type { Option, Pair, Preset } from './types.ts';

const SOURCES: FormatName[] = ['zip', '7z', 'tar', 'tar.gz', 'tar.bz2', 'tar.xz', 'tar.zst', 'rar'];

const ZIP_PASSWORD: Option = {
  ...PASSWORD,
  help: 'Encrypts the files with AES-256. Their names stay readable.',
  expects: '1 to 99 printable ASCII characters, which is all that zip can hold',
  accepts: (value) => /^[ -~]{1,99}$/.test(value),
};

const TARGETS: [FormatName, Preset[], Option[]][] = [
  ['zip', presets(5, 1, 7), [ZIP_PASSWORD]],
  ['7z', presets(5, 1, 9), [{ ...PASSWORD, help: 'Encrypts the files and their names with AES-256.' }]],
  ['tar', presets(0, 0, 0), []],
  ['tar.gz', presets(6, 1, 9), []],
  ['tar.bz2', presets(5, 1, 7), []],
];

/** A level is on its compressor's own scale, from 0 (none) to 9. Past 7, zip and bzip2 gain little for much time. */
function presets(standard: number, fast: number, max: number): Preset[] {
  return [
    { id: 'standard', label: 'Standard', params: { level: standard } },
    { id: 'fast', label: 'Fastest', params: { level: fast } },
    { id: 'max', label: 'Smallest', params: { level: max } },
  ];
}

export const ARCHIVE_PAIRS: Pair[] = SOURCES.flatMap((source) =>
  TARGETS.map(([target, presets, options]) => ({
    source,
    target,
    worker: 'archive',
    presets,
    options: source === 'zip' || source === '7z' ? [...options, INPUT_PASSWORD] : options,
  })),
);
