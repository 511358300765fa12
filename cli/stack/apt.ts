/** Calls apt, as root or through sudo. What it prints goes to standard error. */
import { spawnSync } from 'node:child_process';

export function outputOf(program: string, args: string[]): string {
  return spawnSync(program, args, { encoding: 'utf8', maxBuffer: 64e6 }).stdout ?? '';
}

/** The installed packages whose names fit a pattern such as `libreoffice*`. */
export function installedOf(pattern: string): string[] {
  const listing = outputOf('dpkg-query', ['--show', '--showformat=${db:Status-Status} ${Package}\n', pattern]);
  return listing.match(/(?<=^installed ).+/gm) ?? [];
}

export function isRoot(): boolean {
  return process.getuid?.() === 0;
}

/** Only a terminal can be asked for a password. */
export function mayInstall(): boolean {
  const args = process.stdin.isTTY ? ['true'] : ['--non-interactive', 'true'];
  return isRoot() || spawnSync('sudo', args, { stdio: ['inherit', 2, 2] }).status === 0;
}

export function asRoot(line: string[], input = ''): boolean {
  const [program, args] = isRoot() ? ['env', line] : ['sudo', ['env', ...line]];
  return spawnSync(program, args, { input, stdio: ['pipe', 2, 2] }).status === 0;
}

export function aptUpdate(): boolean {
  return apt('update');
}

/** Without --no-remove, a -nogui package would replace the LibreOffice of a desktop. */
export function aptInstall(args: string[]): boolean {
  return apt('install', '--yes', '--no-install-recommends', '--no-remove', ...args);
}

function apt(...args: string[]): boolean {
  return asRoot(['DEBIAN_FRONTEND=noninteractive', 'apt-get', '--quiet', '-o', 'DPkg::Lock::Timeout=300', ...args]);
}
