import { type Catalog, isFreeAllowed, optionsOf } from '../../core/catalog/index.ts';
import type { Offer, Option } from '../../core/catalog/types.ts';
import type { Services } from '../services.ts';
import type { Call, Reply, Schemas } from './operation.ts';

export function listFormats({ catalog }: Services, { caller }: Call): Reply<Schemas['FormatMatrix']> {
  return { status: 200, body: buildMatrix(catalog.current, caller.account.tier === 'free') };
}

function buildMatrix({ pairs }: Catalog, free: boolean): Schemas['FormatMatrix'] {
  const formats: Schemas['FormatMatrix']['formats'] = {};
  for (const pair of pairs.filter((candidate) => !free || isFreeAllowed(candidate))) {
    const options = optionsOf(pair).filter((option) => !free || !option.proOnly);
    (formats[pair.sourceMime] ??= {})[pair.target] = {
      worker: pair.worker,
      freeAllowed: isFreeAllowed(pair),
      presets: pair.presets.map(({ id, label, params }) => ({ id, label, params })),
      options: options.map((option) => ({ ...describe(option), presets: presetsTaking(pair, option) })),
      addedFormats: pair.program?.formats,
    };
  }
  return { formats };
}

function describe(option: Option): Schemas['Option'] {
  if (option.type !== 'string') return { proOnly: false, ...option };
  const { key, label, type, group, help, secret, proOnly = false } = option;
  return { key, label, type, group, help, secret, proOnly, default: option.default };
}

/** Gives nothing for an option that goes with every preset. */
function presetsTaking({ options, presets }: Offer, option: Option): string[] | undefined {
  if (options.includes(option)) return undefined;
  return presets.filter((preset) => preset.options?.some(({ key }) => key === option.key)).map(({ id }) => id);
}
