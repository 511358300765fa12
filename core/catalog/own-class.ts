/** Reads what an operator's ConverterClass says that it converts. */
import { z } from 'zod';
import { endingsOf, formatOfMime, knownMimeOf, splitFilename, UNKNOWN_MIME } from './formats.ts';
import { SECRET_KEYS } from './index.ts';
import { describeAllowed, parseValue } from './option-values.ts';
import { OwnFormat } from './own-formats.ts';
import { placeholdersIn } from './placeholders.ts';
import type { Offer, Option, Params, ParamValue, Preset } from './types.ts';

/** The message starts with the field at fault. */
export class InvalidClass extends Error {}

const Value = z.union([z.string(), z.number(), z.boolean()]);
const Name = z
  .string()
  .regex(/^[a-z][a-z0-9_]{0,31}$/, 'must be 1 to 32 lower-case letters, digits or underscores, with a letter first');

/** `POST /v2/convert` takes options as fields beside these. */
const FORM_FIELD =
  /^(file|asset|url|url_headers|to|preset|preserve_metadata|reference|export_url|export_headers|keep)$/;

const described = {
  key: Name.refine((key) => !SECRET_KEYS.has(key), 'is kept for passwords').refine(
    (key) => !FORM_FIELD.test(key),
    'is a field of POST /v2/convert',
  ),
  label: z.string().min(1),
  group: z.string().default('Options'),
  help: z.string().default(''),
  default: Value.optional(),
};

/** There is no string type, so a caller can only choose among values that the operator has allowed. */
const OwnOption = z.discriminatedUnion('type', [
  z.object({ ...described, type: z.literal('enum'), values: z.array(Value.transform(String)).min(1) }),
  z.object({ ...described, type: z.literal('boolean') }),
  z
    .object({ ...described, type: z.enum(['integer', 'number']), min: z.number(), max: z.number() })
    .refine(({ min, max }) => min <= max, 'min is above max'),
]);

const Rule = z.object({
  from: z.array(z.string()).min(1),
  to: z.array(z.string()).min(1),
  command: z.array(z.string()).min(1),
  stdout: z.boolean().default(false),
  options: z.array(OwnOption).default([]),
  presets: z
    .array(z.object({ id: Name, label: z.string().min(1), params: z.record(z.string(), Value).default({}) }))
    .min(1)
    .default([{ id: 'standard', label: 'Standard', params: {} }]),
});
type Rule = z.infer<typeof Rule>;

const Spec = z.object({ formats: z.array(OwnFormat).default([]), converts: z.array(Rule).min(1) });

/** The pairs of a class, or an `InvalidClass`. Whether they collide with those of others is not judged here. */
export function readOwnClass(name: string, spec: unknown): Offer[] {
  const { data, error } = Spec.safeParse(spec);
  if (!data) return refuse(z.core.toDotPath(error.issues[0]?.path ?? []), error.issues[0]?.message ?? '');
  checkFormats(data.formats);
  const pairs = data.converts.flatMap((rule, index) => pairsOf(name, rule, data.formats, `converts[${index}]`));
  refuseRepeats('converts', pairs, ({ source, target }) => [`${source} to ${target}`]);
  return pairs;
}

function checkFormats(formats: OwnFormat[]): void {
  for (const [index, format] of formats.entries()) {
    const { mime } = format;
    const known = endingsOf(format).find((ending) => splitFilename(`.${ending}`).format);
    const taken = known ?? (formatOfMime(mime) || mime === UNKNOWN_MIME ? mime : undefined);
    if (taken) refuse(`formats[${index}]`, `Remold knows ${taken} already`);
  }
  refuseRepeats('formats', formats, (format) => [format.mime, ...endingsOf(format)]);
}

function pairsOf(worker: string, rule: Rule, formats: OwnFormat[], field: string): Offer[] {
  const { command, stdout } = rule;
  refuseRepeats(`${field}.options`, rule.options, ({ key }) => [key]);
  refuseRepeats(`${field}.presets`, rule.presets, ({ id }) => [id]);
  checkCommand(rule, field);
  const options = rule.options.map((option, index) => withTypedDefault(option, `${field}.options[${index}].default`));
  const presets = rule.presets.map((preset, index) => completed(preset, options, `${field}.presets[${index}].params`));
  const mimeOf = (name: string): string =>
    formats.find((format) => format.name === name)?.mime ??
    knownMimeOf(name) ??
    refuse(field, `${name} is neither a format that Remold knows nor one of spec.formats`);
  return rule.from.flatMap((source) =>
    rule.to.map((target) => ({
      source,
      sourceMime: mimeOf(source),
      target,
      targetMime: mimeOf(target),
      worker,
      presets,
      options,
      program: { command, stdout, formats: formats.filter(({ name }) => name === source || name === target) },
    })),
  );
}

function checkCommand({ command, stdout, options, presets }: Rule, field: string): void {
  const used = placeholdersIn(command);
  const declared = options.map(({ key }) => `options.${key}`);
  const unknown = used.find((name) => name.startsWith('options.') && !declared.includes(name));
  if (unknown) refuse(`${field}.command`, `{${unknown}} names no option`);
  const missing = ['input', ...(stdout ? [] : ['output']), ...declared].find((name) => !used.includes(name));
  if (missing) refuse(`${field}.command`, `lacks {${missing}}`);
  if (stdout && used.includes('output')) refuse(`${field}.command`, 'cannot have {output} with stdout: true');
  const unset = options.find(
    (option) => option.default === undefined && presets.some(({ params }) => !Object.hasOwn(params, option.key)),
  );
  if (unset) refuse(`${field}.options`, `${unset.key} needs a default, or a value in every preset`);
}

function withTypedDefault(option: Option, field: string): Option {
  return option.default === undefined ? option : { ...option, default: typed(option, option.default, field) };
}

/** A command needs every value, so the defaults go into each preset. */
function completed(preset: Preset, options: Option[], field: string): Preset {
  const params: Params = {};
  for (const { key, default: value } of options) if (value !== undefined) params[key] = value;
  for (const [key, value] of Object.entries(preset.params)) {
    const option = options.find((candidate) => candidate.key === key) ?? refuse(field, `${key} names no option`);
    params[key] = typed(option, value, `${field}.${key}`);
  }
  return { ...preset, params };
}

function typed(option: Option, value: ParamValue, field: string): ParamValue {
  return parseValue(option, value) ?? refuse(field, `must be ${describeAllowed(option)}`);
}

function refuseRepeats<Item>(field: string, items: Item[], namesOf: (item: Item) => string[]): void {
  const repeat = items.flatMap(namesOf).find((name, index, all) => all.indexOf(name) < index);
  if (repeat) refuse(field, `${repeat} is there twice`);
}

function refuse(field: string, fault: string): never {
  throw new InvalidClass(`spec.${field}: ${fault}.`);
}
