/** Decides where each output goes, and whether it may be written. It changes nothing. */
import { accessSync, constants, existsSync, lstatSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { FORMATS, splitFilename, splitOwnFilename } from '../../core/catalog/formats.ts';
import type { OwnFormat } from '../../core/catalog/own-formats.ts';
import { reasonOf } from '../failure.ts';
import { canonical } from '../stack/home.ts';
import type { Flags } from './flags.ts';
import type { Found } from './inputs.ts';
import type { Entry, Ledger } from './ledger.ts';
import { chooseNames, fold } from './names.ts';
import type { Wish } from './orders.ts';
import { assetStampOf, idOf, inodeOf, stampOf } from './stamps.ts';
import { failed, type InputFile, type Order, type Outcome, skipped, type Source, type Task } from './task.ts';

export interface Policy extends Pick<Flags, 'overwrite' | 'update' | 'skipExisting'> {
  ledger: Ledger;
}

export interface Setting extends Policy {
  wish: Wish;
  own: OwnFormat[];
  /** The output of the only input, if the user named it. */
  outputFile?: string;
}

/** Leaves out the files that an earlier run of this same command wrote beside their inputs. */
export function withoutEarlierOutputs(found: Found, { ledger, wish }: Setting): Found {
  const folders = new Map(found.seen.map(({ id, outputFolder }) => [id, outputFolder]));
  const isInput = ({ id, stamp }: Pick<InputFile, 'id' | 'stamp'>): boolean => {
    const entry = id.endsWith(`.${wish.target}`) ? ledger.entryOf(id) : undefined;
    const folder = entry?.stamp === stamp ? folders.get(entry.input) : undefined;
    return folder === undefined || canonical(folder) !== dirname(id);
  };
  return { ...found, files: found.files.filter(isInput), seen: found.seen.filter(isInput) };
}

export function planOutputs(orders: Map<InputFile, Order>, seen: Found['seen'], setting: Setting): (Task | Outcome)[] {
  const { wish, outputFile } = setting;
  const idle = new Set(outputFile ? [] : [...orders.keys()].filter((file) => needsNothing(file, wish)));
  const files = [...orders.keys()].filter((file) => !idle.has(file));
  const outputs = outputFile ? new Map(files.map((file) => [file, outputFile])) : nameOutputs(files, seen, setting);
  const judge = judgeAmong(seen, setting);
  return [...orders].map(([input, order]) => {
    const output = outputs.get(input);
    if (!output) return skipped(input.path, 'same_format', `It is ${wish.target} already.`);
    return judge({ input, order, output, overwrite: false });
  });
}

/** Gives the judge of whether a task may write its output, which may be none of these `sources`. */
export function judgeAmong(sources: Source[], policy: Policy): (task: Task) => Task | Outcome {
  const inputs = { ids: new Set(sources.map(({ id }) => id)), inodes: new Set(sources.map(({ inode }) => inode)) };
  return (task) => {
    try {
      return judge(task, inputs, policy);
    } catch (error) {
      const { code, message } = reasonOf(error);
      return failed(task.input.path, code, `${task.output} cannot be written. ${message}`);
    }
  };
}

function needsNothing({ id, mime, isNamed, outputFolder }: InputFile, { target, preset, options }: Wish): boolean {
  const { format } = splitFilename(id);
  if (isNamed || preset || Object.keys(options).some((key) => key !== 'input_password')) return false;
  return format === target && FORMATS[format].mime === mime && canonical(outputFolder) === dirname(id);
}

function nameOutputs(files: InputFile[], seen: Found['seen'], setting: Setting): Map<InputFile, string> {
  const { ledger, wish, own } = setting;
  const ids = new Set(seen.map(({ id }) => id));
  const folders = new Map([...new Set(files.map((file) => file.outputFolder))].map((path) => [path, canonical(path)]));
  const barred = new Set([...ids, ...[...folders.values()].flatMap(withParents)].map(fold));
  const remembered = [...new Set(folders.values())].flatMap((folder) =>
    [...ledger.entriesIn(folder).values()]
      .filter(({ name }) => name.endsWith(`.${wish.target}`))
      .map((entry) => ({ folder, entry, path: join(folder, entry.name) })),
  );
  const byInputName = Map.groupBy(remembered, ({ folder, entry }) => join(folder, basename(entry.input)));
  const holders = new Map(
    remembered.filter(({ path }) => existsSync(path)).map(({ path, entry }) => [fold(path), entry]),
  );
  const owns = (file: InputFile, entry: Entry): boolean =>
    isFrom(entry, file, ids) || (!!setting.overwrite && !ids.has(entry.input) && isNamesake(entry, file));

  const claims = files.map((file) => {
    const folder = folders.get(file.outputFolder) ?? file.outputFolder;
    const entries = (byInputName.get(join(folder, basename(file.id))) ?? []).map(({ entry }) => entry);
    const former = entries.find((entry) => owns(file, entry) && isDerived(entry.name, file.id, own))?.name;
    return { file, id: file.id, folder, former };
  });
  const isBarred = (path: string, { file }: { file: InputFile }): boolean => {
    const holder = holders.get(fold(path));
    return (
      barred.has(fold(path)) || (holder && !owns(file, holder)) || (existsSync(path) && statSync(path).isDirectory())
    );
  };
  const names = chooseNames(claims, wish.target, isBarred, own);
  return new Map([...names].map(([{ file }, name]) => [file, join(file.outputFolder, name)]));
}

/** Tells a name that `chooseNames` gave from one that the user gave with --output. */
function isDerived(name: string, input: string, own: OwnFormat[]): boolean {
  const bases = [splitOwnFilename(basename(input), own).stem, basename(input)];
  const { stem } = splitOwnFilename(name, own);
  return bases.includes(stem) || bases.includes(stem.replace(/(\.converted)?(\.\d+)?$/, ''));
}

function isNamesake(entry: Entry, file: Source): boolean {
  return basename(entry.input) === basename(file.id);
}

/** An input is still known after its folder was moved. */
function isFrom(entry: Entry, file: Source, ids: Set<string>): boolean {
  if (entry.input === file.id) return true;
  return (
    isNamesake(entry, file) && entry.inputStamp === file.stamp && !ids.has(entry.input) && !existsSync(entry.input)
  );
}

function judge(task: Task, inputs: Record<'ids' | 'inodes', Set<string>>, setting: Policy): Task | Outcome {
  const { input, order, output } = task;
  const present = lstatSync(output, { bigint: true, throwIfNoEntry: false });
  const write = (overwrite: boolean): Task => {
    accessSync(withParents(output).slice(1).find(existsSync) ?? '.', constants.W_OK);
    return { ...task, overwrite };
  };
  if (!present) return write(false);
  if (inputs.inodes.has(inodeOf(present)) || inputs.ids.has(idOf(output))) {
    return failed(
      input.path,
      'output_exists',
      `${output} is an input, and is never replaced. Choose another --output.`,
    );
  }
  if (!present.isFile() && !present.isSymbolicLink()) {
    return failed(input.path, 'output_exists', `${output} exists, and is not a file.`);
  }
  if (setting.overwrite) return write(true);
  const entry = setting.ledger.entryOf(idOf(output));
  const isOurs = entry?.stamp === stampOf(present) && isFrom(entry, input, inputs.ids);
  const isCurrent = isOurs && isUnchanged(entry, input) && entry.recipe === setting.ledger.recipeOf(order);
  if (isCurrent)
    return { ...skipped(input.path, 'done', 'It is converted already.', output), warnings: entry.warnings };
  if (isOurs && setting.update) return write(true);
  if (setting.skipExisting) return skipped(input.path, 'output_exists', `${output} exists.`, output);
  if (!isOurs) return failed(input.path, 'output_exists', `${output} exists. Add --overwrite or --skip-existing.`);
  const cause = isUnchanged(entry, input) ? 'with other options' : 'before the input changed';
  return failed(input.path, 'output_outdated', `${output} was made ${cause}. Add --update to replace it.`);
}

function isUnchanged({ inputStamp, assetStamp }: Entry, input: Source): boolean {
  return inputStamp === input.stamp && (assetStamp === undefined || assetStamp === assetStampOf(input));
}

function withParents(path: string): string[] {
  return dirname(path) === path ? [path] : [path, ...withParents(dirname(path))];
}
