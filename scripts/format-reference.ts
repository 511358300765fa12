/** docs/formats.md, from the catalog. */
import { FULL_CATALOG, isFreeAllowed, optionsOf } from '../core/catalog/index.ts';
import { describeAllowed } from '../core/catalog/option-values.ts';
import { type Offer, type Option, type Preset, WORKER_TYPES } from '../core/catalog/types.ts';
import { code, table } from './markdown.ts';

const PAIRS = FULL_CATALOG.pairs.map((pair) => ({ ...pair, options: optionsOf(pair) }));

export function formatReference(): string {
  const free = unique(PAIRS.filter(isFreeAllowed).map((pair) => pair.target));
  const sources = new Map(PAIRS.map((pair) => [pair.source, pair.sourceMime]));
  return [
    '# Formats',
    '<!-- Written by `make generate` from core/catalog. -->',
    `Remold converts ${PAIRS.length} pairs. \`GET /v1/formats\` and \`remold formats\` give the same from a running service.`,
    'An option overrides the preset. The command and the client take the first preset when none is named. ' +
      `A free account may use only these targets: ${free.join(', ')}.`,
    ...WORKER_TYPES.flatMap((type) =>
      section(
        type,
        PAIRS.filter((pair) => pair.worker === type),
      ),
    ),
    '## MIME types',
    'These spellings key the format matrix. [File types](file-types.md) says which others finalize accepts.',
    table(
      ['Source', 'MIME type'],
      [...sources].map(([source, mime]) => [source, code(mime)]),
    ),
  ].join('\n\n');
}

function section(type: string, pairs: Offer[]): string[] {
  const options = unique(pairs.flatMap((pair) => pair.options).map((option) => JSON.stringify(optionRow(option))));
  const presets = pairs.flatMap((pair) =>
    pair.presets.map((preset) => ({ target: pair.target, text: describePreset(preset) })),
  );
  return [
    `## The ${type} worker`,
    table(['Sources', 'Targets', 'Presets', 'Options'], pairRows(pairs)),
    table(
      ['Preset', 'Targets'],
      [...Map.groupBy(presets, ({ text }) => text)].map(([text, uses]) => [
        text,
        unique(uses.map(({ target }) => target)).join(', '),
      ]),
    ),
    table(
      ['Option', 'Values', 'Default', 'Effect'],
      options.map((row) => JSON.parse(row) as string[]),
    ),
  ];
}

/** Sources and targets that take the same presets and options share a row. */
function pairRows(pairs: Offer[]): string[][] {
  const offerOf = ({ presets, options }: Offer): string[] => [
    code(...presets.map(({ id }) => id)),
    code(...options.map(({ key }) => key)),
  ];
  return [...Map.groupBy(pairs, (pair) => offerOf(pair).join('\n'))].flatMap(([offer, alike]) => {
    const bySource = [...Map.groupBy(alike, (pair) => pair.source)];
    const byTargets = Map.groupBy(bySource, ([, own]) => own.map((pair) => pair.target).join(', '));
    return [...byTargets].map(([targets, sources]) => [
      sources.map(([source]) => source).join(', '),
      targets,
      ...offer.split('\n'),
    ]);
  });
}

function describePreset({ id, label, params }: Preset): string {
  const settings = Object.entries(params).map(([key, value]) => `${key} ${value}`);
  return `${code(id)}: ${label}${settings.length > 0 ? ` (${settings.join(', ')})` : ''}`;
}

function optionRow(option: Option): string[] {
  const help = option.proOnly ? `${option.help} Pro and Max only.` : option.help;
  return [code(option.key), describeAllowed(option), option.default === undefined ? '' : code(option.default), help];
}

function unique<Item>(items: Item[]): Item[] {
  return [...new Set(items)];
}
