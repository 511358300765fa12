/** Works out what to ask for each file of a mixed folder: a flag goes to the files whose pair takes it. */
import { FORMATS, splitFilename, UNKNOWN_MIME } from '../../core/catalog/formats.ts';
import { type Catalog, FULL_CATALOG } from '../../core/catalog/index.ts';
import type { OwnFormat } from '../../core/catalog/own-formats.ts';
import { planConversion, Refusal } from '../../core/catalog/plan.ts';
import type { Option, Params } from '../../core/catalog/types.ts';
import type { Formats, Target } from '../../client/index.ts';
import { UsageError } from '../failure.ts';
import { ownFormatsOf, typeName } from '../file-type.ts';
import { count, flagOf } from '../terminal/text.ts';
import { isSecret } from './passwords.ts';
import { failed, type InputFile, type Order, type Outcome } from './task.ts';

export interface Wish {
  target: string;
  preset?: string;
  options: Params;
  preserveMetadata?: boolean;
  reference?: string;
}

export interface Orders {
  orders: Map<InputFile, Order>;
  outcomes: Outcome[];
  /** Names each flag that some files go without. */
  notes: string[];
}

type Offer = { file: InputFile; pair: Target };

export function placeOrders(files: InputFile[], wish: Wish, formats: Formats): Orders {
  const own = ownFormatsOf(formats);
  const offers: Offer[] = [];
  const outcomes: Outcome[] = [];
  for (const file of files) {
    const pair = formats[file.mime]?.[wish.target];
    if (pair) offers.push({ file, pair });
    else outcomes.push(unsupported(file, wish.target, own));
  }
  const notes = offers.length > 0 ? checkReach(offers, wish) : [];
  const orders = new Map<InputFile, Order>();
  let fault;
  for (const offer of offers) {
    const order = orderFor(offer.pair, wish);
    fault = findFault(offer, order, wish);
    if (fault) outcomes.push(fault);
    else orders.set(offer.file, order);
  }
  if (fault && orders.size === 0) throw new UsageError(fault.reason?.message);
  return { orders, outcomes, notes };
}

function unsupported({ path, mime }: InputFile, target: string, own: OwnFormat[]): Outcome {
  const { format } = splitFilename(path);
  if (mime === UNKNOWN_MIME) {
    return failed(path, 'unsupported_pair', format ? `It is damaged, or is not ${format}.` : 'Its type is unknown.');
  }
  const despite = format && FORMATS[format].mime !== mime ? 'Despite its name, it' : 'It';
  return failed(path, 'unsupported_pair', `${despite} is ${typeName(mime, own)}, which does not convert to ${target}.`);
}

function takes(pair: Target, key: string): boolean {
  return pair.options.some((option) => option.key === key);
}

function presetOf(pair: Target, id?: string): string | undefined {
  return pair.presets.find((preset) => id === undefined || preset.id === id)?.id;
}

/** A flag that no file takes is a mistake. */
function checkReach(offers: Offer[], { target, preset, options }: Wish): string[] {
  const reach = (flag: string, applies: (pair: Target) => boolean, instead: string[]): string[] => {
    const others = offers.filter(({ pair }) => !applies(pair));
    if (others.length === 0) return [];
    const types = [...new Set(others.map(({ file, pair }) => typeName(file.mime, pair.addedFormats)))].join(', ');
    const fact = `${flag} does not apply to ${types} to ${target}`;
    if (others.length < offers.length) return [`${fact}, and is left out for ${count(others.length, 'file')}.`];
    throw new UsageError(instead.length > 0 ? `${fact}. These do: ${[...new Set(instead)].join(', ')}.` : `${fact}.`);
  };
  const pairs = [...new Set(offers.map(({ pair }) => pair))];
  const flags = pairs.flatMap((pair) => pair.options.filter(({ secret }) => !secret).map(({ key }) => flagOf(key)));
  const presets = pairs.flatMap((pair) => pair.presets.map(({ id }) => id));
  return [
    ...reach(`The preset ${preset}`, (pair) => presetOf(pair, preset) !== undefined, presets),
    ...Object.keys(options)
      .filter((key) => !isSecret(key))
      .flatMap((key) => reach(flagOf(key), (pair) => takes(pair, key), flags)),
  ];
}

function orderFor(pair: Target, { target, preset, options, preserveMetadata, reference }: Wish): Order {
  return {
    target_format: target,
    preset: { id: presetOf(pair, preset) ?? presetOf(pair) ?? '' },
    options: Object.fromEntries(Object.entries(options).filter(([key]) => takes(pair, key))),
    preserve_metadata: preserveMetadata,
    reference,
  };
}

function findFault({ file, pair }: Offer, { preset, options }: Order, wish: Wish): Outcome | undefined {
  const { target } = wish;
  // Leaving this one out would give an unprotected file.
  if ('password' in wish.options && !takes(pair, 'password')) {
    return failed(
      file.path,
      'not_applicable',
      `A password is not offered for ${typeName(file.mime, pair.addedFormats)} to ${target}.`,
    );
  }
  try {
    planConversion({ sourceMime: file.mime, target, preset: preset.id, options }, catalogFor({ file, pair }, target));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    // Any other refusal means that the service is newer than our catalog, and it has the last word.
    if (error.code !== 'invalid_value') return undefined;
    const message = error.message.replaceAll(/options\.(\w+)/g, (_, key: string) =>
      isSecret(key) ? `The ${key.replace('_', ' ')}` : flagOf(key),
    );
    return failed(file.path, error.code, message);
  }
  return undefined;
}

/** Only the service knows a pair of its operator's. Such a pair has no text options, so its listing says everything. */
function catalogFor({ file, pair }: Offer, target: string): Catalog {
  if (!pair.addedFormats) return FULL_CATALOG;
  const names = { source: typeName(file.mime, pair.addedFormats), sourceMime: file.mime, target, targetMime: '' };
  return { ...FULL_CATALOG, pairs: [{ ...pair, ...names, options: pair.options as Option[] }] };
}
