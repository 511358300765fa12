/** Turns a job into a pipeline, and decides which outputs to write, before a byte is uploaded. */
import { hash } from 'node:crypto';
import { basename } from 'node:path';
import type { Formats, StepRequest } from '../../client/index.ts';
import { mergeSteps, type Part, partName } from '../../client/merge-steps.ts';
import { FORMATS, UNKNOWN_MIME } from '../../core/catalog/formats.ts';
import { findInputs, type Search } from '../convert/inputs.ts';
import { fold } from '../convert/names.ts';
import { judgeAmong, type Policy } from '../convert/outputs.ts';
import { BY_NAME } from '../convert/report.ts';
import { idOf } from '../convert/stamps.ts';
import { failed, type InputFile, type Order, type Outcome, type Source, type Task } from '../convert/task.ts';
import { reasonOf, UsageError } from '../failure.ts';
import { formatNamed } from '../format-name.ts';
import type { Job, JobStep } from './job.ts';

const PAGES: string[] = [FORMATS.html.mime, FORMATS.md.mime];

export interface Plan {
  /** Where a step names a file, it names a key of `sources`. */
  steps: StepRequest[];
  sources: Map<string, Source>;
  /** What to call a step. */
  titles: Map<string, string>;
  /** The outputs to write, by their steps. There is none if anything is at fault. */
  tasks: Map<string, Task>;
  settled: Outcome[];
}

interface Setting extends Search, Policy {
  formats: Formats;
}

export async function planJob(job: Job, setting: Setting): Promise<Plan> {
  const plan: Plan = { steps: [], sources: new Map(), titles: new Map(), tasks: new Map(), settled: [] };
  const isAtFault = (): boolean => plan.settled.some(({ status }) => status === 'failed');
  checkOutputs(job);
  for (const step of job.steps) {
    const parts = await partsOf(step, job, plan, setting);
    if (!isAtFault()) addSteps(step, parts, plan, setting);
  }
  if (!isAtFault()) addTasks(job, plan, setting);
  return isAtFault() ? { ...plan, tasks: new Map() } : plan;
}

/** A step and all that it needs, in the pipeline's order. */
export function lineageOf(name: string, steps: StepRequest[]): StepRequest[] {
  const needed = new Set<string | undefined>([name]);
  for (const step of steps.toReversed())
    if (needed.has(step.name)) for (const input of step.inputs) needed.add(input.step);
  return steps.filter((step) => needed.has(step.name));
}

export function filesOf({ inputs, assets = {} }: StepRequest): string[] {
  return [...inputs.flatMap(({ file }) => file ?? []), ...Object.values(assets)];
}

function checkOutputs({ steps }: Job): void {
  const outputs = steps.flatMap(({ output }) => output ?? []);
  const keys = outputs.map((output) => fold(idOf(output)));
  const twice = outputs.find((_, index) => keys.indexOf(keys[index] ?? '') < index);
  if (twice) throw new UsageError(`Two steps would write ${twice}.`);
}

async function partsOf(step: JobStep, job: Job, plan: Plan, setting: Setting): Promise<Part[]> {
  async function filesAt(path: string): Promise<InputFile[]> {
    const { files, outcomes } = await findInputs([path], setting);
    plan.settled.push(...outcomes);
    return files.filter((file) => !isEarlierOutput(file, job, setting)).sort((a, b) => BY_NAME.compare(a.path, b.path));
  }
  function keyOf(source: Source): string {
    plan.sources.set(source.id, source);
    return source.id;
  }
  const named: [link: string, Source][] = [];
  for (const [link, path] of Object.entries(step.assets ?? {})) {
    for (const file of await filesAt(path)) named.push([link, file]);
  }
  function assetsFor(mime: string, found: Source['assets'] = new Map()): Part['assets'] {
    const all = PAGES.includes(mime) ? [...found, ...named] : [];
    return all.length > 0 ? Object.fromEntries(all.map(([link, file]) => [link, keyOf(file)])) : undefined;
  }

  const parts: Part[] = [];
  for (const input of step.inputs) {
    if ('step' in input) {
      const mime = typeOf(input.step, job, setting);
      parts.push({ input, title: input.step, mime, assets: assetsFor(mime) });
      continue;
    }
    for (const file of await filesAt(input.file)) {
      const { path: title, mime, assets } = file;
      parts.push({ input: { file: keyOf(file) }, title, mime, assets: assetsFor(mime, assets) });
    }
  }
  if (named.length > 0 && parts.length > 0 && !parts.some(({ assets }) => assets)) {
    plan.settled.push(failed(step.title, 'invalid_request', 'It has assets, but no HTML or Markdown input.'));
  }
  return parts;
}

