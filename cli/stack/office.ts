/** The LibreOffice of Debian 12 gets ordinary files wrong, so there the one of `bookworm-backports` is installed. */
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { aptInstall, aptUpdate, asRoot, installedOf, mayInstall, outputOf } from './apt.ts';
import { readIfPresent } from './home.ts';
import { findProgram, missingPackages, OFFICE_PACKAGES } from './packages.ts';

/** That of the images. */
const CURRENT = 25.2;
const BACKPORTS = 'bookworm-backports';
const SOURCE_FILE = '/etc/apt/sources.list.d/remold-backports.list';

/** What will come out worse with this machine's LibreOffice, if anything. */
export function officeShortfall(): string | undefined {
  const version = officeVersion();
  if (version === undefined || version >= CURRENT) return undefined;
  return (
    `LibreOffice ${version} is older than ${CURRENT}. Emoji will be blank in PDFs, a title bound to a document's ` +
    'properties will lose its format, spilled formulas and newer functions will show errors, and XML spreadsheets ' +
    'of Excel 2003 may not open.'
  );
}

/** Does nothing on other systems. Where it fails, the stack goes on with the system's own LibreOffice. */
export function installCurrentOffice(say: (line: string) => void): void {
  const missing = missingPackages(OFFICE_PACKAGES);
  const isWanted = missing.length > 0 || officeShortfall() !== undefined;
  if (!isWanted || !/^VERSION_CODENAME=bookworm$/m.test(readIfPresent('/etc/os-release') ?? '')) return;
  say(`Installing LibreOffice from ${BACKPORTS}`);
  if (!mayInstall()) return;
  aptUpdate();
  if (!mirrorOf(BACKPORTS) && !addBackports()) return;
  // Its packages must all have one version, so those that are there are upgraded together.
  aptInstall(['--target-release', BACKPORTS, 'python3-uno', ...installedOf('libreoffice*'), ...missing]);
}

/** Versions have two parts, and the second has one digit: 7.4, 24.8, 25.2. */
function officeVersion(): number | undefined {
  const office = findProgram('soffice');
  const settings = office && readIfPresent(join(realpathSync(office), '../bootstraprc'));
  return Number(/^ProductKey=.* (\d+\.\d)/m.exec(settings ?? '')?.[1]) || undefined;
}

/** The address from which apt has fetched the index of one of Debian's own suites. */
function mirrorOf(codename: string): string | undefined {
  const query = ['indextargets', '--format', '$(REPO_URI)', `Codename: ${codename}`, 'Component: main'];
  const origin = codename === BACKPORTS ? 'Debian Backports' : 'Debian';
  return outputOf('apt-get', [...query, `Origin: ${origin}`]).split('\n')[0] || undefined;
}

function addBackports(): boolean {
  const mirror = mirrorOf('bookworm');
  if (!mirror || !asRoot(['tee', SOURCE_FILE], `deb ${mirror} ${BACKPORTS} main\n`)) {
    return false;
  }
  aptUpdate();
  if (mirrorOf(BACKPORTS)) return true;
  // A suite that the mirror lacks would make every later `apt-get update` fail.
  asRoot(['rm', SOURCE_FILE]);
  return false;
}
