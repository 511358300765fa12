/** The engines, fonts and clamd: what the machine already has is used, and the rest comes from apt. */
import { accessSync, constants, existsSync, realpathSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { aptInstall, aptUpdate, installedOf, isRoot, mayInstall, outputOf } from './apt.ts';

/** How to tell that a machine has what a Debian package brings, whoever installed it. */
type Evidence =
  { program: string } | { file: string } | { font: string } | { officePart: string } | { language: string };
export type Packages = Record<string, Evidence>;

export const OFFICE_PACKAGES: Packages = {
  'libreoffice-writer-nogui': { officePart: 'writer' },
  'libreoffice-calc-nogui': { officePart: 'calc' },
  'libreoffice-impress-nogui': { officePart: 'impress' },
  'libreoffice-draw-nogui': { officePart: 'draw' },
  'libreoffice-math-nogui': { officePart: 'math' },
  'python3-uno': { file: '/usr/lib/python3/dist-packages/uno.py' },
};

export const RUNTIME_PACKAGES: Packages = {
  ffmpeg: { program: 'ffmpeg' },
  'libimage-exiftool-perl': { program: 'exiftool' },
  'libtiff-tools': { program: 'tiffcp' },
  'librsvg2-bin': { program: 'rsvg-convert' },
  ...OFFICE_PACKAGES,
  'chromium-headless-shell': { program: 'chromium-headless-shell' },
  'tesseract-ocr': { program: 'tesseract' },
  'tesseract-ocr-deu': { language: 'deu' },
  'tesseract-ocr-fra': { language: 'fra' },
  'tesseract-ocr-spa': { language: 'spa' },
  'tesseract-ocr-jpn': { language: 'jpn' },
  'tesseract-ocr-chi-sim': { language: 'chi_sim' },
  '7zip': { program: '7zz' },
  'libarchive-tools': { program: 'bsdtar' },
  unar: { program: 'unar' },
  'clamav-daemon': { program: 'clamd' },
  'clamav-freshclam': { program: 'freshclam' },
  'fonts-noto-core': { font: 'Noto Sans' },
  'fonts-noto-cjk': { font: 'Noto Sans CJK JP' },
  'fonts-noto-color-emoji': { font: 'Noto Color Emoji' },
  'fonts-crosextra-carlito': { font: 'Carlito' },
  'fonts-crosextra-caladea': { font: 'Caladea' },
  'fonts-dejavu-extra': { font: 'DejaVu Math TeX Gyre' },
  'fonts-liberation2': { font: 'Liberation Sans' },
};

/** The second tools that make inputs and judge outputs. */
export const TEST_PACKAGES: Packages = {
  imagemagick: { program: 'identify' },
  'libheif-examples': { program: 'heif-enc' },
  unzip: { program: 'unzip' },
  zstd: { program: 'zstd' },
  jq: { program: 'jq' },
  curl: { program: 'curl' },
  chromium: { program: 'chromium' },
};

/** clamd lies in an sbin folder, which the PATH of an ordinary user lacks. */
const SYSTEM_PATH = ['/usr/local/bin', '/usr/bin', '/bin', '/usr/local/sbin', '/usr/sbin'];

export function findProgram(name: string): string | undefined {
  return searchPath()
    .map((folder) => join(folder, name))
    .find(isExecutable);
}

/** The folders of PATH that hold an engine. The others are left out, so that a change in them restarts nothing. */
export function enginePath(): string[] {
  const programs = Object.values(RUNTIME_PACKAGES).flatMap((evidence) =>
    'program' in evidence ? evidence.program : [],
  );
  const holdsEngine = (folder: string): boolean =>
    ['soffice', ...programs].some((name) => isExecutable(join(folder, name)));
  return [...new Set([...searchPath().filter(holdsEngine), ...SYSTEM_PATH])];
}

export function missingPackages(packages: Packages): string[] {
  const fonts = new Set(outputOf('fc-list', ['--format', '%{family[0]}\n']).split('\n'));
  return Object.entries(packages)
    .filter(([name, evidence]) => !isEvident(evidence, fonts) && installedOf(name).length === 0)
    .map(([name]) => name);
}

/** Installs what is missing, as root or through sudo, and returns what is missing still. */
export function installPackages(packages: Packages, say: (line: string) => void): string[] {
  const missing = missingPackages(packages);
  if (missing.length === 0 || !findProgram('apt-get')) return missing;
  say(`Installing with apt: ${missing.join(' ')}`);
  if (!mayInstall()) return missing;
  aptUpdate();
  // One package that cannot be had fails the whole call.
  if (!aptInstall(missing) && missing.length > 1) for (const name of missing) aptInstall([name]);
  return missingPackages(packages);
}

export function installCommand(names: string[]): string {
  const command = `${isRoot() ? '' : 'sudo '}apt-get install --no-install-recommends ${names.join(' ')}`;
  return findProgram('apt-get') ? command : `${command} (on Debian; use your system's equivalents)`;
}

function searchPath(): string[] {
  return [...(process.env.PATH ?? '').split(delimiter).filter(isAbsolute), ...SYSTEM_PATH];
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

function isEvident(evidence: Evidence, fonts: Set<string>): boolean {
  if ('program' in evidence) return findProgram(evidence.program) !== undefined;
  if ('file' in evidence) return existsSync(evidence.file);
  if ('font' in evidence) return fonts.has(evidence.font);
  if ('language' in evidence) return outputOf('tesseract', ['--list-langs']).split('\n').includes(evidence.language);
  const office = findProgram('soffice');
  return !!office && existsSync(join(realpathSync(office), `../../share/registry/${evidence.officePart}.xcd`));
}
