/** The last release, which later versions must upgrade from. */
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';

export const RELEASE = 'db29344';
export const ROOT = join(import.meta.dirname, '../..');

/** Gives a folder with the release's sources and its own packages. It is made once, from git's history. */
export async function checkOutRelease() {
  const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'remold');
  const folder = join(cache, `release-${RELEASE}`);
  if (existsSync(folder)) return folder;
  await mkdir(cache, { recursive: true });
  const draft = await mkdtemp(`${folder}-`);
  try {
    await execa('git', ['archive', RELEASE], { cwd: ROOT, buffer: { stdout: false } }).pipe('tar', ['-xC', draft]);
    await execa('npm', ['ci', '--omit=dev', '--ignore-scripts', '--no-audit'], { cwd: draft });
    await rename(draft, folder);
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
  return folder;
}

/** A module of the release or of this checkout, by its path from the top. */
export const load = (root, path) => import(join(root, path));
