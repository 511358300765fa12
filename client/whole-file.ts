/** Writes a file that appears whole or not at all. */
import { randomBytes } from 'node:crypto';
import { link, lstat, mkdir, open, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { RemoldError } from './errors.ts';

export async function writeWhole(path: string, chunks: AsyncIterable<Uint8Array>, overwrite = false): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  const replaced = await lstat(path).catch(() => undefined);
  const draft = join(dirname(path), `.remold-${randomBytes(8).toString('hex')}.part`);
  // A private file stays private when it is replaced.
  const file = await open(draft, 'wx', replaced?.isFile() ? replaced.mode : undefined);
  try {
    await writeFile(file, chunks)
      .then(() => file.sync())
      .finally(() => file.close());
    await (overwrite ? rename(draft, path) : publish(draft, path));
  } finally {
    await rm(draft, { force: true });
  }
}

export async function refuseIfPresent(path: string): Promise<void> {
  if (await lstat(path).catch(() => undefined)) throw new RemoldError('output_exists', `${path} exists already.`);
}

/** Unlike a rename, a link never replaces a file. FAT and some network shares have no links. */
async function publish(draft: string, path: string): Promise<void> {
  try {
    await link(draft, path);
  } catch {
    await refuseIfPresent(path);
    await rename(draft, path);
  }
}
