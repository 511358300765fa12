/** A file's bytes, in memory if they are few. Entries that are hard links of each other share one. */
export type Content = { size: number; data: Buffer } | { size: number; file: string };

export interface Owner {
  uid: number;
  gid: number;
  user: string;
  group: string;
  /** Extended attributes and access lists, as pax records. */
  attributes: [key: string, value: string][];
}

export type Body =
  | { kind: 'file'; content: Content }
  | { kind: 'folder' }
  | { kind: 'symlink'; target: string }
  | { kind: 'special'; tarType: string; major: number; minor: number };

/**
 * As it is read, an entry's name and link target are raw bytes, held as Latin-1 and not to be trusted.
 * `placeEntries` makes them readable, unique and safe.
 */
export type Entry = Body & {
  name: string;
  mode?: number;
  modified?: Date;
  owner?: Owner;
};

export function modeOf({ kind, mode }: Entry): number {
  return mode ?? { file: 0o644, special: 0o644, folder: 0o755, symlink: 0o777 }[kind];
}

export function sizeOf(entry: Entry): number {
  return entry.kind === 'file' ? entry.content.size : 0;
}

export function totalSize(entries: Entry[]): number {
  return entries.reduce((total, entry) => total + sizeOf(entry), 0);
}

/** Reports how much of one step is done, from 0 to 1. */
export type Progress = (fraction: number) => void;
