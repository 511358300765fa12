/** Reads the YAML of `remold run`: a pipeline as the API takes it, with paths for files, and with outputs. */
import { readFileSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { parseDocument } from 'yaml';
import { z } from 'zod';
import type { Formats } from '../../client/index.ts';
import { isAddress } from '../../client/source.ts';
import { decodeText } from '../../converter-image/document/text.ts';
import { reasonOf, UsageError } from '../failure.ts';
import { formatOfName, targetOf } from '../format-name.ts';
import type { Job, JobStep } from './job.ts';

const text = z.string().min(1, 'It is empty');
const value = z
  .union([z.string(), z.strictObject({ env: text })], 'It must be a value, or { env: NAME }')
  .transform((given) => (typeof given === 'string' ? given : process.env[given.env] || undefined))
  .pipe(z.string('Its environment variable is empty or not set'));
const input = z.union(
  [text, z.strictObject({ file: text }), z.strictObject({ step: text })],
  'It must be a path, an address or { step: NAME }',
);

const Step = z.strictObject({
  name: text.max(63),
  inputs: z.array(input).min(1),
  assets: z.record(z.string(), text).optional(),
  target_format: text.optional(),
  output: text.optional(),
  preset: z.union([text, z.strictObject({ id: text })]).optional(),
  options: z.record(z.string(), value).optional(),
  preserve_metadata: z.stringbool().optional(),
  reference: z.string().optional(),
  export: z.strictObject({ url: value, headers: z.record(z.string(), value).optional() }).optional(),
});
type Step = z.infer<typeof Step>;

const File = z.strictObject({ reference: z.string().optional(), steps: z.array(Step).min(1) });

/** `output` is the flag: a folder for every output, or a file for the last step's. */
export function readJob(path: string, output: string | undefined, formats: Formats): Job {
  const { reference, steps } = parse(path);
  const lastOutput = formatOfName(output, formats) ? output : undefined;
  const outputFolder = lastOutput ? dirname(path) : (output ?? dirname(path));
  const toJobStep = (step: Step, index: number): JobStep => {
    checkNames(step, steps.slice(0, index));
    const named = (index === steps.length - 1 && lastOutput) || (step.output && from(outputFolder, step.output));
    const target = targetOf(step.target_format, named, formats, ['target_format', 'the output']);
    if (!target) throw new UsageError('It needs a target_format, or an output whose ending names one.');
    const isUsed = steps.some((other) => stepsIn(other).includes(step.name));
    const unnamed = isUsed ? undefined : join(outputFolder, `${step.name.replaceAll('/', '_')}.${target}`);
    return { ...withPaths(step, dirname(path)), target_format: target, output: named ?? unnamed };
  };
  return { reference, steps: steps.map((step, index) => at(`${path}: steps[${index}]`, () => toJobStep(step, index))) };
}

function parse(path: string): z.infer<typeof File> {
  // Every value stays text, as it is written: `017` is no number, and `no` is not false.
  const document = parseDocument(
    at(path, () => decodeText(readFileSync(path)).replaceAll(/\r\n?/g, '\n')),
    { schema: 'failsafe' },
  );
  // The rest of the message quotes the line, which may hold a password.
  const fault = document.errors[0]?.message.replace(/:?\n.*/s, '');
  if (fault) throw new UsageError(`${path}: ${fault}.`);
  const { data, error } = File.safeParse(at(path, () => document.toJS() as unknown));
  if (data) return data;
  const faults = error.issues.map((issue) => [path, z.core.toDotPath(issue.path), issue.message].filter(Boolean));
  throw new UsageError(faults.map((parts) => `${parts.join(': ')}.`).join('\n'));
}

function checkNames(step: Step, earlier: Step[]): void {
  const isEarlier = (name: string): boolean => earlier.some((other) => other.name === name);
  if (isEarlier(step.name)) throw new UsageError(`An earlier step is named ${JSON.stringify(step.name)} too.`);
  const unknown = stepsIn(step).find((name) => !isEarlier(name));
  if (unknown) throw new UsageError(`No earlier step is named ${JSON.stringify(unknown)}.`);
}

function stepsIn({ inputs }: Step): string[] {
  return inputs.flatMap((given) => (typeof given === 'object' && 'step' in given ? [given.step] : []));
}

function withPaths({ inputs, assets = {}, preset, ...step }: Step, folder: string): Omit<JobStep, 'target_format'> {
  return {
    ...step,
    title: step.name,
    preset: typeof preset === 'string' ? { id: preset } : preset,
    inputs: inputs
      .map((given) => (typeof given === 'string' ? { file: given } : given))
      .map((given) => ('file' in given && !isAddress(given.file) ? { file: from(folder, given.file) } : given)),
    assets: Object.fromEntries(Object.entries(assets).map(([link, file]) => [link, from(folder, file)])),
  };
}

function from(folder: string, path: string): string {
  return isAbsolute(path) ? path : join(folder, path);
}

/** Says where in the file a fault lies. */
function at<Value>(place: string, work: () => Value): Value {
  try {
    return work();
  } catch (error) {
    throw new UsageError(`${place}: ${reasonOf(error).message}`);
  }
}
