/** Who goes next: paid tiers before free, then the account that holds the least, then the longest wait. Pure. */
import type { ConversionRecord } from '../../core/records/types.ts';
import type { SharedSettings } from '../../core/settings.ts';
import type { ConverterClassSpec } from '../../crds/types.ts';
import { byAge, type Line } from '../ledger.ts';

type Slots = Pick<ConverterClassSpec, 'maxConcurrent' | 'maxConcurrentPerAccount'>;

interface Contender {
  line: Line;
  /** What the account has already: slots for admission, resources for promotion. */
  holds: number;
  picked: number;
  next: ConversionRecord | undefined;
  rest: Iterator<ConversionRecord, undefined>;
}

/**
 * The conversions of one class that get a slot now. `placing` are those that were picked before and have no Job yet,
 * and `isReady` leaves out those that back off or whose resource has not been seen.
 */
export function nextToAdmit(
  lines: Line[],
  placing: ReadonlySet<string>,
  { maxConcurrent, maxConcurrentPerAccount = maxConcurrent }: Slots,
  isReady: (record: ConversionRecord) => boolean,
): ConversionRecord[] {
  const running = lines.reduce((sum, line) => sum + line.running.length, 0);
  if (running >= maxConcurrent) return [];
  const contenders = lines.map((line) => {
    const starting = placing.size === 0 ? 0 : line.waiting.filter((record) => placing.has(record._id)).length;
    const ready = line.waiting.values().filter((record) => !placing.has(record._id) && isReady(record));
    return contender(line, line.running.length + starting, ready);
  });
  const held = contenders.reduce((sum, { holds }) => sum + holds, 0);
  return pick(contenders, ({ holds }, picked) => held + picked < maxConcurrent && holds < maxConcurrentPerAccount);
}

/** The conversions of the backlog that get a resource now, `most` at a time. */
export function nextToPromote(
  lines: Line[],
  limits: Pick<SharedSettings, 'maxResources' | 'maxResourcesPerAccount'>,
  most: number,
): ConversionRecord[] {
  const resourcesOf = (line: Line): number => line.waiting.length + line.running.length;
  const total = lines.reduce((sum, line) => sum + resourcesOf(line), 0);
  const contenders = lines.map((line) => contender(line, resourcesOf(line), line.backlog.values()));
  return pick(contenders, ({ line, holds, picked: own }, picked) => {
    // Admission sees only resources, so each account keeps one waiting however full Kubernetes is.
    const hasRoom = total + picked < limits.maxResources || line.waiting.length + own === 0;
    return picked < most && hasRoom && holds < limits.maxResourcesPerAccount;
  });
}

/** While reused Jobs fill the slots for a single account, more standbys than one for a newcomer would only slow them. */
export function standbysWanted({ standby }: Pick<ConverterClassSpec, 'standby'>, lines: Line[]): number {
  const [line, ...others] = lines;
  const isSettled = line && others.length === 0 && line.waiting.length > 0 && line.running.length > 0;
  return isSettled && line.running.every(({ job }) => job?.reusable) ? Math.min(standby, 1) : standby;
}

function contender(line: Line, holds: number, rest: Contender['rest']): Contender {
  return { line, holds, picked: 0, next: rest.next().value, rest };
}

function pick(contenders: Contender[], mayGo: (contender: Contender, picked: number) => boolean): ConversionRecord[] {
  const picks: ConversionRecord[] = [];
  for (;;) {
    let best: Contender | undefined;
    for (const candidate of contenders) {
      if (candidate.next && mayGo(candidate, picks.length) && goesBefore(candidate, best)) best = candidate;
    }
    if (!best?.next) return picks;
    picks.push(best.next);
    best.holds += 1;
    best.picked += 1;
    best.next = best.rest.next().value;
  }
}

function goesBefore(a: Contender, b: Contender | undefined): boolean {
  if (!a.next || !b?.next) return true;
  const byTier = Number(a.next.tier === 'free') - Number(b.next.tier === 'free');
  const byWait = waitsSince(a.line, a.next) - waitsSince(b.line, b.next);
  return (byTier || a.holds - b.holds || byWait || byAge(a.next, b.next)) < 0;
}

/** By age alone, a long queue would win every slot that leaves it with nothing running, such as a class's only one. */
function waitsSince({ yieldedAt = 0 }: Line, next: ConversionRecord): number {
  return Math.max(yieldedAt, next.queuedAt.getTime());
}
