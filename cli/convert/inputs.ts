/** Finds the files that the arguments name, and where their outputs belong. */
import { type BigIntStats, lstatSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import pLimit from 'p-limit';
import { isAddress } from '../../client/source.ts';
import { formatOfMime } from '../../core/catalog/formats.ts';
import type { OwnFormat } from '../../core/catalog/own-formats.ts';
import { reasonOf } from '../failure.ts';
import { detectFileType } from '../file-type.ts';
import { canonical } from '../stack/home.ts';
import type { Imports } from './imports.ts';
import { sourceAt } from './stamps.ts';
import { failed, type InputFile, type Outcome, skipped } from './task.ts';

export interface Search {
  outputFolder?: string;
  recursive?: boolean;
  own: OwnFormat[];
  imports?: Imports;
  /** Pages bring along the files that they link to. */
  assets?: boolean;
}

type Candidate = Omit<InputFile, 'mime'>;

export interface Found {
  files: InputFile[];
  /** What cannot be an input, with the reason. */
  outcomes: Outcome[];
  /** Every file, readable or not. No output may take the place of one. */
  seen: Candidate[];
}

export async function findInputs(paths: string[], search: Search): Promise<Found> {
  const addresses = [...new Set(paths.filter(isAddress))];
  const imported = (await search.imports?.fetch(addresses, search.outputFolder)) ?? [];
  const entries = paths.flatMap((path) => (isAddress(path) ? [] : [...fromArgument(path, search, paths.length > 1)]));
  const byId = new Map<string, Candidate>();
  for (const entry of entries) if ('id' in entry && !byId.has(entry.id)) byId.set(entry.id, entry);
  const seen = [...byId.values()];
  const identified = [...(await pLimit(8).map(seen, (file) => identify(file, search))), ...imported];
  return {
    files: identified.filter((entry) => 'id' in entry),
    outcomes: [...entries, ...identified].filter((entry) => 'status' in entry),
    seen,
  };
}

function* fromArgument(path: string, search: Search, isOneOfSeveral: boolean): Iterable<Candidate | Outcome> {
  const { outputFolder } = search;
  try {
    const stats = statSync(path, { bigint: true });
    if (!stats.isDirectory()) return yield candidate(path, stats, outputFolder ?? dirname(path), true);
    const isOutput = outputFolder !== undefined && canonical(outputFolder) === canonical(path);
    // A second `convert * --output out` names `out` too.
    if (isOutput && isOneOfSeveral) return yield skipped(path, 'output_folder', 'It is the output folder.');
    const own = isOneOfSeveral ? basename(resolve(path)) : '.';
    yield* fromFolder(path, outputFolder === undefined ? path : join(outputFolder, own), search);
  } catch (error) {
    yield unreadable(path, error);
  }
}

function* fromFolder(folder: string, outputFolder: string, search: Search): Iterable<Candidate | Outcome> {
  const names = readdirSync(folder).filter((name) => !name.startsWith('.'));
  for (const name of names.sort()) {
    const path = join(folder, name);
    try {
      const stats = statSync(path, { bigint: true });
      if (!stats.isDirectory()) yield candidate(path, stats, outputFolder, false);
      else if (search.outputFolder !== undefined && canonical(path) === canonical(search.outputFolder)) continue;
      else if (!search.recursive) yield skipped(path, 'subfolder', 'It is a folder. Add --recursive to go into it.');
      else if (lstatSync(path).isSymbolicLink()) yield skipped(path, 'link', 'A link to a folder is not followed.');
      else yield* fromFolder(path, join(outputFolder, name), search);
    } catch (error) {
      yield unreadable(path, error);
    }
  }
}

function candidate(path: string, stats: BigIntStats, outputFolder: string, isNamed: boolean): Candidate | Outcome {
  // Opening a named pipe would wait for a writer.
  if (!stats.isFile()) return failed(path, 'invalid_input', 'It is not a regular file.');
  return { ...sourceAt(path, stats), isNamed, outputFolder };
}

async function identify(file: Candidate, { own, assets }: Search): Promise<InputFile | Outcome> {
  if (file.stamp.startsWith('0:')) return failed(file.path, 'invalid_input', 'The file is empty.');
  try {
    const mime = await detectFileType(file.path, own);
    const format = formatOfMime(mime);
    if (!assets || (format !== 'html' && format !== 'md')) return { ...file, mime };
    return { ...file, mime, assets: (await import('./assets.ts')).findAssets(file.path, format) };
  } catch (error) {
    return unreadable(file.path, error);
  }
}

function unreadable(path: string, error: unknown): Outcome {
  const { code, message } = reasonOf(error);
  if (code !== 'ENOENT') return failed(path, code, message);
  if (path.includes('\uFFFD')) return failed(path, code, 'Its name is not valid UTF-8. Rename it.');
  return failed(path, code, lstatSync(path, { throwIfNoEntry: false }) ? 'The link leads nowhere.' : message);
}