/** A second `convert *.pdf --merge --output all.pdf` names `all.pdf` too. */
function isEarlierOutput({ id, stamp }: Source, { steps }: Job, { ledger }: Policy): boolean {
  const entry = steps.some(({ output }) => output && idOf(output) === id) ? ledger.entryOf(id) : undefined;
  return entry?.stamp === stamp && entry.input === originOf(id);
}

/** What the ledger has in the place of an input, for an output that was made of several. */
function originOf(output: string): string {
  return `job:${idOf(output)}`;
}

function typeOf(name: string, { steps }: Job, { own }: Search): string {
  const target = steps.find((step) => step.name === name)?.target_format ?? '';
  const known = formatNamed(target);
  return known ? FORMATS[known].mime : (own.find((format) => format.name === target)?.mime ?? UNKNOWN_MIME);
}

function addSteps(step: JobStep, parts: Part[], plan: Plan, { formats }: Setting): void {
  const { title, inputs: _inputs, assets: _assets, output: _output, isMerge, ...wanted } = step;
  // With one file, an archive would be made of its pages or its entries, and not of the file.
  if (parts.length < (isMerge && wanted.target_format !== 'pdf' ? 2 : 1)) {
    const message = parts.length > 0 ? 'An archive needs two files or more.' : 'There are no files to convert.';
    plan.settled.push(failed(title, 'invalid_request', message));
    return;
  }
  try {
    plan.steps.push(...mergeSteps(wanted, parts, formats));
  } catch (error) {
    const { code, message } = reasonOf(error);
    plan.settled.push(failed(title, code, message));
  }
  parts.forEach((part, index) => plan.titles.set(partName(step.name, index), part.title));
  plan.titles.set(step.name, title);
}

function addTasks(job: Job, plan: Plan, setting: Setting): void {
  const judge = judgeAmong([...plan.sources.values()], setting);
  for (const step of job.steps) {
    const { name, title, output } = step;
    if (!output) continue;
    const input = { path: title, id: originOf(output), inode: '', stamp: inputStampOf(name, job, plan, setting) };
    const verdict = judge({ input, order: orderOf(step), output, overwrite: false });
    if ('status' in verdict) plan.settled.push(verdict);
    else plan.tasks.set(name, verdict);
  }
}

/** Changes with any file that the step needs, and with the options of any earlier step that it needs. */
function inputStampOf(name: string, job: Job, { steps, sources }: Plan, { ledger }: Policy): string {
  const facts = lineageOf(name, steps).map((step) => {
    const earlier = job.steps.find((other) => other.name === step.name && other.name !== name);
    return [
      earlier && ledger.recipeOf(orderOf(earlier)),
      step.inputs.map((input) => input.step),
      Object.keys(step.assets ?? {}),
      filesOf(step).map((key) => [basename(key), sources.get(key)?.stamp]),
    ];
  });
  return hash('sha256', JSON.stringify(facts));
}

function orderOf({ target_format, preset, options, preserve_metadata }: JobStep): Order {
  return { target_format, preset: preset ?? { id: '' }, options, preserve_metadata };
}
