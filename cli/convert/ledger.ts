/**
 * Remembers which output came from which input, and how. Names alone cannot say whether `a.webp` is that of `a.png`,
 * that of `a.jpg` or the user's own. It is kept in REMOLD_HOME, so that output folders hold only outputs.
 */
import { hash, scryptSync } from 'node:crypto';
import { appendFileSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Warning } from '../../client/index.ts';
import { makeFolder } from '../stack/home.ts';
import { isSecret } from './passwords.ts';
import { assetStampOf, idOf, stampOf } from './stamps.ts';
import type { Order, Task } from './task.ts';

export interface Entry {
  name: string;
  stamp: string;
  input: string;
  inputStamp: string;
  /** The first release wrote none. */
  assetStamp?: string;
  recipe: string;
  warnings?: Warning[];
}

export class Ledger {
  readonly #root: string;
  readonly #folders = new Map<string, Map<string, Entry>>();
  readonly #passwordMarks = new Map<string, string>();

  constructor(home: string) {
    this.#root = join(home, 'converted');
  }

  /** By name, for a folder given by its real path. */
  entriesIn(folder: string): Map<string, Entry> {
    const entries = this.#folders.get(folder) ?? new Map(readEntries(this.#fileOf(folder)).map((e) => [e.name, e]));
    this.#folders.set(folder, entries);
    return entries;
  }

  entryOf(id: string): Entry | undefined {
    return this.entriesIn(dirname(id)).get(basename(id));
  }

  /** Lines are only ever appended, so that two commands at once lose none. The last about a name counts. */
  record({ input, order, output }: Task, warnings?: Warning[]): void {
    const id = idOf(output);
    const stamp = stampOf(statSync(output, { bigint: true }));
    const recipe = this.recipeOf(order);
    const origin = { input: input.id, inputStamp: input.stamp, assetStamp: assetStampOf(input) };
    const entry: Entry = { name: basename(id), stamp, ...origin, recipe, warnings };
    makeFolder(this.#root);
    appendFileSync(this.#fileOf(dirname(id)), `\n${JSON.stringify(entry)}`, { mode: 0o600 });
  }

  recipeOf({ target_format, preset, options = {}, preserve_metadata = false }: Order): string {
    const { password } = options;
    const plain = Object.entries(options).filter(([key]) => !isSecret(key));
    const sorted = plain.sort(([a], [b]) => (a < b ? -1 : 1));
    return JSON.stringify([target_format, preset.id, preserve_metadata, sorted, password && this.#mark(`${password}`)]);
  }

  /** Two bytes notice another password, and are too few to find this one by. */
  #mark(password: string): string {
    const mark = this.#passwordMarks.get(password) ?? scryptSync(password, 'remold ledger', 2).toString('hex');
    this.#passwordMarks.set(password, mark);
    return mark;
  }

  #fileOf(folder: string): string {
    return join(this.#root, `${hash('sha256', folder)}.jsonl`);
  }
}

/** What cannot be read is forgotten. Its output then counts as the user's own, which is the safe side. */
function readEntries(file: string): Entry[] {
  const lines = attempt(() => readFileSync(file, 'utf8').split('\n')) ?? [];
  return lines.flatMap((line) => attempt(() => JSON.parse(line) as Entry) ?? []);
}

function attempt<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
