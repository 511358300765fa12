/** All that a conversion reads: its inputs, and the assets of a page. */
import type { Filter } from 'mongodb';
import { isUsable } from './files.ts';
import type { ConversionRecord, FileRecord, ReadyFile } from './types.ts';

/** `File` is an id, a record, or whatever else is known of a file. */
export interface Inputs<File> {
  /** One or more, in order. */
  files: File[];
  /** By their paths from the page's folder. */
  assets?: Record<string, File>;
}

export function allOf<File>({ files, assets = {} }: Inputs<File>): File[] {
  return [...files, ...Object.values(assets)];
}

export function mapInputs<From, To>({ files, assets = {} }: Inputs<From>, map: (file: From) => To): Inputs<To> {
  return {
    files: files.map((file) => map(file)),
    assets: Object.fromEntries(Object.entries(assets).map(([path, asset]) => [path, map(asset)])),
  };
}

/** Puts files in the place of their ids, or names the first id that has no usable file. */
export function usableInputs(
  ids: Inputs<string>,
  files: (FileRecord | null | undefined)[],
): Inputs<ReadyFile> | { missing: string } {
  const usable = new Map(files.filter((file) => isUsable(file)).map((file) => [file._id, file]));
  const missing = allOf(ids).find((id) => !usable.has(id));
  return missing === undefined ? mapInputs(ids, (id) => usable.get(id) as ReadyFile) : { missing };
}

export function inputIdsOf({ input, moreInputs = [], assets = [] }: ConversionRecord): Required<Inputs<string>> {
  return {
    files: [input, ...moreInputs].map(({ fileId }) => fileId),
    assets: Object.fromEntries(assets.map(({ path, fileId }) => [path, fileId])),
  };
}

/** Each id once, though a conversion may read a file twice. */
export function fileIdsOf(record: ConversionRecord): string[] {
  return [...new Set(allOf(inputIdsOf(record)))];
}

/** Matches the unfinished conversions that read a file. Each branch has a partial index of its own. */
export function readersOf(fileId: string): Filter<ConversionRecord> {
  return { $or: ['input', 'moreInputs', 'assets'].map((field) => ({ [`${field}.fileId`]: fileId, active: true })) };
}
