/** Makes and judges archives with other programs than those that the engine uses for the same format. */
import { execFileSync } from 'node:child_process';
import { lstatSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { SEVEN_ZIP } from '../../converter-image/archive/seven-zip.ts';
import { scratch } from './engine.ts';

export function tool(program, args, options = {}) {
  const env = { ...process.env, LC_ALL: 'C.UTF-8', TZ: 'UTC' };
  return execFileSync(program, args, { env, stdio: 'pipe', maxBuffer: 1e8, ...options });
}

/** A new folder with these files. */
export async function folderWith(t, files) {
  const folder = join(await scratch(t), 'files');
  mkdirSync(folder);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** Packs a folder's contents, and gives the archive's path. */
export function pack(folder, format, ...flags) {
  const archive = join(mkdtempSync(`${folder}-`), `packed.${format}`);
  if (format === '7z' || flags.length > 0) tool(SEVEN_ZIP, ['a', '-snl', ...flags, archive, '.'], { cwd: folder });
  else tool('bsdtar', ['-a', '-c', '-f', archive, ...readdirSync(folder)], { cwd: folder });
  return archive;
}

/** Unpacks beside the archive with libarchive, and gives the folder. */
export function unpack(archive) {
  const folder = mkdtempSync(`${archive}-`);
  tool('bsdtar', ['-x', '-p', '-f', archive, '-C', folder]);
  return folder;
}

/** Each file's text and each link's target by name, with empty folders as `name/`. */
export function snapshot(folder, prefix = '') {
  const names = readdirSync(folder);
  const found = prefix && names.length === 0 ? { [prefix]: '' } : {};
  for (const name of names) {
    const path = join(folder, name);
    const stats = lstatSync(path);
    if (stats.isDirectory()) Object.assign(found, snapshot(path, `${prefix}${name}/`));
    else found[prefix + name] = stats.isSymbolicLink() ? `-> ${readlinkSync(path)}` : readFileSync(path, 'utf8');
  }
  return found;
}

export function contentsOf(archive) {
  return snapshot(unpack(archive));
}

/** The names as they are stored, before an unpacker has mended any. */
export function namesIn(archive) {
  return tool('bsdtar', ['-t', '-f', archive]).toString().split('\n').filter(Boolean).sort();
}
