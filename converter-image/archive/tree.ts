/** Lays entries out as real files, for 7-Zip to pack. Their names have been placed, so none leads through a link. */
import { chmodSync, linkSync, lutimesSync, mkdirSync, symlinkSync, writeFileSync, copyFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { type Entry, modeOf } from './entry.ts';

const ENTRIES_PER_TURN = 200;

/** Lends the tree to `use`, with the number of files and folders in it. */
export async function withTree(
  root: string,
  entries: Entry[],
  signal: AbortSignal,
  use: (count: number) => Promise<void>,
): Promise<void> {
  // Calls that wait for the disk are several times faster here, but the heartbeat needs its turn.
  async function each<Item>(items: Iterable<Item>, act: (item: Item) => void): Promise<void> {
    let done = 0;
    for (const item of items) {
      if (++done % ENTRIES_PER_TURN === 0) await breathe().then(() => signal.throwIfAborted());
      act(item);
    }
  }
  const folders = foldersOf(entries);
  const others = entries.filter(({ kind }) => kind !== 'folder');
  const laid = new Set<string>();
  mkdirSync(root);
  await each(folders, ({ name }) => mkdirSync(join(root, name), { recursive: true }));
  await each(others, (entry) => lay(join(root, entry.name), entry, laid));
  try {
    await each([...others, ...folders], (entry) => stamp(join(root, entry.name), entry));
    await use(others.length + folders.length);
  } finally {
    // Only root could remove what is in a read-only folder.
    for (const folder of folders.filter((entry) => !(modeOf(entry) & 0o200))) chmodSync(join(root, folder.name), 0o700);
  }
}

/** A folder that has no entry of its own takes the time of the first thing in it. */
function foldersOf(entries: Entry[]): Entry[] {
  const folders = new Map<string, Entry>(
    entries.filter(({ kind }) => kind === 'folder').map((entry) => [entry.name, entry]),
  );
  for (const { name, modified } of entries) {
    for (let parent = dirname(name); parent !== '.' && !folders.has(parent); parent = dirname(parent)) {
      folders.set(parent, { kind: 'folder', name: parent, modified });
    }
  }
  return [...folders.values()];
}

/** Neither zip nor 7z holds hard links, devices or pipes: the first become copies, and the others empty files. */
function lay(path: string, entry: Entry, laid: Set<string>): void {
  if (entry.kind === 'symlink') return symlinkSync(entry.target, path);
  if (entry.kind !== 'file') return writeFileSync(path, '', { flag: 'wx' });
  const { content } = entry;
  if ('data' in content) return writeFileSync(path, content.data, { flag: 'wx' });
  (laid.has(content.file) ? copyFileSync : linkSync)(content.file, path);
  laid.add(content.file);
}

function stamp(path: string, entry: Entry): void {
  // 7-Zip must be able to read it, and an upload must not make a setuid program on this disk.
  if (entry.kind === 'folder') chmodSync(path, modeOf(entry) | 0o500);
  else if (entry.kind !== 'symlink') chmodSync(path, (modeOf(entry) & 0o777) | 0o400);
  if (entry.modified) lutimesSync(path, entry.modified, entry.modified);
}
