import { BASE_CATALOG, type Catalog, classOf, isFreeAllowed, optionsOf } from './index.ts';
import { describeAllowed, parseValue } from './option-values.ts';
import type { Offer, Option, Params, ParamValue, Preset } from './types.ts';

export type RefusalCode =
  | 'unsupported_pair'
  | 'unknown_preset'
  | 'unknown_option'
  | 'not_applicable'
  | 'invalid_value'
  | 'pro_option'
  | 'forbidden'
  | 'invalid_request'
  | 'bulk_too_large'
  | 'file_too_large'
  | 'unavailable';

/** A request that the catalog does not allow. The message never holds a secret. */
export class Refusal extends Error {
  readonly code: RefusalCode;
  readonly field: string;

  constructor(code: RefusalCode, field: string, message: string) {
    super(message);
    this.code = code;
    this.field = field;
  }
}

export interface Wish {
  sourceMime: string;
  target: string;
  /** The pair's first preset if absent. */
  preset?: string;
  options?: Params;
  preserveMetadata?: boolean;
  /** Applies the free tier's rules. */
  free?: boolean;
}

export interface Plan {
  pair: Offer;
  preset: Preset;
  /** Where it runs. */
  className: string;
  /** The options as they were sent, less the secrets. */
  options: Params;
  secrets: Record<string, string>;
  /** The preset's parameters under the parsed options, secrets included. */
  params: Params;
}

/** Checks a wish against a catalog. The API, the controller and the command all go through here. */
export function planConversion(wish: Wish, catalog: Catalog = BASE_CATALOG): Plan {
  return planPair(findPair(wish, catalog), wish, catalog);
}

export function planPair(pair: Offer, wish: Omit<Wish, 'sourceMime' | 'target'>, catalog: Catalog): Plan {
  const preset = findPreset(pair, wish.preset);
  if (wish.free && wish.preserveMetadata) {
    throw new Refusal('forbidden', 'preserve_metadata', 'preserve_metadata needs the Pro or Max tier.');
  }
  const plan: Plan = {
    pair,
    preset,
    className: classOf(pair, preset),
    options: {},
    secrets: {},
    params: { ...preset.params },
  };
  for (const [key, sent] of Object.entries(wish.options ?? {})) {
    const option = findOption(plan, key, catalog);
    if (wish.free && option.proOnly) {
      throw new Refusal('pro_option', `options.${key}`, `The option ${quote(key)} needs the Pro or Max tier.`);
    }
    plan.params[key] = readValue(option, sent);
    if (option.secret) plan.secrets[key] = String(sent);
    else plan.options[key] = sent;
  }
  const conflict = pair.conflict?.(plan.params);
  if (conflict) throw new Refusal('invalid_value', 'options', conflict);
  return plan;
}

export function findPair({ sourceMime, target, free }: Wish, catalog: Catalog): Offer {
  const pairs = catalog.pairs.filter((pair) => pair.sourceMime === sourceMime);
  const pair = pairs.find((candidate) => candidate.target === target);
  if (!pair) {
    const allowed = pairs.length > 0 ? `Its targets are ${list(pairs, 'target')}.` : 'Nothing converts this type.';
    const message = `target_format ${quote(target)} is not offered for ${sourceMime}. ${allowed}`;
    throw new Refusal('unsupported_pair', 'target_format', message);
  }
  if (free && !isFreeAllowed(pair)) {
    throw new Refusal('forbidden', 'target_format', `target_format ${quote(target)} needs the Pro or Max tier.`);
  }
  return pair;
}

function findPreset(pair: Offer, id: string | undefined): Preset {
  const preset = pair.presets.find((candidate) => id === undefined || candidate.id === id);
  if (preset) return preset;
  const message = `preset.id ${quote(id ?? '')} is not a preset of ${pair.source} to ${pair.target}.`;
  throw new Refusal('unknown_preset', 'preset.id', `${message} Its presets are ${list(pair.presets, 'id')}.`);
}

function findOption({ pair, preset }: Plan, key: string, catalog: Catalog): Option {
  const isAsked = (option: Option): boolean => option.key === key;
  const taken = optionsOf({ options: pair.options, presets: [preset] });
  const option = taken.find(isAsked);
  if (option) return option;
  const [code, fault] = catalog.pairs.flatMap(optionsOf).some(isAsked)
    ? (['not_applicable', `does not apply${reasonAgainst(pair, key)}`] as const)
    : (['unknown_option', 'is unknown'] as const);
  const allowed = `${pair.source} to ${pair.target} takes ${list(taken, 'key') || 'no options'}`;
  throw new Refusal(code, `options.${key.slice(0, 60)}`, `The option ${quote(key)} ${fault}: ${allowed}.`);
}

function reasonAgainst({ target, presets }: Offer, key: string): string {
  const takers = presets.filter(({ options }) => options?.some((option) => option.key === key));
  if (takers.length > 0) return ` without the preset ${takers.map(({ id }) => id).join(' or ')}`;
  // Every other image target takes a `quality`, so its refusal would look like a mistake.
  return key === 'quality' && ['gif', 'tiff', 'ico'].includes(target) ? `, as ${target} has no such setting` : '';
}

function readValue(option: Option, sent: ParamValue): ParamValue {
  const value = parseValue(option, sent);
  if (value !== undefined) return value;
  const field = `options.${option.key}`;
  const came = option.secret ? '' : `, not ${quote(String(sent))}`;
  throw new Refusal('invalid_value', field, `${field} must be ${describeAllowed(option)}${came}.`);
}

function list<Key extends string>(items: Record<Key, string>[], key: Key): string {
  return items.map((item) => item[key]).join(', ');
}

export function quote(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}
