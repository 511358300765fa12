/** The pipeline that makes one PDF of files of any types: a step for each that is no PDF, and one that merges. */
import { type Catalog, optionsOf } from '../../core/catalog/index.ts';
import { joiningPair } from '../../core/catalog/several.ts';
import type { Offer, Params } from '../../core/catalog/types.ts';
import type { ReadyFile } from '../../core/records/types.ts';
import type { Wanted } from './create.ts';
import { ApiError, quote } from './errors.ts';
import type { Schemas } from './operation.ts';

const PDF = 'application/pdf';

type StepRequest = Schemas['StepRequest'];

/** Gives nothing where one conversion will do, or where no pipeline would help. */
export function mergeSteps(
  files: ReadyFile[],
  assets: Record<string, string>,
  wanted: Wanted,
  catalog: Catalog,
): StepRequest[] | undefined {
  const mimes = files.map(({ mime }) => mime);
  if (files.length < 2 || wanted.target_format !== 'pdf' || joiningPair(mimes, 'pdf', catalog)) return undefined;
  const { options = {}, preserve_metadata } = wanted;
  const merging = joiningPair([PDF, PDF], 'pdf', catalog);
  // What the merge can do, such as a footer or a password, is done once, to the whole.
  const ofParts = pick(options, (key) => key === 'input_password' || !(key === 'page_range' || takes(merging, key)));
  const parts: StepRequest[] = [];
  const inputs = files.map((file, index) => {
    if (file.mime === PDF) return { file: file._id };
    const pair = pairToPdf(file, catalog);
    const name = `input-${index + 1}`;
    parts.push({
      name,
      inputs: [{ file: file._id }],
      assets: pair.source === 'html' || pair.source === 'md' ? assets : undefined,
      target_format: 'pdf',
      // As among images alone, a JPEG is not encoded again.
      preset: pair.source === 'jpg' ? { id: 'lossless' } : undefined,
      preserve_metadata,
      options: pick(ofParts, (key) => takes(pair, key)),
    });
    return { step: name };
  });
  // What no step has a use for goes to the merge, which refuses it.
  const isUsed = (key: string): boolean => parts.some((part) => Object.hasOwn(part.options ?? {}, key));
  const merge = {
    ...wanted,
    name: 'merge',
    inputs,
    assets: parts.some((part) => part.assets) ? undefined : assets,
    options: pick(options, (key) => takes(merging, key) || !isUsed(key)),
  };
  return [...parts, merge];
}

function pairToPdf({ name, mime }: ReadyFile, { pairs }: Catalog): Offer {
  const pair = pairs.find(({ sourceMime, target }) => sourceMime === mime && target === 'pdf');
  if (pair) return pair;
  const message = `${quote(name)} is ${mime}, which does not convert to pdf.`;
  throw new ApiError('unsupported_pair', message, { details: { field: 'to' } });
}

function takes(pair: Offer | undefined, key: string): boolean {
  return pair !== undefined && optionsOf(pair).some((option) => option.key === key);
}

function pick(options: Params, isWanted: (key: string) => boolean): Params {
  return Object.fromEntries(Object.entries(options).filter(([key]) => isWanted(key)));
}
