import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { findProgram } from '../../cli/stack/packages.ts';

/** From PATH, else unpacked from apt's package into the cache: installing that package would start a server. */
export async function findPromtool() {
  const cached = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'remold/promtool');
  const known = findProgram('promtool') ?? (existsSync(cached) && cached);
  if (known) return known;
  await mkdir(dirname(cached), { recursive: true });
  const cwd = await mkdtemp(`${cached}-`);
  try {
    // Newer releases of Debian and Ubuntu give it a package of its own.
    const download = (name) => execa('apt-get', ['download', name], { cwd });
    await download('promtool').catch(() => download('prometheus'));
    await execa('dpkg-deb', ['--extract', ...(await readdir(cwd)), '.'], { cwd });
    await rename(join(cwd, 'usr/bin/promtool'), cached);
    return cached;
  } catch (cause) {
    throw new Error('promtool could not be fetched. Run `sudo apt-get update`, or put promtool on PATH.', { cause });
  } finally {
    await rm(cwd, { recursive: true, force: true });
  }
}
