/** Which classes enter the catalog, and why the others do not. Values in, values out. */
import { isDeepStrictEqual } from 'node:util';
import { endingsOf } from '../../core/catalog/formats.ts';
import { ABILITIES, buildCatalog, type Catalog, FULL_CATALOG, type OfferedClass } from '../../core/catalog/index.ts';
import { InvalidClass, readOwnClass } from '../../core/catalog/own-class.ts';
import type { OwnFormat } from '../../core/catalog/own-formats.ts';
import { isBuiltInClass, type Offer } from '../../core/catalog/types.ts';
import type { ConverterClass } from '../../crds/types.ts';
import { isSameJson } from '../conditions.ts';

export interface Review {
  offered: OfferedClass[];
  catalog: Catalog;
  /** By the name of the class. */
  faults: Map<string, string>;
}

/** `before` is what was on offer until now. A class that is new or changed never takes a pair away from those. */
export function reviewClasses(classes: ConverterClass[], before: OfferedClass[]): Review {
  const faults = new Map<string, string>();
  const candidates = classes
    .filter(({ metadata }) => !metadata.deletionTimestamp)
    .sort((a, b) => a.metadata.creationTimestamp.localeCompare(b.metadata.creationTimestamp))
    .flatMap(({ metadata: { name }, spec }) => {
      try {
        return [isBuiltInClass(name) ? { name } : { name, pairs: readOwnClass(name, spec) }];
      } catch (error) {
        if (!(error instanceof InvalidClass)) throw error;
        faults.set(name, error.message);
        return [];
      }
    });
  const offered: OfferedClass[] = [];
  for (const candidate of candidates.sort((a, b) => standingOf(b, before) - standingOf(a, before))) {
    const taken = [...FULL_CATALOG.pairs, ...offered.flatMap(({ pairs = [] }) => pairs)];
    const clash = findClash(candidate, taken);
    if (clash) faults.set(candidate.name, clash);
    else offered.push(candidate);
  }
  offered.sort((a, b) => a.name.localeCompare(b.name));
  return { offered, catalog: buildCatalog(offered, ABILITIES), faults };
}

function standingOf(candidate: OfferedClass, before: OfferedClass[]): number {
  const known = before.find(({ name }) => name === candidate.name);
  return Number(known !== undefined) + Number(isSameJson(candidate, known));
}

function findClash({ pairs = [] }: OfferedClass, taken: Offer[]): string | undefined {
  for (const { source, target, program } of pairs) {
    for (const other of taken) {
      const owner = `ConverterClass ${other.className ?? other.worker}`;
      if (other.source === source && other.target === target) {
        return `spec.converts: ${source} to ${target} belongs to ${owner}.`;
      }
      const disputed = program?.formats.find((ours) => other.program?.formats.some((theirs) => clashes(ours, theirs)));
      if (disputed)
        return `spec.formats: ${owner} gives the name, type or an ending of ${disputed.name} another meaning.`;
    }
  }
  return undefined;
}

/** Two classes may bring the same format, if they describe it alike. */
function clashes(ours: OwnFormat, theirs: OwnFormat): boolean {
  const overlaps = ours.mime === theirs.mime || endingsOf(ours).some((ending) => endingsOf(theirs).includes(ending));
  return overlaps && !isDeepStrictEqual(ours, theirs);
}
