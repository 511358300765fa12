/** Gives each input an output name of its own. */
import { basename, dirname, join } from 'node:path';
import { splitOwnFilename } from '../../core/catalog/formats.ts';
import type { OwnFormat } from '../../core/catalog/own-formats.ts';

export interface Claim {
  /** The input. */
  id: string;
  /** The real path of the folder that its output goes to. */
  folder: string;
  /** The name that its output had in an earlier run. */
  former?: string;
}

/** Many disks take names that differ in case or in the spelling of an accent as one, and folders get copied to them. */
export function fold(path: string): string {
  return path.normalize('NFC').toLowerCase();
}

/**
 * `a.png` gives `a.webp`. If that name is contested or barred it gives `a.png.webp`, then `a.png.2.webp`.
 * A file that would be its own output gives `a.converted.png`.
 */
export function chooseNames<Item extends Claim>(
  claims: Item[],
  target: string,
  isBarred: (path: string, claim: Item) => boolean,
  own: OwnFormat[] = [],
): Map<Item, string> {
  const names = new Map<Item, string>();
  const taken = new Set<string>();
  const keyOf = (claim: Item, name: string): string => fold(join(claim.folder, name));
  const take = (claim: Item, name: string): boolean => {
    if (taken.has(keyOf(claim, name)) || isBarred(join(claim.folder, name), claim)) return false;
    taken.add(keyOf(claim, name));
    names.set(claim, name);
    return true;
  };
  const open = (): Item[] => claims.filter((claim) => !names.has(claim));
  const plainName = ({ id }: Item): string => `${partsOf(id, own).stem}.${target}`;

  for (const claim of claims) if (claim.former) take(claim, claim.former);
  for (const rivals of Map.groupBy(open(), (claim) => keyOf(claim, plainName(claim))).values()) {
    const winner = rivals.length === 1 ? rivals[0] : rivals.find(({ id }) => partsOf(id, own).format === target);
    if (winner) take(winner, plainName(winner));
  }
  for (const claim of open()) {
    const { stem, format } = partsOf(claim.id, own);
    const isInPlace = format === target && dirname(claim.id) === claim.folder;
    const base = isInPlace ? `${stem}.converted` : basename(claim.id);
    let number = 1;
    while (!take(claim, number === 1 ? `${base}.${target}` : `${base}.${number}.${target}`)) number++;
  }
  return names;
}

function partsOf(id: string, own: OwnFormat[]): { stem: string; format?: string } {
  const { stem, format } = splitOwnFilename(basename(id), own);
  return stem ? { stem, format } : { stem: basename(id) };
}
