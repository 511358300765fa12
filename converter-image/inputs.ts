/** Brings all that a conversion reads to the disk, under names of the worker's own, and walks several inputs. */
import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { formatOfMime } from '../core/catalog/formats.ts';
import { type Assignment, FILE_COUNT } from '../core/worker-protocol.ts';
import { ConversionFailure, Interruption, type Task, type TaskFile } from './engine.ts';
import { persist } from './http.ts';
import { fetchInput } from './transfer.ts';

const FETCHES_AT_ONCE = 8;

type RemoteFile = Assignment['input'];

/** An older gateway passes on the count, which is among the options, and only the first file. */
export function countFiles({ options, moreInputs = [], assets = [] }: Assignment): void {
  const [ordered, given] = [options[FILE_COUNT] ?? 1, 1 + moreInputs.length + assets.length];
  if (ordered !== given) throw new Interruption(`its worker was given ${given} of its ${ordered} files`);
}

export async function fetchInputs(
  { input, moreInputs = [], assets = [], patienceSeconds }: Assignment,
  task: Pick<Task, 'directory' | 'input' | 'signal'>,
): Promise<Pick<Task, 'inputs' | 'assets'>> {
  const limit = pLimit(FETCHES_AT_ONCE);
  const fetchTo = (path: string, file: RemoteFile): Promise<void> =>
    persist(() => fetchInput(file, path, task.signal), patienceSeconds, task.signal);
  async function fetchAs(stem: string, file: RemoteFile, title: string): Promise<TaskFile> {
    const format = formatOfMime(file.mime);
    const path = join(task.directory, `${stem}.${format ?? 'bin'}`);
    await blaming(title, () => fetchTo(path, file));
    return { path, name: file.name ?? '', mime: file.mime, format };
  }
  if (moreInputs.length > 0) {
    const all = [input, ...moreInputs];
    return { inputs: await limit.map(all, (file, index) => fetchAs(`input-${index}`, file, titleOf(file, index))) };
  }
  await fetchTo(task.input, input);
  const linked = await limit.map(
    assets,
    async (file, index) => [file.path, await fetchAs(`asset-${index}`, file, `The asset "${file.path}"`)] as const,
  );
  return { assets: new Map(linked) };
}

/**
 * Gives each of several inputs in turn to `read`, as a task of its own whose failures and warnings name the input.
 * Facts and progress are the whole's, so it reports none.
 */
export async function eachInput(task: Task, read: (part: Task, file: TaskFile) => Promise<void>): Promise<void> {
  const { inputs = [], ...whole } = task;
  for (const [index, file] of inputs.entries()) {
    const title = titleOf(file, index);
    const part: Task = {
      ...whole,
      source: file.format ?? task.source,
      input: file.path,
      directory: await mkdtemp(join(task.directory, 'part-')),
      warn: (code, message) => task.warn(code, `${title}: ${message}`),
      progress() {},
      describeInput() {},
    };
    await blaming(title, () => read(part, file));
    task.progress((index + 1) / inputs.length / 2);
  }
}

export function refuseBeyondTotal(total: number, limit: number, unit: 'pages' | 'pixels'): void {
  if (total <= limit) return;
  const message = `With it, the inputs have more than the ${limit.toLocaleString('en')} ${unit} that can be joined at once.`;
  throw new ConversionFailure('limit_exceeded', message);
}

/** Takes the first name that is free, of the wanted one and those that `numbered` makes from 2 on. */
export function freeName(
  wanted: string,
  isTaken: (name: string) => boolean,
  numbered: (number: number) => string,
): string {
  let name = wanted;
  for (let number = 2; isTaken(name); number++) name = numbered(number);
  return name;
}

function titleOf({ name }: { name?: string }, index: number): string {
  return `Input ${index + 1} ("${name}")`;
}

async function blaming(title: string, work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof ConversionFailure)) throw error;
    throw new ConversionFailure(error.code, `${title}: ${error.message}`, { cause: error.cause });
  }
}
