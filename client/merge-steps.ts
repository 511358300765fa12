/** One conversion merges only PDFs, or only images. Other files first get a step each, as in `POST /v2/convert`. */
import { RemoldError } from './errors.ts';
import type { Formats, StepRequest, Target } from './types.ts';

const PDF = 'application/pdf';
/** Leaves room for a number in a step's name. */
const STEM_LENGTH = 58;

export interface Part {
  input: StepRequest['inputs'][number];
  /** What a message calls it. */
  title: string;
  mime: string;
  assets?: StepRequest['assets'];
}

/** The steps that do `wanted` with these inputs. The last is `wanted` itself, and its third input is made by `NAME.3`. */
export function mergeSteps(wanted: Omit<StepRequest, 'inputs'>, parts: Part[], formats: Formats): StepRequest[] {
  const direct = { ...wanted, inputs: parts.map(({ input }) => input) };
  if (parts.length === 1) return [{ ...direct, assets: parts[0]?.assets }];
  if (wanted.target_format !== 'pdf' || parts.every(({ mime }) => formats[mime]?.pdf?.worker === 'image')) {
    return [direct];
  }
  const { options = {}, preserve_metadata } = wanted;
  const merging = formats[PDF]?.pdf;
  const steps: StepRequest[] = [];
  const inputs = parts.map(({ input, title, mime, assets }, index) => {
    if (mime === PDF) return input;
    const pair = formats[mime]?.pdf;
    if (!pair) throw new RemoldError('unsupported_pair', `${title} is ${mime}, which does not convert to pdf.`);
    // What the merge can do, such as a footer or a password, is done once, to the whole.
    const own = pick(options, (key) => takes(pair, key) && (key === 'input_password' || !takes(merging, key)));
    const name = partName(wanted.name, index);
    // As among images alone, a JPEG is not encoded again.
    const preset = mime === 'image/jpeg' ? { id: 'lossless' } : undefined;
    steps.push({ name, inputs: [input], assets, target_format: 'pdf', preset, preserve_metadata, options: own });
    return { step: name };
  });
  // What no step has a use for goes to the merge, which refuses it.
  const isUsed = (key: string): boolean => steps.some((step) => Object.hasOwn(step.options ?? {}, key));
  return [...steps, { ...wanted, inputs, options: pick(options, (key) => takes(merging, key) || !isUsed(key)) }];
}

export function partName(step: string, index: number): string {
  return `${step.slice(0, STEM_LENGTH)}.${index + 1}`;
}

function takes(pair: Target | undefined, key: string): boolean {
  return pair?.options.some((option) => option.key === key) ?? false;
}

function pick<Value>(options: Record<string, Value>, isWanted: (key: string) => boolean): Record<string, Value> {
  return Object.fromEntries(Object.entries(options).filter(([key]) => isWanted(key)));
}
