/** Several inputs as the entries of one archive. An archive among them stays a file. */
import { statSync } from 'node:fs';
import { posix } from 'node:path';
import { splitFilename } from '../../core/catalog/formats.ts';
import type { Task, TaskFile } from '../engine.ts';
import { freeName } from '../inputs.ts';
import { type Entry, totalSize } from './entry.ts';
import { checkEntryCount, checkUnpackedSize } from './failures.ts';

export function readFiles({ limits }: Task, files: TaskFile[]): Entry[] {
  const taken = new Set<string>();
  const entries = files.map(({ name: wanted, path }): Entry => {
    const name = freeName(
      wanted,
      (each) => taken.has(folded(each)),
      (number) => numbered(wanted, number),
    );
    taken.add(folded(name));
    const content = { size: statSync(path).size, file: path };
    return { kind: 'file', name: Buffer.from(name).toString('latin1'), content };
  });
  checkEntryCount(entries.length, limits);
  checkUnpackedSize(totalSize(entries), limits);
  return entries;
}

/** Windows and macOS would unpack one such name over the other. */
function folded(name: string): string {
  return name.normalize('NFC').toLowerCase();
}

function numbered(name: string, number: number): string {
  const { stem, format } = splitFilename(name);
  const end = format ? stem.length : name.length - posix.extname(name).length;
  return `${name.slice(0, end)} (${number})${name.slice(end)}`;
}
