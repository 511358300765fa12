/** Gives every entry a name that is readable, its own, and inside the archive. */
import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import type { Task } from '../engine.ts';
import { decoderFor } from './charsets.ts';
import type { Entry } from './entry.ts';
import { checkEntryCount, checkNameLength } from './failures.ts';

/** Zip and 7z are packed from real files, whose names Linux limits. */
const MAX_PART_BYTES = 255;

type Setting = Pick<Task, 'source' | 'target' | 'limits' | 'warn'>;

/** Afterwards no name is empty, absolute or used twice, has `.` or `..` in it, or leads through a link or a file. */
export function placeEntries(raw: Entry[], setting: Setting): Entry[] {
  const { source, target, limits } = setting;
  const decoded = decode(raw, setting);
  const hasSlashes = source.startsWith('tar') && decoded.some(({ name }) => /\/./.test(name));
  const fitPart = target.startsWith('tar') ? (part: string): string => part : shorten;
  const escaping = new Set<Entry>();
  const entries = decoded.flatMap((entry) => {
    // On Unix a backslash is a letter like any other, and systemd's file names are full of them.
    const keepsBackslashes = hasSlashes && !/(^|[\\/])\.\.\\|\\\.\.([\\/]|$)|^\\|^[a-z]:\\/i.test(entry.name);
    const path = keepsBackslashes ? entry.name : entry.name.replaceAll('\\', '/');
    const name = confine(path).map(fitPart).join('/');
    const isFolder =
      entry.kind === 'folder' || (path.endsWith('/') && entry.kind === 'file' && entry.content.size === 0);
    if (isFolder && !name) return [];
    const body: Entry = isFolder && entry.kind !== 'folder' ? { ...entry, kind: 'folder', mode: undefined } : entry;
    const placed = { ...body, name: name || 'unnamed' };
    checkNameLength(Buffer.byteLength(placed.name));
    if (/^\/|^[a-z]:\/|(^|\/)\.\.\//i.test(path)) escaping.add(placed);
    return [placed];
  });
  const folders = foldersOf(entries, (implied) => checkEntryCount(implied, limits));
  // As in unpacking, the last of a name keeps it, but never one that tried to get out.
  const claimants = entries
    .filter(({ kind }) => kind !== 'folder')
    .reverse()
    .sort((a, b) => Number(escaping.has(a)) - Number(escaping.has(b)));
  renameClashes(claimants, folders, fitPart);
  return withoutRepeatedFolders(entries);
}

function decode(entries: Entry[], setting: Setting): Entry[] {
  const texts = entries.flatMap((entry) => (entry.kind === 'symlink' ? [entry.name, entry.target] : [entry.name]));
  const decoder = decoderFor(texts, setting.source === 'zip', (chosen, other) => {
    const doubt = `The archive does not say how its names are encoded, and "${chosen}" may be "${other}".`;
    setting.warn('encoding_guessed', `${doubt} The files' contents are unchanged.`);
  });
  return entries.map((entry) => {
    const name = decoder(entry.name).replaceAll('\0', '_');
    const modified = Number.isFinite(entry.modified?.getTime()) ? entry.modified : undefined;
    if (entry.kind !== 'symlink') return { ...entry, name, modified };
    if (entry.target && !entry.target.includes('\0')) {
      const target = decoder(entry.target);
      checkNameLength(Buffer.byteLength(target));
      return { ...entry, name, modified, target };
    }
    // No system can make such a link, so its bytes are kept as a file's.
    const data = Buffer.from(entry.target, 'latin1');
    return { name, modified, kind: 'file', content: { size: data.length, data } };
  });
}

/** The parts of a path, resolved as if the archive were the root of a disk. */
function confine(path: string): string[] {
  const parts = posix.normalize(`/${path}`).split('/').filter(Boolean);
  const start = parts.findIndex((part, index) => !/^[a-z]:$/i.test(part) || index === parts.length - 1);
  return parts.slice(start);
}

/** Every folder, with those that have no entry of their own. */
function foldersOf(entries: Entry[], checkImplied: (count: number) => void): Set<string> {
  const folders = new Set(entries.filter(({ kind }) => kind === 'folder').map(({ name }) => name));
  const stated = folders.size;
  for (const { name } of entries) {
    for (let parent = posix.dirname(name); parent !== '.' && !folders.has(parent); parent = posix.dirname(parent)) {
      checkImplied(folders.add(parent).size - stated);
    }
  }
  return folders;
}

function renameClashes(claimants: Entry[], folders: Set<string>, fitPart: (part: string) => string): void {
  const taken = new Set(folders);
  const losers = claimants.filter(({ name }) => taken.size === taken.add(name).size);
  const nextNumber = new Map<string, number>();
  for (const entry of losers) {
    const { dir, name: stem, ext } = posix.parse(entry.name);
    const numbered = (number: number): string => posix.join(dir, fitPart(`${stem} (${number})${ext}`));
    let number = nextNumber.get(entry.name) ?? 2;
    while (taken.has(numbered(number))) number++;
    nextNumber.set(entry.name, number + 1);
    taken.add((entry.name = numbered(number)));
  }
}

function withoutRepeatedFolders(entries: Entry[]): Entry[] {
  return [...new Map(entries.map((entry) => [entry.name, entry])).values()];
}

/** Keeps the start and the extension, and a digest so that names that differed still do. */
function shorten(part: string): string {
  if (Buffer.byteLength(part) <= MAX_PART_BYTES) return part;
  const ending = `~${createHash('sha256').update(part).digest('hex').slice(0, 8)}${/\.\w{1,16}$/.exec(part)?.[0] ?? ''}`;
  const { read } = new TextEncoder().encodeInto(part, new Uint8Array(MAX_PART_BYTES - ending.length));
  return part.slice(0, read) + ending;
}
