import { isDeepStrictEqual } from 'node:util';
import { wholeSeconds } from '../core/time.ts';
import type { Condition } from '../crds/types.ts';

export type Finding = Pick<Condition, 'type' | 'status' | 'reason' | 'message'>;

/** A condition keeps its `lastTransitionTime` for as long as its status stays. */
export function toCondition(
  finding: Finding,
  before: Condition[] | undefined,
  generation: number | undefined,
  now: Date,
): Condition {
  const same = before?.find(({ type, status }) => type === finding.type && status === finding.status);
  return {
    ...finding,
    lastTransitionTime: same?.lastTransitionTime ?? wholeSeconds(now),
    observedGeneration: generation,
  };
}

/** `NO_FREE_SLOT` and `no_free_slot` become `NoFreeSlot`, as Kubernetes writes reasons. */
export function camelCase(code: string): string {
  return code.toLowerCase().replaceAll(/(?:^|_)(.)/g, (_match, letter: string) => letter.toUpperCase());
}

/** Compares as the API server stores: without the fields that are undefined, in any order. */
export function isSameJson(ours: object, stored: object | undefined): boolean {
  return isDeepStrictEqual(asStored(ours), stored && asStored(stored));
}

function asStored(value: object): unknown {
  return JSON.parse(JSON.stringify(value));
}
