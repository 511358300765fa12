/** Brings all that a conversion reads to the disk, under names of the worker's own. */
import { join } from 'node:path';
import { formatOfMime } from '../core/catalog/formats.ts';
import { type Assignment, FILE_COUNT } from '../core/worker-protocol.ts';
import { ConversionFailure, Interruption, type Task, type TaskFile } from './engine.ts';
import { persist } from './http.ts';
import { fetchInput } from './transfer.ts';

const FETCHES_AT_ONCE = 8;

type Fetching = Pick<Task, 'directory' | 'input' | 'signal'>;

interface Wanted extends TaskFile {
  remote: Assignment['input'];
  /** What a message calls it. A lone input needs no name. */
  title?: string;
}

export async function fetchInputs(assignment: Assignment, task: Fetching): Promise<Pick<Task, 'inputs' | 'assets'>> {
  const { input, moreInputs = [], assets = [], patienceSeconds } = assignment;
  const inFolder = (remote: Assignment['input'], stem: string, title: string): Wanted => {
    const { name = '', mime } = remote;
    const format = formatOfMime(mime);
    return { remote, title, name, mime, format, path: join(task.directory, `${stem}.${format ?? 'bin'}`) };
  };
  const several = moreInputs.length > 0 ? [input, ...moreInputs] : [];
  const inputs = several.map((file, index) => inFolder(file, `input-${index + 1}`, titleOf(file, index)));
  const linked = assets.map((file, index) => inFolder(file, `asset-${index + 1}`, `The asset "${file.path}"`));
  const lone = inputs.length > 0 ? [] : [{ remote: input, path: task.input }];

  const queue = [...lone, ...inputs, ...linked].values();
  async function fetchRest(): Promise<void> {
    for (const { remote, path, title } of queue as Iterable<Pick<Wanted, 'remote' | 'path' | 'title'>>) {
      await blaming(title, () => persist(() => fetchInput(remote, path, task.signal), patienceSeconds, task.signal));
    }
  }
  await Promise.all(Array.from({ length: FETCHES_AT_ONCE }, fetchRest));
  return {
    inputs: inputs.length > 0 ? inputs.map(onDisk) : undefined,
    assets: new Map(linked.map((file, index) => [assets[index]?.path ?? '', onDisk(file)])),
  };
}

/** An older gateway passes on the count, which is among the options, and only the first file. */
export function countFiles({ options, moreInputs = [], assets = [] }: Assignment): void {
  const [ordered, given] = [options[FILE_COUNT] ?? 1, 1 + moreInputs.length + assets.length];
  if (ordered !== given) throw new Interruption(`its worker was given ${given} of its ${ordered} files`);
}

/** What a message calls one of several inputs. */
export function titleOf({ name }: { name?: string }, index: number): string {
  return `Input ${index + 1} ("${name}")`;
}

/** Says in a failure's message which file it is about. */
export async function blaming<Value>(title: string | undefined, work: () => Promise<Value>): Promise<Value> {
  try {
    return await work();
  } catch (error) {
    if (!title || !(error instanceof ConversionFailure)) throw error;
    throw new ConversionFailure(error.code, `${title}: ${error.message}`, { cause: error.cause });
  }
}

function onDisk({ path, name, mime, format }: TaskFile): TaskFile {
  return { path, name, mime, format };
}
