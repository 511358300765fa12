/** What a ConverterClass says of itself. Values in, values out. */
import type { Waiting } from '../../core/records/types.ts';
import type { ConverterClass, ConverterClassStatus } from '../../crds/types.ts';
import { camelCase, type Finding, toCondition } from '../conditions.ts';
import type { Outcome } from '../job-outcome.ts';
import type { Line } from '../ledger.ts';
import type { Pool } from '../world.ts';

/** One standby that dies is an accident. */
const DEATHS_WORTH_TELLING = 3;

/** A pause is no fault, and `helm upgrade --wait` would wait for ever on a class that is not Ready. */
const PAUSED: Finding = { type: 'Ready', status: 'True', reason: 'Paused', message: 'The class is paused.' };
const ADMITTING = { status: 'True', reason: 'Ready', message: 'Conversions are admitted.' } as const;

export interface Load {
  lines: Line[];
  standbys: Outcome[];
  pool: Pick<Pool, 'deaths' | 'refusal'>;
  /** Why its pairs are not in the catalog. */
  fault?: string;
}

export function classStatusOf(converterClass: ConverterClass, load: Load, now: Date): ConverterClassStatus {
  const count = (list: 'backlog' | 'waiting' | 'running'): number =>
    load.lines.reduce((sum, line) => sum + line[list].length, 0);
  const standby = load.standbys.filter(({ state }) => state === 'running').length;
  const obstacle = findObstacle(converterClass, load, standby);
  const ready: Finding =
    converterClass.spec.paused && !load.fault
      ? PAUSED
      : { type: 'Ready', ...(obstacle ? { status: 'False', ...obstacle } : ADMITTING) };
  const { generation } = converterClass.metadata;
  return {
    observedGeneration: generation,
    queued: count('waiting') + count('backlog'),
    backlog: count('backlog'),
    running: count('running'),
    standby,
    conditions: [toCondition(ready, converterClass.status?.conditions, generation, now)],
  };
}

function findObstacle(
  { spec }: ConverterClass,
  { lines, standbys, pool, fault }: Load,
  standby: number,
): Pick<Finding, 'reason' | 'message'> | undefined {
  if (fault) return { reason: 'Invalid', message: fault };
  if (pool.refusal && lines.length > 0) return { reason: 'JobRefused', message: pool.refusal.message };
  const waits: (Waiting | undefined)[] = [
    ...lines.flatMap((line) => line.running.map((record) => record.waiting)),
    ...standbys.map((outcome) => (outcome.state === 'waiting' ? outcome.waiting : undefined)),
  ];
  const stuck = waits.find((waiting) => waiting && waiting.reason !== 'STARTING');
  if (stuck) return { reason: camelCase(stuck.reason), message: stuck.message };
  const isDying = standby < spec.standby && pool.deaths && pool.deaths.count >= DEATHS_WORTH_TELLING;
  return isDying
    ? { reason: 'StandbyFailing', message: `Standby Jobs keep ending. ${pool.deaths?.reason}` }
    : undefined;
}
