import { BASE_CATALOG, isFreeAllowed, optionsOf } from '../../core/catalog/index.ts';
import type { Option } from '../../core/catalog/types.ts';
import type { Call, Reply, Schemas } from './operation.ts';

const MATRICES = { free: buildMatrix(true), paid: buildMatrix(false) };

export function listFormats({ caller }: Call): Reply<Schemas['FormatMatrix']> {
  return { status: 200, body: caller.account.tier === 'free' ? MATRICES.free : MATRICES.paid };
}

function buildMatrix(free: boolean): Schemas['FormatMatrix'] {
  const formats: Schemas['FormatMatrix']['formats'] = {};
  for (const pair of BASE_CATALOG.pairs.filter((candidate) => !free || isFreeAllowed(candidate))) {
    (formats[pair.sourceMime] ??= {})[pair.target] = {
      worker: pair.worker,
      freeAllowed: isFreeAllowed(pair),
      presets: pair.presets.map(({ id, label, params }) => ({ id, label, params })),
      options: optionsOf(pair)
        .filter((option) => !free || !option.proOnly)
        .map(describe),
    };
  }
  return { formats };
}

function describe(option: Option): Schemas['Option'] {
  if (option.type !== 'string') return { proOnly: false, ...option };
  const { key, label, type, group, help, secret, proOnly = false } = option;
  return { key, label, type, group, help, secret, proOnly, default: option.default };
}
